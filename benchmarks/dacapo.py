"""The leak amplifier on DaCapo 2006, whose jars you supply."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.runner import JHEFT
from benchmarks.tables import spread, table
from benchmarks.workloads import WorkloadError

# Those that still pass on JDK 17 and 25 without jheft, at the largest size up to the default at which they do.
_SIZES = {"antlr": "default", "chart": "default", "hsqldb": "default", "pmd": "default", "xalan": "default"}
_SIZES |= {"jython": "small"}
_ITERATIONS = 5


def run(java: str, jars: Path, rounds: int) -> str:
    rows = []
    for name, size in _SIZES.items():
        class_path = os.pathsep.join(str(jars.resolve() / f"{name}{part}.jar") for part in ("", "-deps"))
        bare = [
            java,
            "-Djava.awt.headless=true",
            "-cp",
            class_path,
            "Harness",
            "-s",
            size,
            "-n",
            str(_ITERATIONS),
            name,
        ]
        amplified = [*JHEFT, "amplify", "--with", "leak", "--", *bare]
        pairs = [(_seconds(bare), _seconds(amplified)) for _ in range(rounds)]
        slowdowns = [watched / alone for alone, watched in pairs]
        rows.append([name, size, spread([alone for alone, _ in pairs], ".1f"), spread(slowdowns, ".2f")])
    return table(["Benchmark", "Size", "Seconds alone", "Time under `leak`"], rows)


def _seconds(command: Sequence[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        seconds = time.monotonic() - began
    if done.returncode or "PASSED" not in done.stderr:
        raise WorkloadError(f"{command} did not validate:\n{done.stderr[-2000:]}")
    return seconds
