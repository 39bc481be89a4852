"""Runs javac on generated sources."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from jheft.errors import JheftError
from jheft.textfile import quote

_REMEDY = "install a JDK 17 or later, and name it in JAVA_HOME or put its bin folder on PATH"
# They could load an agent into javac, ours too, or change what it writes.
_USER_OPTIONS = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS")
_OPTIONS = ("--release", "17", "-proc:none", "-nowarn", "-cp", "jheft.jar", "-d", ".")
_SHORT_LIVED = ("-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC")


def compile_classes(sources: Mapping[str, str], jar: bytes) -> dict[str, bytes]:
    """Sources and class files are keyed by binary name."""
    try:
        with tempfile.TemporaryDirectory(prefix="jheft-isl-") as scratch:
            # Plain relative names, which javac can open in any locale, wherever jheft is installed.
            folder, files = Path(scratch), {name: f"{name.rpartition('.')[2]}.java" for name in sources}
            (folder / "jheft.jar").write_bytes(jar)
            for name, source in sources.items():
                (folder / files[name]).write_text(source, encoding="ascii")
            _run(folder, list(files.values()))
            return {name: (folder / f"{name.replace('.', '/')}.class").read_bytes() for name in sources}
    except OSError as error:
        raise JheftError(f"cannot compile ISL: {error.strerror} (set TMPDIR to a folder with free space)") from error


def _run(folder: Path, files: list[str]) -> None:
    """JAVA_HOME may name an old JDK for the sake of the user's build, so the one on PATH gets a turn too."""
    environment = {key: value for key, value in os.environ.items() if key not in _USER_OPTIONS}
    failures = []
    for javac in _candidates():
        try:
            command = [javac, *_SHORT_LIVED, *_OPTIONS, *files]
            done = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
        except OSError as error:
            failures.append(f"{javac}: {error.strerror}")
            continue
        if done.returncode == 0:
            return
        said = (done.stderr or done.stdout).decode(errors="replace").strip().partition("\n")[0]
        failures.append(f"{javac} said {quote(said)}")
    raise JheftError(f"cannot compile ISL: {'; '.join(failures) or 'there is no javac'} ({_REMEDY})")


def _candidates() -> list[str]:
    home = os.environ.get("JAVA_HOME")
    found = (home and shutil.which(os.path.join(home, "bin/javac")), shutil.which("javac"))
    return list(dict.fromkeys(os.path.abspath(javac) for javac in found if javac))
