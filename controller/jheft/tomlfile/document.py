"""Parsing a versioned TOML file, with errors in the words of its format."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass

from jheft.textfile import Place, quote
from jheft.tomlfile.lines import Lines, tokenize

_UNCLOSED = "a string is never closed (add the missing quote)"
_SYNTAX_ERRORS = {
    "Illegal character '\\n'": _UNCLOSED,
    "Illegal character": "a string has a control character (remove it)",
    "Unterminated string": _UNCLOSED,
    "Unclosed array": 'a list does not go on properly (check for a missing comma or "]" just before this)',
}


@dataclass(frozen=True)
class Format:
    name: str
    version: int
    shape: str  # the remedy for text of the wrong shape
    when_too_long: str  # and for too much of it
    syntax_errors: Mapping[str, str]  # "cause (remedy)", by the start of tomllib's message


class Document:
    """`version` has been checked, since a newer format has keys that this one lacks."""

    def __init__(self, text: str, path: str, expected: Format) -> None:
        tokens = tokenize(text, path, expected.shape, expected.when_too_long)
        self.path = path
        self.table = _parse(text, path, expected)
        self._lines = Lines(tokens)
        for key, value in self.table.items():
            if key.lower() == "version":
                _check_version(value, self.at(key), expected)

    def line(self, *keys: str | int) -> int:
        return self._lines.of(*keys)

    def at(self, *keys: str | int) -> Place:
        return Place(self.path, self.line(*keys))


def _parse(text: str, path: str, expected: Format) -> dict[str, object]:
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
    problems = {**_SYNTAX_ERRORS, **expected.syntax_errors}
    known = (problem for start, problem in problems.items() if message.startswith(start))
    raise place.error(next(known, f"this is not valid TOML ({expected.shape})"))


def _check_version(version: object, place: Place, expected: Format) -> None:
    ours = expected.version
    number = (
        float(version) if isinstance(version, str) and re.fullmatch(r"\s*[0-9]+(\.[0-9]+)?\s*", version) else version
    )
    if isinstance(number, bool) or not isinstance(number, int | float) or not number >= ours:
        raise place.error(f"this is not a version of the {expected.name} format (write version = {ours})")
    if number > ours:
        raise place.error(f"the format is newer than this jheft reads (upgrade jheft, or use version {ours})")
