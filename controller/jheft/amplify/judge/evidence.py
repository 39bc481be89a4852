"""One amplifier's view of a JVM's scans."""

from collections.abc import Iterator

from jheft.amplify.judge.growth import Axes, Growth, growth_of
from jheft.amplify.scans import Amplified, Count, JavaClass, Node, Scans


class Evidence:
    def __init__(self, scans: Scans, amplifier: int) -> None:
        self.scans = scans
        self.name = scans.heading.amplifiers[amplifier]
        self.length = len(scans.moments)
        self.last = self.length - 1
        # The JUnit extension scans once a round, which is then the only clock.
        rounds = [float(index) for index in range(self.length)]
        self.axes = (
            Axes(rounds, rounds)
            if scans.heading.test
            else Axes([each.running_nanos / 1e9 for each in scans.moments], [each.work for each in scans.moments])
        )
        self._amplifier = amplifier
        self._counts: dict[Node, list[Count]] = {}
        self._amplified: dict[Node, list[Amplified]] = {}

    def roots(self) -> list[Node]:
        return [node for node in self.scans.nodes.values() if node.parent is None]

    def amplified_nodes(self) -> Iterator[Node]:
        return (node for node in self.scans.nodes.values() if node.was_amplified(self._amplifier))

    def counts(self, node: Node) -> list[Count]:
        if node not in self._counts:
            self._counts[node] = node.counts(self.length)
        return self._counts[node]

    def amplified(self, node: Node) -> list[Amplified]:
        if node not in self._amplified:
            self._amplified[node] = node.amplified(self.length, self._amplifier)
        return self._amplified[node]

    def standing(self, node: Node, scan: int) -> int:
        """How many had a penalty at that scan, less those refuted since."""
        series = self.amplified(node)
        return max(0, series[scan].objects - (series[-1].refuted - series[scan].refuted))

    def growth(self, node: Node, column: str = "objects") -> Growth | None:
        if not node.most(column):
            return None
        return growth_of([getattr(count, column) for count in self.counts(node)[: self.length]], self.axes)

    def class_of(self, number: int) -> JavaClass:
        return self.scans.classes.get(number, self.scans.classes[0])

    def is_the_applications(self, node: Node, object_class: int, site: int) -> bool:
        """Loading classes and formatting dates also grow things, which only the JDK holds and makes."""
        path_has_one = any(step.owner.origin in ("own", "library") for step in lineage(node))
        return path_has_one or bool(site) or self.class_of(object_class).origin in ("own", "library")


def lineage(node: Node) -> list[Node]:
    """From its root to itself."""
    steps = [node]
    while parent := steps[-1].parent:
        steps.append(parent)
    return steps[::-1]


def subtree(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (each := pending.pop())
        pending += each.children
