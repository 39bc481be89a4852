"""Memory saved and time lost by each policy, beside the best fixed -Xmx."""

from collections.abc import Sequence
from statistics import fmean

from benchmarks.runner import DEFAULT, Results, Setup, interleaved
from benchmarks.tables import overall_change, ratios, spread, table
from jheft.economy.yields import yield_of
from jheft.units import format_size

# See docs/benchmarks.md for how these were picked; the `sweep` suite repeats the search.
PICKED_MEGABYTES = {"h2": 288, "lucene": 144, "xalan": 72, "jython": 128, "fop": 96}

SETUPS = (
    Setup("balanced", ("--policy", "balanced")),
    Setup("jikes", ("--policy", "jikes")),
    Setup("m1", ("--policy", "m1")),
    Setup("m2", ("--policy", "m2")),
    Setup("picked-Xmx", None, lambda workload: [f"-Xmx{PICKED_MEGABYTES[workload]}m"]),
)


def sweep_setups() -> list[Setup]:
    def scaled(factor: float) -> Setup:
        return Setup(f"picked x{factor}", None, lambda workload: [f"-Xmx{round(PICKED_MEGABYTES[workload] * factor)}m"])

    return [scaled(factor) for factor in (0.75, 1, 1.5)]


def run(java: str, names: Sequence[str], setups: Sequence[Setup], rounds: int) -> str:
    middle = (len(setups) + 1) // 2  # so that no set-up runs long before or after its baseline
    results = interleaved(java, names, [*setups[:middle], DEFAULT, *setups[middle:]], rounds)
    summary, details = [], []
    for setup in setups:
        memory = [ratios(results, name, setup.name, lambda taken: taken.mean_rss_bytes) for name in names]
        wall = [ratios(results, name, setup.name, lambda taken: taken.wall_seconds) for name in names]
        cpu = [ratios(results, name, setup.name, lambda taken: taken.cpu_seconds) for name in names]
        saved, slowdowns = 1 - fmean(map(fmean, memory)), [fmean(rounds) - 1 for rounds in wall]
        earned = f"{yield_of(saved, fmean(slowdowns)):.1f}"
        worst = f"{max(slowdowns):+.1%}"
        summary.append([setup.name, f"{saved:.0%}", overall_change(wall), worst, overall_change(cpu), earned])
        for name, memory_ratios, wall_ratios in zip(names, memory, wall, strict=True):
            savings, slower = [1 - ratio for ratio in memory_ratios], [ratio - 1 for ratio in wall_ratios]
            details.append([setup.name, name, _baseline(results, name), spread(savings, ".0%"), spread(slower)])
    return "\n".join(
        [
            table(["Policy", "Mean RSS saved", "Slowdown", "Worst workload", "CPU", "Yield"], summary),
            table(["Policy", "Workload", "Default JVM", "Mean RSS saved", "Slowdown"], details),
            _controller_cost(results),
        ]
    )


def _baseline(results: Results, name: str) -> str:
    runs = results[name, DEFAULT.name]
    rss, seconds = fmean(taken.mean_rss_bytes for taken in runs), fmean(taken.wall_seconds for taken in runs)
    return f"{format_size(rss)}, {seconds:.0f} s"


def _controller_cost(results: Results) -> str:
    runs = [taken.run for measurements in results.values() for taken in measurements if taken.run]
    costs = [(run.controller, run.duration_seconds) for run in runs if run.controller]
    if not costs:
        return ""
    peak = max(cost.peak_rss_bytes for cost, _ in costs)
    shares = [cost.cpu_seconds / seconds for cost, seconds in costs]
    return f"Controller: at most {format_size(peak)}; {spread(shares, '.1%')} of a core, its own start included.\n"
