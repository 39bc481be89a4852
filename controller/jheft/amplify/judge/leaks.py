"""The leak amplifier's judge. A penalty says only that an object is unused; a leak also grows."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from jheft.amplify.judge.evidence import Evidence, lineage, subtree
from jheft.amplify.judge.findings import finding_at
from jheft.amplify.judge.growth import LEAST_GAIN, Growth
from jheft.amplify.scans import Node
from jheft.record.model import Finding

_SCANS_TO_A_PENALTY = 3
# New objects have yet to earn a penalty, so even in a pure leak only 60% of the gain has one; less if scans are rare.
_LEAST_UNUSED_SHARE, _LEAST_UNUSED_SHARE_OF_OLD = 0.3, 0.5
_MOST_DROP = 0.25
_MORE_HOLDERS, _SAME_SHARE = 1.5, 1.25
_LEAST_STALE_BYTES = 256 * 1024
_LEAST_STALE_SHARE = 0.01
_CAVEAT = "A cache that is still filling when the run ends looks the same."


def judge(evidence: Evidence) -> Iterator[Finding]:
    pending = evidence.roots()
    while pending:
        node = pending.pop()
        growth = evidence.growth(node) if node.most("objects") >= LEAST_GAIN else None
        if growth and node.parent is None and not node.cut and node.kind != "thread_local":
            continue  # more threads, tests or copies of a class: what each one holds is not the cause
        if growth is None:
            finding = _popped(evidence, node) or _filling(evidence, node) or _stale(evidence, node)
            yield from [finding] if finding else []
            pending += node.children if finding is None or finding.kind == "stale" else []
        elif not _is_key_of_growing_values(evidence, node):
            yield from _growing(evidence, node, growth)


def _is_key_of_growing_values(evidence: Evidence, node: Node) -> bool:
    """Then the values speak for the entry: lookups touch other entries' keys."""
    siblings = node.parent.children if node.parent and node.kind == "key" else []
    return any(each.kind == "value" and evidence.growth(each) for each in siblings)


def _growing(evidence: Evidence, node: Node, growth: Growth) -> Iterator[Finding]:
    count = evidence.counts(node)[growth.last]
    if not evidence.is_the_applications(node, count.object_class, count.site):
        return
    judged, growth = _payload(evidence, node, growth)
    if _follows_its_holders(evidence, node, growth):
        yield finding_at(evidence, node, growth.last, kind="growing", says="growing with the few objects that hold it")
    elif _is_unused(evidence, judged, growth):
        says = "never used again and still growing"
        finding = finding_at(evidence, node, growth.last, kind="leak", says=says, penalised=[*subtree(node)])
        yield replace(_about(evidence, finding, judged, growth.last), caveat=_CAVEAT)
    else:
        yield finding_at(evidence, node, growth.last, kind="growing", says="still growing, but used")


def _follows_its_holders(evidence: Evidence, node: Node, growth: Growth) -> bool:
    """As the beans do when each test class starts another application context. No one holder has grown."""
    counts = evidence.counts(node)
    for above in lineage(node)[:-1]:
        holders = evidence.counts(above)
        scans = [at for at in range(growth.first, growth.last + 1) if holders[at].objects]
        if scans and holders[scans[-1]].objects >= _MORE_HOLDERS * holders[scans[0]].objects:
            shares = [counts[at].objects / holders[at].objects for at in scans]
            if shares[-1] <= _SAME_SHARE * max(shares[: (len(shares) + 1) // 2]):
                return True
    return False


def _payload(evidence: Evidence, node: Node, growth: Growth) -> tuple[Node, Growth]:
    """A home-made or library collection touches its own nodes as it grows, so what they carry is judged."""
    object_class = evidence.class_of(evidence.counts(node)[growth.last].object_class)
    is_library_part = object_class.transparent and object_class.origin == "library"
    links = any(child.object_class == object_class and child.kind == "field" for child in node.children)
    if not (is_library_part or links or (node.kind == "field" and node.owner == object_class)):
        return node, growth
    carried = [child for child in node.children if child.generic and child.object_class != object_class]
    for child in sorted(carried, key=lambda each: "key" in each.label.rpartition(".")[2].lower()):
        if child_growth := evidence.growth(child):
            return child, child_growth
    return node, growth


def _about(evidence: Evidence, finding: Finding, judged: Node, scan: int) -> Finding:
    count = evidence.counts(judged)[scan]
    site = evidence.scans.sites.get(count.site)
    name = evidence.class_of(count.object_class).name
    return replace(finding, object_class=name, site=site.name if site else finding.site)


def _is_unused(evidence: Evidence, node: Node, growth: Growth) -> bool:
    series = evidence.amplified(node)
    standing = evidence.standing(node, growth.last)
    unused_gain = standing - series[growth.first].objects
    during = [each.objects for each in series[growth.first : growth.last + 1]]
    # A buffer that is filled and flushed may look like steady growth to scans that come ever more rarely.
    flushed = any(earlier - later > _MOST_DROP * max(earlier, standing) for earlier, later in pairwise(during))
    counts = [each.objects for each in evidence.counts(node)]
    old_enough = min(counts[max(0, growth.last - _SCANS_TO_A_PENALTY) : growth.last + 1])
    old_gain = old_enough - min(counts[max(0, growth.first - _SCANS_TO_A_PENALTY) : growth.last + 1])
    least = max(3, min(_LEAST_UNUSED_SHARE * growth.gain, _LEAST_UNUSED_SHARE_OF_OLD * old_gain))
    # A penalty beyond the old gain was earned elsewhere, by objects that have only moved here.
    return min(unused_gain, old_gain) >= least and series[-1].refuted <= standing and not flushed


def _popped(evidence: Evidence, node: Node) -> Finding | None:
    """Such objects are dead for certain, so they need not grow. In a library that is too common to fail a build."""
    if node.kind != "popped" or node.parent is None or node.parent.owner.origin != "own":
        return None
    # One that was used after a long rest is no less dead now, but has lost its penalty.
    scan = max(range(evidence.length), key=lambda at: (evidence.standing(node, at) >= LEAST_GAIN, at))
    if evidence.standing(node, scan) < LEAST_GAIN or evidence.axes.share(scan, evidence.last) > _MOST_DROP:
        return None
    says = "left in an array beyond its size, and never used again"
    return finding_at(evidence, node, scan, kind="leak", says=says, penalised=[*subtree(node)])


def _filling(evidence: Evidence, node: Node) -> Finding | None:
    """A StringBuilder, an array of numbers, or a list of the same few objects."""
    if node.most("fill") < 10 * LEAST_GAIN or not (growth := evidence.growth(node, "fill")):
        return None
    count = evidence.counts(node)[growth.last]
    explained = any(child.most("objects") >= LEAST_GAIN for child in node.children)
    if explained or not evidence.is_the_applications(node, count.object_class, count.site):
        return None
    return finding_at(evidence, node, growth.last, kind="growing", says="its contents are still growing")


def _stale(evidence: Evidence, node: Node) -> Finding | None:
    """Only the outermost of the stale objects, with all that they hold."""
    least = max(_LEAST_STALE_BYTES, _LEAST_STALE_SHARE * evidence.scans.moments[-1].live_bytes)
    if node.most("retained_bytes") < least or not _is_mostly_stale(evidence, node, least):
        return None
    if any(_is_mostly_stale(evidence, above, least) for above in lineage(node)[:-1]):
        return None
    count = evidence.counts(node)[evidence.last]
    if not evidence.is_the_applications(node, count.object_class, count.site):
        return None
    return finding_at(evidence, node, evidence.last, kind="stale", says="unused, but level")


def _is_mostly_stale(evidence: Evidence, node: Node, least_bytes: float) -> bool:
    count, standing = evidence.counts(node)[evidence.last], evidence.standing(node, evidence.last)
    return standing >= LEAST_GAIN and 2 * standing >= count.objects and count.retained_bytes >= least_bytes
