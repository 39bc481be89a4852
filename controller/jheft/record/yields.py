"""The file that `jheft yield -o` writes. Shares are fractions: 0.4 is 40%."""

from msgspec import Struct

YIELD_FORMAT = 1


class Interval(Struct, frozen=True):
    """A 95% confidence interval. One pair gives no ends."""

    value: float
    low: float | None = None
    high: float | None = None


class Trial(Struct, frozen=True):
    seconds: float
    mean_rss_bytes: int
    peak_rss_bytes: int


class Pair(Struct, frozen=True):
    baseline: Trial
    candidate: Trial


class Comparison(Struct, frozen=True, rename={"yield_": "yield"}):
    memory_saved: Interval
    slowdown: Interval
    yield_: Interval


class YieldFile(Comparison, frozen=True, kw_only=True):
    format: int
    command: list[str]
    policy: str
    against: str | None
    controller_peak_rss_bytes: int
    pairs: list[Pair]
    notes: list[str]
