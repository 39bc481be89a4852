"""Whether a count is still growing when the run ends.

A run has no one clock. A set-up may do most of the work in no time, and a test that sleeps the reverse. So a series
is read against work, against running time and against the scans themselves, and it grows if it does so on one of them
and has levelled off on none.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

LEAST_GAIN = 10
_LEAST_RISES = 5
_RARE_SPAN = 0.55  # of the work, which takes five scans unless the heap is large
_WARM_UP = 1 / 3
_LEAST_SPAN = 0.2
_LEVEL_SHARE, _LEVEL_SHARE_OF_SCANS = 0.2, 0.25
_LATE_PACE = 0.5
_STALLS = 2


class Axes:
    """Each scan's position, from 0 to 1, on each clock."""

    def __init__(self, seconds: Sequence[float], work: Sequence[float]) -> None:
        gaps = [max(0.0, later - earlier) for earlier, later in pairwise(seconds)]
        # A pause in which the program did nothing, or was not let run, is no longer than its longest ordinary gap.
        longest = sorted(gaps)[-min(len(gaps), _STALLS + 1)]
        self.time = _shares([0.0, *accumulate(min(gap, longest) for gap in gaps)])
        self.work = _shares(work)
        self.scans = _shares(range(len(seconds)))

    def share(self, first: int, last: int) -> float:
        """How much of the run lies between two scans, on the clock that makes the most of it."""
        return max(axis[last] - axis[first] for axis in (self.time, self.work, self.scans))


def _shares(positions: Sequence[float]) -> list[float]:
    length = positions[-1] - positions[0]
    return [(each - positions[0]) / length if length else 0.0 for each in positions]


@dataclass(frozen=True)
class Growth:
    first: int
    last: int
    gain: int


def growth_of(counts: Sequence[int], axes: Axes) -> Growth | None:
    last = counts.index(max(counts))
    if _has_levelled(counts, last, axes):
        return None
    # What comes and goes is left out: each count becomes the least from there on.
    floor = [*accumulate(reversed(counts[: last + 1]), min)][::-1]
    began = max(0, bisect_left(floor, floor[0] + 1) - 1)
    for axis in (axes.time, axes.work):
        first = max(began, min(bisect_left(axis, _WARM_UP * axis[last]) - 1, last - _LEAST_RISES - 1))
        rises = sum(later > earlier for earlier, later in pairwise(floor[first:]))
        gain = floor[last] - floor[first]
        rises_at_each_rare_scan = 3 <= rises == last - first and axes.work[last] - axes.work[first] >= _RARE_SPAN
        if (
            gain >= LEAST_GAIN
            and (rises >= _LEAST_RISES or rises_at_each_rare_scan)
            and axes.share(first, last) >= _LEAST_SPAN
            and _keeps_pace(floor[first:], axis[first : last + 1])
        ):
            return Growth(first, last, gain)
    return None


def _has_levelled(counts: Sequence[int], last: int, axes: Axes) -> bool:
    """A scan or two after the last rise may be the program's teardown, unless the count has stayed as it was."""
    after = len(axes.scans) - 1 - last
    return (
        ((after >= 2 or counts[-1] == counts[last]) and 1 - axes.work[last] >= _LEVEL_SHARE and axes.work[-1] > 0)
        or (after >= 3 and 1 - axes.time[last] >= _LEVEL_SHARE)
        or 1 - axes.scans[last] >= _LEVEL_SHARE_OF_SCANS
    )


def _keeps_pace(values: Sequence[int], positions: Sequence[float]) -> bool:
    """It rises in each third, and in the last by at least half as much as in any: a table that fills slows down."""
    length = positions[-1] - positions[0]
    marks = [values[0], *(_at(values, positions, positions[0] + length * k / 3) for k in (1, 2)), values[-1]]
    gains = [later - earlier for earlier, later in pairwise(marks)]
    return length > 0 and min(gains) > 0 and gains[-1] >= _LATE_PACE * max(gains)


def _at(values: Sequence[int], positions: Sequence[float], position: float) -> float:
    after = min(max(1, bisect_left(positions, position)), len(positions) - 1)
    width = positions[after] - positions[after - 1]
    share = (position - positions[after - 1]) / width if width else 1.0
    return values[after - 1] + share * (values[after] - values[after - 1])
