"""The corpus: each program of `corpus.Main`, and the verdict that it deserves."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SOURCES = Path(__file__).parent / "java"
MAIN = "corpus.Main"
GATES = ("--fail-on", "leak,underused,overpopulated", "--max-vso", "1")


@dataclass(frozen=True)
class Case:
    """A case without a `kind` is healthy. Without an `object_class`, any class will do."""

    name: str
    kind: str = ""
    holder: str = ""
    object_class: str = ""
    fixed: bool = False
    needs_caveat: bool = False

    @property
    def arguments(self) -> list[str]:
        return [self.name, "fixed"] if self.fixed else [self.name]

    def __str__(self) -> str:
        return "-".join(self.arguments)


_LEAKS, _WASTE, _ORDER = "corpus.leaks", "corpus.waste", "corpus.Order"

FAULTS = [
    Case("static-map", "leak", f"{_LEAKS}.StaticMap.SESSIONS", f"{_LEAKS}.StaticMap$Session"),
    Case("listeners", "leak", f"{_LEAKS}.Listeners$Settings.listeners", f"{_LEAKS}.Listeners$Dialog"),
    Case("thread-local", "leak", f"thread-local {_LEAKS}.Tracing.SPANS", f"{_LEAKS}.Tracing$Span"),
    Case("own-thread-locals", "leak", f"thread-local {_LEAKS}.Conversations.current", f"{_LEAKS}.Conversations$Turn"),
    Case("queue", "leak", f"{_LEAKS}.Outbox.unsent", f"{_LEAKS}.Outbox$Receipt"),
    Case("class-loader", "leak", f"{_LEAKS}.Redeploy.REGISTERED", f"{_LEAKS}.Plugin"),
    Case("popped-slots", "leak", f"{_LEAKS}.PoppedSlots$Stack.elements", _ORDER),
    Case("consumed-slots", "leak", f"{_LEAKS}.ConsumedSlots$Backlog.slots", _ORDER),
    Case("byte-arrays", "leak", f"{_LEAKS}.Packets.unacknowledged", "byte[]"),
    Case("boxed-longs", "leak", f"{_LEAKS}.InFlight.TRANSFERS", "java.lang.Long"),
    Case("strings", "leak", f"{_LEAKS}.Warnings.messages", "java.lang.String"),
    Case("linked-list", "leak", f"{_LEAKS}.Revisions.latest", f"{_LEAKS}.Revisions$Revision"),
    Case("local-variable", "leak", f"local {_LEAKS}.Import.run", _ORDER),
    Case("beside-cold-data", "leak", f"{_LEAKS}.ColdData.UNDELIVERED", _ORDER),
    Case("several-threads", "leak", f"{_LEAKS}.Workers.leases", f"{_LEAKS}.Workers$Lease"),
    Case("lambdas", "leak", f"{_LEAKS}.Rollbacks.onRollback", f"{_LEAKS}.Rollbacks$$Lambda"),
    Case("searched-list", "leak", f"{_LEAKS}.OpenCursors.OPEN", f"{_LEAKS}.OpenCursors$Cursor"),
    Case("map-of-lists", "leak", f"{_LEAKS}.Regions.awaitingPickup", _ORDER),
    Case("empty-maps", "underused", f"{_WASTE}.EmptyMaps$Product.attributes", "java.util.HashMap"),
    Case("oversized-lists", "underused", f"{_WASTE}.OversizedLists$Basket.orders", "java.util.ArrayList"),
    Case("oversized-buffers", "underused", f"{_WASTE}.OversizedBuffers$Buffer.bytes", "byte[]"),
    Case(
        "oversized-nodes", "underused", f"{_WASTE}.OversizedNodes$Folder.children", f"{_WASTE}.OversizedNodes$Folder[]"
    ),
    Case("unread-lists", "overpopulated", f"{_WASTE}.UnreadLists$Search.hits", "java.util.ArrayList"),
    Case("unread-table", "overpopulated", f"{_WASTE}.UnreadTable$Table.rows", f"{_WASTE}.UnreadTable$Rate[]"),
]
TWINS = [Case(fault.name, fixed=True) for fault in FAULTS]
LOOK_ALIKES = [
    Case("level-cache"),
    Case("late-objects"),
    Case("late-arrays"),
    Case("late-boxes"),
    Case("read-by-caller"),
    Case("read-by-jdk"),
    Case("read-by-hook"),
    Case("board"),
    Case("few-contexts"),
    Case("loggers"),
    Case("drained-queues"),
    Case("lazy-tables"),
    Case("hot-loop"),
    Case("reflection"),
    Case("var-handle"),
    Case("record-methods"),
    Case("weak-map"),
    Case("soft-reference"),
]
# No run can tell this from a leak, and the finding has to say so.
FILLING_CACHE = Case("filling-cache", "leak", "corpus.healthy.Cache.orders", _ORDER, needs_caveat=True)
CASES = [*FAULTS, FILLING_CACHE, *TWINS, *LOOK_ALIKES]


def misjudgement(case: Case, jvm: Mapping[str, Any]) -> str | None:
    """What is wrong with the verdict on one JVM of a run file, if anything is."""
    if not jvm.get("amplifiers"):
        return f"not judged: {jvm.get('not_judged')}"
    findings = [finding for amplifier in jvm["amplifiers"] for finding in amplifier["findings"]]
    standing = [finding for finding in findings if not finding["advice"]]
    seen = "; ".join(f"{each['kind']}: {each['objects']} {each['class']} in {each['holder']}" for each in findings)
    if case.kind and not any(_is_expected(case, finding) for finding in standing):
        return f"missed {case.kind}: {case.object_class} in {case.holder}. Found: {seen or 'nothing'}"
    if any(finding["holder"] != case.holder for finding in standing):
        return f"false finding among: {seen}"
    vso = max(amplifier["vso"] for amplifier in jvm["amplifiers"])
    return None if (vso > 1 if case.kind else vso == 1) else f"vso is {vso}. Found: {seen or 'nothing'}"


def _is_expected(case: Case, finding: Mapping[str, Any]) -> bool:
    return (
        (finding["kind"], finding["holder"]) == (case.kind, case.holder)
        and case.object_class in ("", finding["class"])
        and (bool(finding["caveat"]) or not case.needs_caveat)
    )
