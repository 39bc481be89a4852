"""What an agent says. `nanos` are on the machine's monotonic clock, and counts are totals so far."""

from msgspec import Struct

PROTOCOL = 1


class Hello(Struct):
    protocol: int
    main: str
    cwd: str
    jdk: str
    collector: str
    started_nanos: int
    max_heap_bytes: int
    floor_bytes: int
    knob_problem: str | None = None
    ledger_problem: str | None = None


class G1Report(Struct):
    retained_bytes: int  # after the latest pause
    least_retained_bytes: int  # since the latest marking
    marking_pauses: int
    own_cycles: int
    held_bytes: int  # 0 without a lease
    guard_trips: int
    guard_pause_percent: int


class GcReport(Struct):
    pauses: int
    pause_nanos: int
    explicit_pauses: int
    explicit_nanos: int
    exits_when_full: int  # -XX:+ExitOnOutOfMemoryError
    g1: G1Report | None = None


class Amount(Struct, array_like=True):
    bytes: int
    bytes_error: int
    objects: int
    objects_error: int


class SiteReport(Struct):
    site: str
    object_class: str
    allocated: Amount
    live: Amount


class FeatureReport(Struct):
    name: str
    allocated: Amount
    freed: Amount
    live: Amount  # not known to be dead
    survived: Amount  # the part of `live` that has been through a collection
    sites: list[SiteReport]


class LedgerReport(Struct):
    interval_bytes: int
    features: list[FeatureReport]
    unmatched: list[int]  # indexes of rules
    ties: list[tuple[int, int]]  # winner, loser


class Snapshot(Struct):
    nanos: int
    committed_bytes: int
    used_bytes: int
    gc: GcReport | None = None
    ledger: LedgerReport | None = None


class Memory(Struct):
    rss_bytes: int
    peak_rss_bytes: int


class ClosingReport(Struct):
    """Left in a file by the agent's shutdown hook. The ledger is read after a last collection, the rest before."""

    hello: Hello
    snapshot: Snapshot
    collected: bool
    memory: Memory | None = None
    ledger: LedgerReport | None = None


class ExhaustionReport(Struct):
    """Left in a file by the native library, just before the latest OutOfMemoryError."""

    hello: Hello
    nanos: int
    ledger: LedgerReport | None
