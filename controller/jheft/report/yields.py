"""A comparison of two policies, for the terminal."""

from collections.abc import Sequence
from statistics import fmean

from jheft.record.yields import Comparison, Interval, Pair
from jheft.report.text import printable
from jheft.report.wording import format_seconds, plural
from jheft.units import format_size

_BAR_WIDTH = 20


def progress_line(done: int, total: int, elapsed_seconds: float, running: str) -> str:
    """A line for each run, since a bar that redraws itself would tear the command's own output."""
    filled = _BAR_WIDTH * done // total
    left = f", about {format_seconds(elapsed_seconds / done * (total - done))} left" if 0 < done < total else ""
    step = f"run {done + 1} of {total}: {printable(running)}" if done < total else "done"
    return f"[{'#' * filled}{'-' * (_BAR_WIDTH - filled)}] {step}{left}"


def comparison_text(
    comparison: Comparison, pairs: Sequence[Pair], *, baseline: str, candidate: str, controller_bytes: int
) -> str:
    names = [printable(baseline), printable(candidate)]
    width = max(len("Memory saved"), *map(len, names))
    lines = ["", f"  {'':{width}}  {'Mean RSS':>9}  {'Peak RSS':>9}  {'Time':>9}"]
    for name, trials in zip(
        names, ([each.baseline for each in pairs], [each.candidate for each in pairs]), strict=True
    ):
        mean = format_size(fmean(trial.mean_rss_bytes for trial in trials))
        peak = format_size(fmean(trial.peak_rss_bytes for trial in trials))
        seconds = format_seconds(fmean(trial.seconds for trial in trials))
        lines.append(f"  {name:{width}}  {mean:>9}  {peak:>9}  {seconds:>9}")
    lines += [
        "",
        f"  {'Memory saved':{width}}  {_shown(comparison.memory_saved, '.1%')}",
        f"  {'Slowdown':{width}}  {_shown(comparison.slowdown, '.1%')}",
        f"  {'Yield':{width}}  {_shown(comparison.yield_, '.1f')}",
        "",
        f"Yield is memory saved over slowdown, which counts as at least 1%. From {plural(len(pairs), 'pair')} of runs.",
        f"Not counted: jheft's controller, {format_size(controller_bytes)} at its peak.",
    ]
    return "\n".join(lines)


def _shown(interval: Interval, form: str) -> str:
    value = f"{interval.value:>9{form}}"
    if interval.low is None or interval.high is None:
        return value
    return f"{value}  (95% interval {interval.low:{form}} to {interval.high:{form}})"
