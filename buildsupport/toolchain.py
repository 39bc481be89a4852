"""Finds the build tools, and names all that are missing at once.

`python3 -m buildsupport.toolchain` also runs on a Python that is too old for the rest, in order to say so.
"""

from __future__ import annotations

import importlib.util
import os
import re
import shlex
import shutil
import sys
from functools import lru_cache
from pathlib import Path

from buildsupport.process import BuildError, run

_OLDEST_PYTHON = (3, 11)
_OLDEST_JDK = 17
_OLDEST_GRADLE = (7, 3)  # the first that runs on JDK 17


def compiler() -> list[str]:
    """$CXX may have several words, as in `ccache g++`."""
    usual = next((name for name in ("c++", "g++", "clang++") if shutil.which(name)), "c++")
    return shlex.split(os.environ.get("CXX", "")) or [usual]


@lru_cache(maxsize=1)
def jdk_home() -> Path:
    """JAVA_HOME comes before PATH, as it does for Maven and Gradle."""
    if home := os.environ.get("JAVA_HOME"):
        if not Path(home, "bin/javac").is_file():
            raise BuildError(f"JAVA_HOME is {home}, which has no bin/javac")
        return Path(home).resolve()
    javac = shutil.which("javac")
    if not javac:
        raise BuildError("there is no javac on PATH")
    beside = Path(javac).resolve().parent.parent
    if (beside / "release").is_file():
        return beside
    # A version manager's shim: only the JVM behind it knows where it lives.
    found = re.search(r"java\.home = (.+)", run(javac, "-J-XshowSettings:properties", "-version"))
    if not found:
        raise BuildError(f"{javac} does not say where its JDK is")
    return Path(found[1])


def jdk_tool(name: str) -> Path:
    return jdk_home() / "bin" / name


def gradle_problem() -> str | None:
    """Why the Gradle on PATH will not do, if it will not."""
    try:
        banner = run("gradle", "--version")
    except BuildError as error:
        return f"`gradle --version` fails: {str(error).splitlines()[-1]}"
    found = re.search(r"^Gradle (\d+)\.(\d+)\S*", banner, re.MULTILINE)
    if found and (int(found[1]), int(found[2])) < _OLDEST_GRADLE:
        return f"{found[0]} on PATH is too old for JDK 17"
    return None


def require_tools(*, venv: bool = False) -> None:
    if sys.platform != "linux":
        raise BuildError(f"jheft builds and runs on Linux only, and this is {sys.platform}")
    checks = [
        ("Python 3.11 or later", "python3", _python_problem()),
        ("Python's venv module", "python3-venv", _venv_problem() if venv else None),
        ("a JDK, 17 or later, with its C headers", "default-jdk-headless", _jdk_problem()),
        ("a C++17 compiler with a static libstdc++", "g++", _compiler_problem()),
        ("Maven, or Gradle 7.3 or later", "maven", _fetcher_problem()),
    ]
    missing = [f"  - {tool} (Debian: {package}): {problem}" for tool, package, problem in checks if problem]
    if missing:
        raise BuildError("\n".join(["to build jheft, install:", *missing]))


def _python_problem() -> str | None:
    return f"{sys.executable} is {sys.version.split()[0]}" if sys.version_info[:2] < _OLDEST_PYTHON else None


def _venv_problem() -> str | None:
    absent = [module for module in ("venv", "ensurepip") if not importlib.util.find_spec(module)]
    return f"{sys.executable} has no {absent[0]}" if absent else None


def _jdk_problem() -> str | None:
    try:
        home = jdk_home()
        release = (home / "release").read_text()
    except (BuildError, OSError) as error:
        return str(error)
    version = re.search(r'^JAVA_VERSION="(?:1\.)?(\d+)', release, re.MULTILINE)
    if version and int(version[1]) < _OLDEST_JDK:
        return f"{home} is JDK {version[1]}; point JAVA_HOME at a later one"
    return None if (home / "include/jvmti.h").is_file() else f"{home} has no include/jvmti.h"


def _compiler_problem() -> str | None:
    command = compiler()
    if not shutil.which(command[0]):
        return f"there is no {command[0]} on PATH; CXX can name another"
    try:
        archive = run(*command, "-print-file-name=libstdc++.a").strip()
    except BuildError as error:
        return str(error)
    return None if Path(archive).is_file() else f"{command[0]} finds no libstdc++.a (Fedora: libstdc++-static)"


def _fetcher_problem() -> str | None:
    if shutil.which("mvn"):
        return None
    return gradle_problem() if shutil.which("gradle") else "there is neither mvn nor gradle on PATH"


if __name__ == "__main__":
    try:
        require_tools(venv=True)
    except BuildError as failure:
        sys.exit(f"error: {failure}")
