"""What a run revealed about its feature map."""

from jheft.features.model import FeatureMap
from jheft.jvm.messages import LedgerReport

_MOST_NOTES = 50


def rule_lines(feature_map: FeatureMap | None) -> list[tuple[str, ...]]:
    """The map as the agent reads it. Its reports name rules by their place in this list."""
    return [
        (rule.feature, str(int(rule.excludes)), str(rule.rank), rule.class_glob, rule.method_glob, rule.jar_glob)
        for rule in (feature_map.rules if feature_map else ())
    ]


class MapFindings:
    """Gathered over all JVMs: in a build, each fork may load only some of the mapped code."""

    def __init__(self, feature_map: FeatureMap) -> None:
        self._map = feature_map
        self._unmatched: set[int] | None = None
        self._ties: set[tuple[int, int]] = set()

    def add(self, report: LedgerReport) -> None:
        unmatched = set(report.unmatched)
        self._unmatched = unmatched if self._unmatched is None else self._unmatched & unmatched
        self._ties.update(report.ties)

    def notes(self) -> list[str]:
        rules, path = self._map.rules, self._map.path
        notes = [
            f'{path}:{rule.line}: "{rule.pattern}" matched no {"method of any " if rule.method_glob else ""}class '
            "that was loaded (check its spelling and case, or use ** for subpackages)"
            for rule in (rules[index] for index in sorted(self._unmatched or ()))
        ]
        notes += [
            f'{path}:{loser.line}: "{loser.pattern}" ties with "{winner.pattern}" for some classes, which went to '
            f'{winner.feature} (exclude them from one of the two with a "!" pattern)'
            for winner, loser in ((rules[first], rules[second]) for first, second in sorted(self._ties))
        ]
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [f"{path}: {len(notes) - _MOST_NOTES} more patterns matched no class, or tied"]
        return notes
