"""Where the build reads and writes."""

import tomllib
from pathlib import Path

from buildsupport.process import BuildError

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
BUNDLED = ROOT / "controller/jheft/_bundled"


def files_under(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(path for path in folder.rglob(pattern) if path.is_file())


def project_version() -> str:
    return str(tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"])


def sources(folder: Path, pattern: str) -> list[Path]:
    if found := files_under(folder, pattern):
        return found
    raise BuildError(f"{folder} has no {pattern} files: the checkout is incomplete")
