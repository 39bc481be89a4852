"""Growth matrices, as in Jikes RVM: multiply the heap by a factor looked up from GC load and fullness."""

from bisect import bisect_right
from collections.abc import Sequence

from jheft.economy.observation import Period, Proposal
from jheft.policy.model import Matrix

# Jikes RVM consults its matrix after each whole-heap collection. G1 has none, so a second with a pause stands in.
_LEAST_SECONDS = 1.0
_LEAST_CHANGE = 0.02


def growth_factor(matrix: Matrix, gc_share: float, live_ratio: float) -> float:
    """From the lower cell, add the linear step along each axis."""
    row, down = _locate(matrix.gc_shares, gc_share)
    column, across = _locate(matrix.live_ratios, live_ratio)
    cell = matrix.factors[row][column]
    return cell + down * (matrix.factors[row + 1][column] - cell) + across * (matrix.factors[row][column + 1] - cell)


def _locate(axis: Sequence[float], value: float) -> tuple[int, float]:
    value = min(max(value, axis[0]), axis[-1])
    index = min(bisect_right(axis, value), len(axis) - 1) - 1
    return index, (value - axis[index]) / (axis[index + 1] - axis[index])


class MatrixStrategy:
    def __init__(self, matrix: Matrix) -> None:
        self._matrix = matrix
        self._seconds = self._gc_seconds = 0.0

    def propose(self, period: Period, target_bytes: int) -> Proposal | None:
        self._seconds += period.seconds
        self._gc_seconds += period.gc_share * period.seconds
        if self._seconds < _LEAST_SECONDS or not period.collected:
            return None
        share, fullness = self._gc_seconds / self._seconds, period.live_bytes / target_bytes
        self._seconds = self._gc_seconds = 0.0
        factor = growth_factor(self._matrix, share, fullness)
        if abs(factor - 1) < _LEAST_CHANGE:
            return None
        return Proposal(
            target_bytes * factor,
            f"the matrix gives {factor:.2f} for {share:.1%} of time in GC and a heap {fullness:.0%} live",
            {"gc_share": share, "live_share": fullness, "factor": factor},
        )

    def starved(self, now: float) -> None:
        self._seconds = self._gc_seconds = 0.0

    def young_share(self, live_bytes: int, target_bytes: int) -> float | None:
        return None
