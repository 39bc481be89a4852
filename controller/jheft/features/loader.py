"""A TOML file as a `FeatureMap`."""

import re
import tomllib
from collections.abc import Iterator

from jheft.features.lines import Lines, tokenize
from jheft.features.model import FeatureMap, Rule
from jheft.features.patterns import compile_pattern
from jheft.features.ties import check_ties
from jheft.textfile import Place, quote, read_text, suggest

FORMAT_VERSION = 1
MAX_MEGABYTES = 4
MAX_FEATURES = 1000
MAX_PATTERNS = 10_000
MAX_NAME_LENGTH = 100
RESERVED_NAMES = ("(unassigned)", "(other)")

_EXAMPLE = 'search = ["com.shop.search.**"]'
_SYNTAX_ERRORS = {
    "Cannot overwrite": "this name is given twice (merge the two lists)",
    "Duplicate inline": "this name is given twice (merge the two lists)",
    "Cannot declare": "this table is given twice (merge the two)",
    "Invalid value": f"a value is missing or not in straight quotes (write it like {_EXAMPLE})",
    "Unclosed array": 'a list does not go on properly (check for a missing comma or "]" just before this)',
    "Illegal character '\\n'": "a string is never closed (add the missing quote)",
    "Illegal character": "a string has a control character (remove it)",
    "Unterminated string": "a string is never closed (add the missing quote)",
    "Unescaped '\\'": "a string has a backslash (remove it: dots and $ need no escape)",
    "Expected '='": f'a name is not followed by "=" (write it like {_EXAMPLE}, and quote a name that has spaces)',
    "Expected newline": f"there is more after the value (put patterns in one list, like {_EXAMPLE})",
    "Expected ']'": "a table's header is not closed (write [features])",
}


def load_feature_map(path: str) -> FeatureMap:
    text = read_text(path, "feature map", MAX_MEGABYTES)
    tokens = tokenize(text, path)
    document = _parse(text, path)
    feature_map = FeatureMap(path, tuple(_Reader(path, Lines(tokens)).rules(document)))
    check_ties(feature_map)
    return feature_map


def _parse(text: str, path: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except ValueError as error:  # TOMLDecodeError, or an integer too long to convert
        message = str(error)
    at = re.search(r"\(at line (\d+), column (\d+)\)$", message)
    place = Place(path, int(at[1]) if at else text.rstrip().count("\n") + 1)
    if at:
        found = text.split("\n")[int(at[1]) - 1][int(at[2]) - 1 :][:1]
        if not found.isascii() and not found.isprintable():
            raise place.error(f"column {at[2]} has the invisible character {quote(found)} (type a plain space instead)")
    known = (problem for start, problem in _SYNTAX_ERRORS.items() if message.startswith(start))
    raise place.error(next(known, f"this is not valid TOML (under [features], write lines like {_EXAMPLE})"))


class _Reader:
    def __init__(self, path: str, lines: Lines) -> None:
        self._path = path
        self._lines = lines
        self._patterns = 0

    def rules(self, document: dict[str, object]) -> Iterator[Rule]:
        table = self._features_key(document)
        features = document[table]
        if not isinstance(features, dict):
            raise self._at(table).error(f"features is not a table (write [features], then lines like {_EXAMPLE})")
        if not features:
            raise self._at(table).error(f"there are no features (add a line like {_EXAMPLE})")
        names: set[str] = set()
        for key, patterns in features.items():
            name, place = key.strip(), self._at(table, key)
            _check_name(name, place)
            if name in names:
                raise place.error(f"feature {quote(name)} is given twice (merge the two lists)")
            names.add(name)
            if len(names) > MAX_FEATURES:
                raise place.error(f"a map may have at most {MAX_FEATURES:,} features (merge some)")
            yield from self._feature(table, key, patterns)

    def _features_key(self, document: dict[str, object]) -> str:
        # A newer format has keys that this one lacks; its version is the real cause.
        for key, value in document.items():
            if key.lower() == "version":
                _check_version(value, self._at(key))
        keys: dict[str, str] = {}
        for key in document:
            if key.lower() not in ("version", "features"):
                remedy = suggest(key, ("version", "features"), "features go below a line that says [features]")
                raise self._at(key).error(f"unknown key {quote(key)} ({remedy})")
            if keys.setdefault(key.lower(), key) != key:
                raise self._at(key).error(f"{quote(key)} is given twice (merge the two)")
        if "features" not in keys:
            raise self._at().error(f"there are no features (write [features], then lines like {_EXAMPLE})")
        return keys["features"]

    def _feature(self, table: str, key: str, value: object) -> list[Rule]:
        name, place = key.strip(), self._at(table, key)
        if isinstance(value, dict):
            raise place.error(
                f"feature {quote(name)} is a table (write it like {_EXAMPLE}, and quote a name with dots)"
            )
        if name.lower() == "version" and isinstance(value, int | float):
            raise place.error("version is among the features (move it above [features])")
        rules = []
        for index, pattern in enumerate(value if isinstance(value, list) else [value]):
            at = self._at(table, key, index)
            self._patterns += 1
            if self._patterns > MAX_PATTERNS:
                raise at.error(f"a map may have at most {MAX_PATTERNS:,} patterns (use fewer, wider ones)")
            if not isinstance(pattern, str):
                raise at.error(f"a pattern of {quote(name)} is not a string (write it like {_EXAMPLE})")
            try:
                rules.append(compile_pattern(name, pattern, self._lines.of(table, key, index)))
            except ValueError as error:
                raise at.error(str(error)) from None
        if not rules:
            raise place.error(f'feature {quote(name)} has no patterns (add one like "com.shop.**", or remove it)')
        if all(rule.excludes for rule in rules):
            raise place.error(f'feature {quote(name)} has only exclusions (add what it includes, like "com.shop.**")')
        return rules

    def _at(self, *keys: str | int) -> Place:
        return Place(self._path, self._lines.of(*keys))


def _check_version(version: object, place: Place) -> None:
    number = (
        float(version) if isinstance(version, str) and re.fullmatch(r"\s*[0-9]+(\.[0-9]+)?\s*", version) else version
    )
    if isinstance(number, bool) or not isinstance(number, int | float) or not number >= FORMAT_VERSION:
        raise place.error(f"this is not a version of the feature map format (write version = {FORMAT_VERSION})")
    if number > FORMAT_VERSION:
        raise place.error(f"the format is newer than this jheft reads (upgrade jheft, or use version {FORMAT_VERSION})")


def _check_name(name: str, place: Place) -> None:
    if not name.isprintable():
        raise place.error(f"feature name {quote(name)} has a control or invisible character (remove it)")
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise place.error(f"{quote(name)} cannot name a feature (use 1 to {MAX_NAME_LENGTH} characters)")
    if name.lower() in RESERVED_NAMES:
        raise place.error(f"the name {quote(name)} is reserved for jheft's reports (choose another)")
