"""The judges of wasteful containers, and of users' own amplifiers.

One empty list is how Java is written. It takes many under one field, for a good part of the run, to be worth fixing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

from jheft.amplify.judge.evidence import Evidence, lineage
from jheft.amplify.judge.findings import finding_at
from jheft.amplify.scans import Node
from jheft.record.model import Finding

_LEAST_SHARE_OF_RUN = 0.25
_LEAST_SHARE_OF_CONTAINERS = 0.5

_FEWEST_UNDERUSED = 50
_LEAST_WASTE_IN_FEW = 2**20

_FEWEST_UNREAD = 500
_MOST_RETRIEVED_SHARE = 0.25
_MOST_TURNOVER = 0.25


def underused(evidence: Evidence) -> Iterator[Finding]:
    def is_enough(nodes: list[tuple[Node, int]]) -> bool:
        containers = sum(evidence.standing(node, scan) for node, scan in nodes)
        size = sum(evidence.amplified(node)[scan].bytes for node, scan in nodes)
        return containers >= _FEWEST_UNDERUSED or size >= _LEAST_WASTE_IN_FEW

    return _by_field(evidence, list(_lasting(evidence)), is_enough, "empty, or filled to an eighth at most")


def overpopulated(evidence: Evidence) -> Iterator[Finding]:
    def is_enough(nodes: list[tuple[Node, int]]) -> bool:
        return sum(evidence.counts(node)[scan].fill for node, scan in nodes) >= _FEWEST_UNREAD

    unread = [(node, scan) for node, scan in _lasting(evidence) if _stays_unread(evidence, node, scan)]
    return _by_field(evidence, unread, is_enough, "a tenth of the elements at most were ever retrieved")


def as_amplified(evidence: Evidence) -> Iterator[Finding]:
    for node in evidence.amplified_nodes():
        scan = _last_standing(evidence, node)
        if scan is not None and evidence.axes.share(scan, evidence.last) < _LEAST_SHARE_OF_RUN:
            says = f"amplified by {evidence.name}"
            yield finding_at(evidence, node, scan, kind=evidence.name, says=says, penalised=[node])


def _last_standing(evidence: Evidence, node: Node) -> int | None:
    scan = next((at for at in reversed(range(evidence.length)) if evidence.standing(node, at)), None)
    if scan is None:
        return None
    amplified = evidence.amplified(node)[scan]
    return scan if evidence.is_the_applications(node, amplified.object_class, amplified.site) else None


def _lasting(evidence: Evidence) -> Iterator[tuple[Node, int]]:
    """With the scan at which most were wasteful: a test's containers are gone once the next test runs."""
    for node in evidence.amplified_nodes():
        last = _last_standing(evidence, node)
        if last is None or _is_the_jdks_own(evidence, node, last):
            continue
        standing = [evidence.standing(node, at) for at in range(last + 1)]
        first = next(at for at, count in enumerate(standing) if count)
        scan = max(range(last + 1), key=lambda at: (standing[at], at))
        old_enough = evidence.counts(node)[max(0, scan - 2)].objects
        if (
            evidence.axes.share(max(0, first - 2), last) >= _LEAST_SHARE_OF_RUN
            and standing[scan] >= _LEAST_SHARE_OF_CONTAINERS * old_enough
            and evidence.amplified(node)[-1].refuted <= standing[scan]
        ):
            yield node, scan


def _is_the_jdks_own(evidence: Evidence, node: Node, scan: int) -> bool:
    """Such as a map inside each certificate, which nobody can change."""
    field = next((step for step in reversed(lineage(node)) if step.kind == "field"), None)
    return field is not None and field.owner.origin == "jdk" and not evidence.amplified(node)[scan].site


def _stays_unread(evidence: Evidence, node: Node, scan: int) -> bool:
    """Elements may be read after the last scan, or as they leave. And a bounded log that turns over is no hoard."""
    size = evidence.counts(node)[scan].fill
    for child in node.children:
        counts = evidence.counts(child)
        if child.kind in ("key", "value", "element", "popped") and (
            counts[-1].retrieved > _MOST_RETRIEVED_SHARE * (size + counts[scan].died)
            or counts[scan].died - evidence.counts(node)[scan].died * size > _MOST_TURNOVER * size
        ):
            return False
    return True


def _by_field(
    evidence: Evidence,
    candidates: list[tuple[Node, int]],
    is_enough: Callable[[list[tuple[Node, int]]], bool],
    says: str,
) -> Iterator[Finding]:
    groups: dict[tuple[str, str], list[tuple[Node, int, Finding]]] = defaultdict(list)
    for node, scan in candidates:
        finding = finding_at(evidence, node, scan, kind=evidence.name, says=says, penalised=[node])
        groups[finding.holder, finding.object_class].append((node, scan, finding))
    for group in groups.values():
        if is_enough([(node, scan) for node, scan, _ in group]):
            yield from (finding for _, _, finding in group)
