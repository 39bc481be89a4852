"""A policy as typed values."""

from msgspec import Struct


class Matrix(Struct, frozen=True):
    """Growth factors: `factors[row][column]` for `gc_shares[row]` and `live_ratios[column]`.

    Both axes rise strictly from 0 to 1.
    """

    gc_shares: tuple[float, ...]
    live_ratios: tuple[float, ...]
    factors: tuple[tuple[float, ...], ...]


class Balanced(Struct, frozen=True):
    """Give up memory while 1% of time still buys `marginal_yield`% of it."""

    marginal_yield: float = 5.0


class HeapPolicy(Struct, frozen=True):
    strategy: Balanced | Matrix
    min_bytes: int | None = None
    max_bytes: int | None = None
    override_floor: bool = False  # may go below the JVM's own -Xms
    hold_when_lost: bool = False  # keep the last target when the lease runs out
    guard_pause_share: float = 0.5  # the agent lets go above this share of time in pauses
    trim_seconds: float | None = None  # how often freed native memory goes back to the system


class Policy(Struct, frozen=True):
    name: str
    heap: HeapPolicy | None = None
