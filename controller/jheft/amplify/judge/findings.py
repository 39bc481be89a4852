"""Turns nodes into findings: names the field to fix, and joins those with one cause."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from jheft.amplify.judge.evidence import Evidence, lineage
from jheft.amplify.scans import Node
from jheft.record.model import Finding, FindingPoint

_MOST_ADVICE = 10
_ROOT_WORDS = {"static": "static ", "local": "local ", "thread_local": "thread-local "}
_IN_CONTAINER = ("key", "value", "element", "popped")


def finding_at(
    evidence: Evidence, node: Node, scan: int, *, kind: str, says: str, penalised: Sequence[Node] = ()
) -> Finding:
    """As things stood at one scan. Without `penalised` nodes it is advice, about all the node's objects."""
    count, amplified = evidence.counts(node)[scan], evidence.amplified(node)[scan]
    about_all = kind in ("leak", "growing")
    subject = count if about_all or not amplified.objects else amplified
    site = evidence.scans.sites.get(subject.site or count.site)
    steps = lineage(node)
    holder = _holder(steps)
    shown = [step for step in steps if step is holder or step is node or not _is_inside_a_library_collection(step)]
    series = evidence.counts(node) if about_all else evidence.amplified(node)
    penalties = [_standing_penalties(evidence, each, scan) for each in penalised or [node]]
    curve = [FindingPoint(series[at].objects, sum(each[at] for each in penalties)) for at in range(evidence.length)]
    counted = evidence.scans.heading.counts
    object_class = evidence.class_of(subject.object_class)
    return Finding(
        kind=kind,
        object_class=object_class.name,
        holder=holder.label if holder.kind == "static" else _wording(holder),
        site=site.name if site else "",
        objects=subject.objects,
        bytes=subject.bytes,
        penalty_bytes=curve[scan].penalty_bytes,
        path=[*(["..."] if steps[0].cut else []), *map(_wording, shown)],
        holder_step=steps[0].cut + shown.index(holder),
        retained_bytes=count.retained_bytes,
        feature=(site and site.feature) or holder.owner.feature or object_class.feature or "(unassigned)",
        advice=not penalised,
        evidence=says,
        reads=count.reads if counted else None,
        writes=count.writes if counted else None,
        curve=curve,
    )


def _standing_penalties(evidence: Evidence, node: Node, until: int) -> list[int]:
    """Objects that were refuted later take their share of each scan's penalty with them."""
    series = evidence.amplified(node)
    return [
        each.penalty * evidence.standing(node, at) // each.objects if each.objects and at <= until else 0
        for at, each in enumerate(series[: evidence.length])
    ]


def _wording(step: Node) -> str:
    return _ROOT_WORDS.get(step.kind, "") + step.label


def _is_inside_a_library_collection(step: Node) -> bool:
    above = step.parent if step.kind in _IN_CONTAINER else step
    return bool(above and above.kind == "field" and above.owner.transparent and above.owner.origin == "library")


def _holder(steps: list[Node]) -> Node:
    """The last field that is not inside a collection; else the root."""
    while len(steps) > 1 and steps[-1].kind == "field" and _links_its_own_kind(steps[-1]):
        steps = steps[:-1]
    return next((step for step in reversed(steps) if step.kind == "field" and not step.owner.transparent), steps[0])


def _links_its_own_kind(step: Node) -> bool:
    """As `next` does in a home-made list. The list is then the container, and its head the field to fix."""
    return step.parent is not None and step.object_class.name in (step.owner.name, step.parent.object_class.name)


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """Ranked by penalty, with advice last."""
    by_cause: dict[tuple[str, str, str], Finding] = {}
    for finding in sorted(findings, key=_rank):
        cause = (finding.kind, finding.holder, finding.object_class)
        by_cause[cause] = _sum(by_cause[cause], finding) if cause in by_cause else finding
    ranked = sorted(by_cause.values(), key=_rank)
    advice = [each for each in ranked if each.advice]
    kinds = dict.fromkeys(each.kind for each in advice)
    kept = [[each for each in advice if each.kind == kind][:_MOST_ADVICE] for kind in kinds]
    return [*(each for each in ranked if not each.advice), *(each for some in kept for each in some)]


def _rank(finding: Finding) -> tuple[bool, int, int, str]:
    return finding.advice, -finding.penalty_bytes, -finding.retained_bytes, finding.holder


def _sum(first: Finding, second: Finding) -> Finding:
    return replace(
        first,
        objects=first.objects + second.objects,
        bytes=first.bytes + second.bytes,
        penalty_bytes=first.penalty_bytes + second.penalty_bytes,
        retained_bytes=first.retained_bytes + second.retained_bytes,
        reads=None if first.reads is None else first.reads + (second.reads or 0),
        writes=None if first.writes is None else first.writes + (second.writes or 0),
        curve=[
            FindingPoint(one.objects + other.objects, one.penalty_bytes + other.penalty_bytes)
            for one, other in zip(first.curve, second.curve, strict=True)
        ],
    )
