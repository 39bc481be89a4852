"""What the amplifiers cost, and how a scan's time grows with the heap."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from benchmarks.runner import DEFAULT, JHEFT, Setup, interleaved
from benchmarks.tables import ratios, spread, table

_EQUAL_HEAP = ("-Xms512m", "-Xmx512m")
_BARE = Setup(DEFAULT.name, None, lambda _: _EQUAL_HEAP)
SETUPS = tuple(
    Setup(name, ("--with", name), lambda _: _EQUAL_HEAP, "amplify") for name in ("leak", "underused", "overpopulated")
)
_HOARD = Path(__file__).parent / "known" / "Hoard.java"


def run(java: str, names: Sequence[str], setups: Sequence[Setup], rounds: int) -> str:
    results = interleaved(java, names, [setups[0], _BARE, *setups[1:]], rounds)
    rows = []
    for setup in setups:
        wall = [ratios(results, name, setup.name, lambda taken: taken.wall_seconds) for name in names]
        peak = [ratios(results, name, setup.name, lambda taken: taken.peak_rss_bytes) for name in names]
        rows.append([setup.name, _overall(wall), _overall(peak), *(spread(each, ".2f") for each in wall)])
    return table(["Amplifier", "Time", "Peak RSS", *names], rows)


def _overall(by_workload: Sequence[Sequence[float]]) -> str:
    everything = [ratio for rounds in by_workload for ratio in rounds]
    return f"{geometric_mean(everything):.2f}× ({min(everything):.2f} to {max(everything):.2f})"


def scan_time(java: str) -> str:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["javac", "--release", "17", "-d", folder, _HOARD], check=True)
        for objects in (100_000, 1_000_000, 10_000_000):
            options = subprocess.check_output([*JHEFT, "jvm-args", "--with", "leak"], cwd=folder, text=True).split()
            program = [java, *options, "-XX:+UseG1GC", "-Xmx2g", "-cp", ".", "known.Hoard", str(objects)]
            subprocess.run(program, cwd=folder, check=True)
            (recorded,) = Path(folder, ".jheft").glob("*.scans")
            scans = [json.loads(line) for line in recorded.read_text().splitlines()][-4:-1]
            nanos = [scan["collect_nanos"] + scan["walk_nanos"] for scan in scans]
            each = [taken / scan["live_objects"] for taken, scan in zip(nanos, scans, strict=True)]
            rows.append([f"{objects:,}", spread([taken / 1e9 for taken in nanos], ".2f"), spread(each, ".0f")])
    return table(["Live objects", "Seconds a scan", "Nanoseconds an object"], rows)
