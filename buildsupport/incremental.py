"""Makes a file only when what it is made from has changed, and keeps concurrent builds out of each other's way."""

import fcntl
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from buildsupport.layout import BUILD


def fingerprint(inputs: Iterable[Path | str]) -> str:
    """A path counts by its name and content, so neither clocks nor a switch of branch can fool the build."""
    digest = hashlib.sha256()
    for item in inputs:
        digest.update(hashlib.sha256(os.fsencode(item)).digest())
        if isinstance(item, Path):
            digest.update(hashlib.sha256(item.read_bytes()).digest())
    return digest.hexdigest()[:20]


@contextmanager
def locked(folder: Path, name: str) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".scratch-", dir=parent) as folder:
        yield Path(folder)


def refresh(
    target: Path, inputs: Iterable[Path | str], make: Callable[[Path], object], state: Path = BUILD / "state"
) -> Path:
    """Has `make` write a draft in an empty folder, then renames it, so a running JVM keeps the file that it mapped."""
    name = fingerprint([str(target)])
    stamp = state / f"{name}.stamp"
    with locked(state, name):
        wanted = fingerprint(inputs)
        if target.exists() and stamp.exists() and stamp.read_text() == wanted + fingerprint([target]):
            return target
        with scratch_folder(target.parent) as folder:
            draft = folder / target.name
            make(draft)
            draft.replace(target)
        stamp.write_text(wanted + fingerprint([target]))
    return target
