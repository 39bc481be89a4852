"""What the heap rules see, and what they ask for."""

from dataclasses import dataclass
from typing import Protocol

MEGABYTE = 2**20


@dataclass(frozen=True)
class Observation:
    """One reading of a JVM. Counts and seconds are totals so far."""

    time: float
    rss_bytes: int
    committed_bytes: int
    retained_bytes: int
    least_retained_bytes: int
    pauses: int
    marking_pauses: int
    explicit_pauses: int
    own_cycles: int
    pause_seconds: float  # without the pauses that the application asked for
    concurrent_gc_seconds: float
    cpu_seconds: float
    held_bytes: int
    guard_trips: int
    guard_pause_share: float


@dataclass(frozen=True)
class Period:
    """The time between two readings, as a strategy needs it."""

    now: float
    seconds: float
    live_bytes: int
    committed_bytes: int
    outside_heap_bytes: int
    collected: bool
    collected_explicitly: bool
    gc_share: float


@dataclass(frozen=True)
class Proposal:
    target_bytes: float
    reason: str
    inputs: dict[str, float]


class Strategy(Protocol):
    def propose(self, period: Period, target_bytes: int) -> Proposal | None:
        """Called for every period. None keeps the target."""

    def starved(self, now: float) -> None:
        """The guard had to let go of the target."""

    def young_share(self, live_bytes: int, target_bytes: int) -> float | None:
        """How much of the heap the young generation may take. None leaves that to G1."""


def gc_share(earlier: Observation, later: Observation, *, with_concurrent: bool) -> float:
    """The share of time lost to collection: pauses, and concurrent work as a share of the cores in use.

    Even a single-threaded program is taken to have two cores, as G1 is not chosen with fewer.
    """
    seconds = later.time - earlier.time
    cores = max(2.0, (later.cpu_seconds - earlier.cpu_seconds) / seconds)
    concurrent = (later.concurrent_gc_seconds - earlier.concurrent_gc_seconds) / cores
    return (later.pause_seconds - earlier.pause_seconds + (concurrent if with_concurrent else 0)) / seconds
