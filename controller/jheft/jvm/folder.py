"""The private folder in which agents find their set-up, and the controller finds the agents."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from jheft.bundled import bundled
from jheft.errors import JheftError
from jheft.jvm.messages import ClosingReport, ExhaustionReport

# The JVM cuts -javaagent at "=", and cannot open a path with accents in the C locale.
_SAFE_PATH = re.compile(r"[A-Za-z0-9_./+@~-]+")
# A socket's path holds 107 bytes, of which the folder and file names take up to 45.
_LONGEST_PARENT = 60


@dataclass(frozen=True)
class Endpoint:
    """One JVM's files."""

    folder: Path
    id: str

    @property
    def pid(self) -> int:
        return int(self.id.partition("-")[0])

    @property
    def socket(self) -> Path:
        return self.folder / f"{self.id}.sock"

    def closing_report(self) -> ClosingReport | None:
        try:
            return msgspec.json.decode((self.folder / f"{self.id}.last").read_bytes(), type=ClosingReport)
        except FileNotFoundError:
            return None

    def exhaustion_report(self) -> ExhaustionReport | None:
        try:
            written = (self.folder / f"{self.id}.oom").read_bytes()
        except FileNotFoundError:
            return None
        # The JVM's own UTF-8 spells a character beyond U+FFFF as two surrogates.
        text = written.decode("utf-8", "surrogatepass").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return msgspec.json.decode(text, type=ExhaustionReport)


class SocketFolder:
    def __init__(self, rules: Sequence[Sequence[str]], *, include_tools: bool) -> None:
        """Each rule is the fields of one line, as FeatureMap in the native library reads them."""
        self._seen: set[str] = set()
        lines = [("tools", str(int(include_tools))), *(("rule", *rule) for rule in rules)]
        library, jar = bundled("libjheft.so"), bundled("jheft.jar")
        if _SAFE_PATH.fullmatch(str(library)):
            lines.append(("native", str(library)))
        self.path = _create_with("".join("\t".join(line) + "\n" for line in lines))
        # The installed path is preferred because it outlives the run: a JVM that inherits the option later, and
        # finds no jar, refuses to start.
        if not _SAFE_PATH.fullmatch(str(jar).replace(" ", "")):
            jar = Path(shutil.copy(jar, self.path))
        option = f"-javaagent:{jar}=socket={self.path}"
        self.agent_option = f'"{option}"' if " " in option else option

    def new_endpoints(self) -> list[Endpoint]:
        try:
            names = os.listdir(self.path)
        except FileNotFoundError:  # the command emptied the temporary folder
            return []
        ids = {name.partition(".")[0] for name in names if name.endswith((".sock", ".oom", ".last"))} - self._seen
        self._seen |= ids
        return [Endpoint(self.path, jvm) for jvm in sorted(ids)]

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)


def _create_with(setup: str) -> Path:
    parents = [os.environ.get("TMPDIR"), "/tmp", os.environ.get("XDG_RUNTIME_DIR"), "/dev/shm", "/var/tmp"]
    failures = []
    for parent in parents:
        if not parent or not _SAFE_PATH.fullmatch(parent := os.path.abspath(parent)) or len(parent) > _LONGEST_PARENT:
            continue
        folder = None
        try:
            folder = Path(tempfile.mkdtemp(prefix="jheft-", dir=parent))
            (folder / "setup").write_text(setup, encoding="utf-8")
            return folder
        except OSError as error:
            failures.append(f"{parent}: {error.strerror}")
            if folder:
                shutil.rmtree(folder, ignore_errors=True)
    raise JheftError(f"no temporary folder can be written ({'; '.join(failures)}); set TMPDIR to a short, plain path")
