"""Ratios against the default JVM, as Markdown."""

import math
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, geometric_mean

from benchmarks.runner import DEFAULT, Measurement, Results
from jheft.economy.yields import mean_ratio

Figure = Callable[[Measurement], float]


def ratios(results: Results, workload: str, setup: str, figure: Figure) -> list[float]:
    """One for each round."""
    pairs = zip(results[workload, setup], results[workload, DEFAULT.name], strict=True)
    return [figure(taken) / figure(default) for taken, default in pairs]


def spread(values: Sequence[float], form: str = "+.1%") -> str:
    return f"{fmean(values):{form}}" + (f" ({min(values):{form}} to {max(values):{form}})" if len(values) > 1 else "")


def overall_change(by_workload: Sequence[Sequence[float]]) -> str:
    """The geometric mean over all runs, less 1, with the half-width of its 95% interval."""
    everything = [ratio for rounds in by_workload for ratio in rounds]
    interval = mean_ratio(everything)
    margin = f" ± {math.log(interval.high / interval.value):.1%}" if interval.high else ""
    return f"{geometric_mean(everything) - 1:+.1%}{margin}"


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows)) + "\n"
