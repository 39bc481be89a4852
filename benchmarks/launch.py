"""What `jheft run` adds to a program that does nothing."""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.runner import JHEFT
from benchmarks.tables import spread, table
from jheft.bundled import bundled

_ROUNDS = 15


def run(java: str) -> str:
    features = str(bundled("demo/features.toml"))
    options = {"jheft run": [], "with a policy and a map": ["--policy", "balanced", "--features", features]}
    added: dict[str, list[float]] = {name: [] for name in options}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Idle.java").write_text("class Idle { public static void main(String[] arguments) {} }")
        subprocess.run(["javac", "--release", "17", "Idle.java"], cwd=folder, check=True)
        bare = [java, "-cp", ".", "Idle"]
        for _ in range(_ROUNDS):
            for name, chosen in options.items():
                wrapped = [*JHEFT, "run", *chosen, "-o", "run.json", "--", *bare]
                added[name].append(_seconds(wrapped, folder) - _seconds(bare, folder))
    return table(["Launch", "Seconds added"], ([name, spread(values, ".2f")] for name, values in added.items()))


def _seconds(command: Sequence[str], folder: str) -> float:
    began = time.monotonic()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.monotonic() - began
