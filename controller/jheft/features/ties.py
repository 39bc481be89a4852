"""Finds two features that claim the same code with the same rank."""

from collections import defaultdict
from collections.abc import Iterator

from jheft.features.cover import covers
from jheft.features.model import FeatureMap, Rule
from jheft.textfile import Place, quote

MAX_COMPARISONS = 500_000

_FRAGMENT = 4


def check_ties(feature_map: FeatureMap) -> None:
    check = _TieCheck(feature_map)
    for wide, narrow in _candidates([rule for rule in feature_map.rules if not rule.excludes]):
        check.compare(wide, narrow)


class _TieCheck:
    def __init__(self, feature_map: FeatureMap) -> None:
        self._path = feature_map.path
        self._comparisons = 0
        self._exclusions: dict[str, dict[str, Rule]] = defaultdict(dict)
        for rule in feature_map.rules:
            if rule.excludes:
                self._exclusions[rule.feature][_plain(rule)] = rule

    def compare(self, wide: Rule, narrow: Rule) -> None:
        if not self._covers(wide, narrow):
            return
        if self._excludes(wide.feature, narrow) or self._excludes(narrow.feature, narrow):
            return
        if covers(narrow, wide):
            remedy = "remove one of them, or make one more specific"
        else:
            remedy = f"add {quote('!' + _plain(narrow))} to {quote(wide.feature)}"
        first, second = sorted((wide, narrow), key=lambda rule: rule.line)
        raise Place(self._path, second.line).error(
            f"{quote(second.pattern)} of {quote(second.feature)} ties with "
            f"{quote(first.pattern)} of {quote(first.feature)} on line {first.line} ({remedy})"
        )

    def _excludes(self, feature: str, rule: Rule) -> bool:
        exclusions = self._exclusions[feature]
        return _plain(rule) in exclusions or any(self._covers(each, rule) for each in exclusions.values())

    def _covers(self, wide: Rule, narrow: Rule) -> bool:
        self._comparisons += 1
        if self._comparisons > MAX_COMPARISONS:
            raise Place(self._path, wide.line).error(
                f"too many patterns resemble {quote(wide.pattern)} to check them for ties (use fewer wildcards)"
            )
        return covers(wide, narrow)


def _candidates(rules: list[Rule]) -> Iterator[tuple[Rule, Rule]]:
    """Pairs of equal rank in which the first may cover the second: far fewer than all pairs."""
    # Equal rank means equally many characters besides the stars, so to cover, they must be the same characters.
    alike: dict[tuple[int, str], list[Rule]] = defaultdict(list)
    jars = []
    for rule in {(rule.feature, _plain(rule)): rule for rule in rules}.values():
        if rule.jar_glob:
            jars.append(rule)
        else:
            alike[rule.rank, _plain(rule).replace("*", "")].append(rule)
    for group in alike.values():
        yield from _pairs(group, group)

    # All jars rank alike. A covered name holds every fragment of the covering one, so the rarest narrows the search.
    holders: dict[str, list[Rule]] = defaultdict(list)
    for rule in jars:
        for fragment in _fragments(rule):
            holders[fragment].append(rule)
    for rule in jars:
        yield from _pairs([rule], min((holders[each] for each in _fragments(rule)), key=len, default=jars))


def _pairs(wide_rules: list[Rule], narrow_rules: list[Rule]) -> Iterator[tuple[Rule, Rule]]:
    for wide in wide_rules:
        yield from ((wide, narrow) for narrow in narrow_rules if narrow.feature != wide.feature)


def _fragments(jar: Rule) -> list[str]:
    pieces = f"/{jar.jar_glob}/".split("*")  # no name has a slash, so it can mark both ends
    fragments = (piece[at : at + _FRAGMENT] for piece in pieces for at in range(len(piece) - _FRAGMENT + 1))
    return list(dict.fromkeys(fragments))


def _plain(rule: Rule) -> str:
    if rule.jar_glob:
        return f"jar:{rule.jar_glob}"
    return f"{rule.class_glob}#{rule.method_glob}" if rule.method_glob else rule.class_glob
