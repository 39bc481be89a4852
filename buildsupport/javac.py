"""Runs javac with the options that build.gradle also uses."""

import os
from collections.abc import Sequence
from pathlib import Path

from buildsupport.process import run_and_show
from buildsupport.toolchain import jdk_tool

# These JVMs live for a second or two, too briefly to repay the optimising compiler or a concurrent collector.
SHORT_LIVED = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


def joined(classpath: Sequence[Path]) -> str:
    return os.pathsep.join(map(str, classpath))


def javac(
    units: Sequence[Path], classes: Path, classpath: Sequence[Path] = (), *, release: int = 17, strict: bool = False
) -> Path:
    classes.mkdir(parents=True, exist_ok=True)
    # Later JDKs call release 8 obsolete, which is the very reason that the premain class uses it.
    lint = "-Xlint:all,-options" if release == 8 else "-Xlint:all"
    run_and_show(
        jdk_tool("javac"),
        *(f"-J{option}" for option in SHORT_LIVED),
        *("--release", str(release), "-encoding", "UTF-8", "-g", "-proc:none"),
        "-XDstringConcat=inline",  # concatenation by invokedynamic would spin classes while the agent starts
        *([lint, "-Werror"] if strict else ["-Xlint:-options"]),
        *("-cp", joined([classes, *classpath]), "-d", classes),
        *units,
    )
    return classes
