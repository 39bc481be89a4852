"""What the feature ledger costs, beside JFR and async-profiler."""

import platform
import sys
import zipfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from benchmarks.runner import DEFAULT, Setup
from benchmarks.slices import Timing, in_turns
from benchmarks.tables import overall_change, spread, table
from buildsupport.dependencies import fetch

_BUILD = Path(__file__).resolve().parents[1] / "build" / "benchmarks"


@cache
def async_profiler() -> Path:
    member = f"linux-{'arm64' if platform.machine() == 'aarch64' else 'x64'}/libasyncProfiler.so"
    with zipfile.ZipFile(fetch("async-profiler")[0]) as jar:
        return Path(jar.extract(member, _BUILD))


SETUPS = (
    Setup("ledger", ()),
    Setup("JFR", None, lambda _: ["-XX:StartFlightRecording=settings=profile,filename=run.jfr"]),
    Setup("async-profiler", None, lambda _: [f"-agentpath:{async_profiler()}=start,event=alloc,live,file=live.html"]),
)


def run(java: str, names: Sequence[str], setups: Sequence[Setup], rounds: int) -> str:
    timings: dict[str, list[dict[str, Timing]]] = {name: [] for name in names}
    everyone = [DEFAULT, *setups]
    for _ in range(rounds):
        for name in names:
            everyone = [*everyone[1:], everyone[0]]
            timings[name].append(in_turns(java, name, everyone))
            taken = (
                f"{who} {each.work_seconds:.2f}/{each.wall_seconds:.2f}" for who, each in timings[name][-1].items()
            )
            print(name, *sorted(taken), sep="  ", file=sys.stderr)

    rows = []
    for setup in setups:
        pairs = [[(each[setup.name], each[DEFAULT.name]) for each in timings[name]] for name in names]
        work = [[ours.work_seconds / default.work_seconds for ours, default in runs] for runs in pairs]
        wall = [[ours.wall_seconds / default.wall_seconds for ours, default in runs] for runs in pairs]
        by_workload = [spread([ratio - 1 for ratio in runs], "+.0%") for runs in work]
        rows.append([setup.name, overall_change(work), overall_change(wall), *by_workload])
    return table(["Tool", "Time in main", "Whole command", *names], rows)
