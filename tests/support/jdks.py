"""Finds the JDKs that tests run on."""

import os
import re
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

SUPPORTED = (17, 21, 25)


@dataclass(frozen=True)
class Jdk:
    home: Path
    feature: int

    @property
    def java(self) -> Path:
        return self.tool("java")

    def tool(self, name: str) -> Path:
        return self.home / "bin" / name


@cache
def installed() -> dict[int, Jdk]:
    """By feature release: those in JHEFT_TEST_JDKS, or else those in JAVA_HOME, on PATH and in /usr/lib/jvm."""
    named = [Path(home) for home in os.environ.get("JHEFT_TEST_JDKS", "").split(os.pathsep) if home]
    found: dict[int, Jdk] = {}
    for home in named or _usual_homes():
        if jdk := _jdk_at(home):
            found.setdefault(jdk.feature, jdk)
        elif named:
            raise ValueError(f"JHEFT_TEST_JDKS: {home} is not a JDK; name the folder that holds release and bin/javac")
    return {feature: found[feature] for feature in sorted(found) if feature >= SUPPORTED[0]}


def _usual_homes() -> list[Path]:
    homes = [Path(home)] if (home := os.environ.get("JAVA_HOME")) else []
    if javac := shutil.which("javac"):
        homes.append(Path(javac).resolve().parent.parent)
    return homes + sorted(Path("/usr/lib/jvm").glob("*"))


def _jdk_at(home: Path) -> Jdk | None:
    release = home / "release"
    if not (release.is_file() and (home / "bin/javac").is_file()):
        return None
    version = re.search(r'^JAVA_VERSION="(?:1\.)?(\d+)', release.read_text(), re.MULTILINE)
    return Jdk(home.resolve(), int(version[1])) if version else None
