"""Whether `balanced` settles under five minutes of steady load."""

import sys
from collections.abc import Sequence
from itertools import pairwise

from benchmarks.runner import DEFAULT, Setup, measure
from benchmarks.tables import table
from jheft.report.wording import decision_phrase
from jheft.units import format_size

_SECONDS = 300
_WARM_UP_SECONDS = 60


def run(java: str, names: Sequence[str]) -> str:
    return table(
        ["Workload", "Ran", "Decisions", "After the first minute", "Reversals", "Target then", "Controller"],
        [_row(java, name) for name in names],
    )


def _row(java: str, name: str) -> list[str]:
    # From the difference of two runs, as the first seconds go to the JIT.
    short, long = (measure(java, name, DEFAULT, scale).work_seconds for scale in (1, 2))
    taken = measure(java, name, Setup("balanced", ("--policy", "balanced")), 1.15 * _SECONDS / (long - short))
    assert taken.run is not None and taken.run.controller is not None
    heap, cost = taken.run.jvms[0].heap, taken.run.controller
    assert heap is not None
    for decision in heap.decisions:
        print(f"{name} {decision.time:4.0f} s  {decision_phrase(decision)}: {decision.reason}", file=sys.stderr)
    late = [decision for decision in heap.decisions if decision.time > _WARM_UP_SECONDS]
    reversals = sum(first.action != second.action for first, second in pairwise(late))
    targets = [sample.target_bytes or 0 for sample in heap.samples[:-1] if sample.time > _WARM_UP_SECONDS]
    return [
        name,
        f"{taken.work_seconds:.0f} s",
        str(len(heap.decisions)),
        str(len(late)),
        str(reversals),
        f"{format_size(min(targets))} to {format_size(max(targets))}",
        f"{format_size(cost.peak_rss_bytes)}, {cost.cpu_seconds / taken.run.duration_seconds:.1%} of a core",
    ]
