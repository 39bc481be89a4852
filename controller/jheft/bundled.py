"""Files that the build puts inside the package."""

from pathlib import Path

from jheft.errors import JheftError

_FOLDER = Path(__file__).parent / "_bundled"


def bundled(name: str) -> Path:
    path = _FOLDER / name
    if not path.exists():
        raise JheftError(f"{path} is missing: run `make build` in the checkout, or install jheft again")
    return path
