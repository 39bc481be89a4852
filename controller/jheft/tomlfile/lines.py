"""The line of each key and list item in a TOML text, which tomllib does not keep."""

import re
import tomllib
from collections import Counter
from typing import NamedTuple

from jheft.textfile import Place

KeyPath = tuple[str | int, ...]

MAX_DEPTH = 16
MAX_DOTS = 128
MAX_TOKENS = 100_000

_TOKEN = re.compile(
    r'''(?P<blank>\s+|\#[^\n]*)
      | """(?:[^"\\]|\\.|"(?!""))*+"{0,5} | "(?:[^"\\\n]|\\.)*+"?
      | \'\'\'(?:[^']|'(?!\'\'))*+'{0,5} | '[^'\n]*+'?
      | [\[\]{}=,.] | [^\s\[\]{}=,."'\#]+''',
    re.S | re.X,
)


class Token(NamedTuple):
    text: str
    line: int


def tokenize(text: str, path: str, when_too_deep: str, when_too_long: str) -> list[Token]:
    """Takes any text, and refuses what would make tomllib slow or overflow its stack, with those remedies."""
    tokens: list[Token] = []
    line, depth, dots = 1, 0, 0
    for match in _TOKEN.finditer(text):
        word = match[0]
        if match["blank"] is None:
            tokens.append(Token(word, line))
            depth += (word in ("[", "{")) - (word in ("]", "}"))
            dots = 0 if word in ("=", ",", "]") else dots + (word == ".")
            if depth > MAX_DEPTH or dots > MAX_DOTS:
                raise Place(path, line).error(f"this is nested too deeply ({when_too_deep})")
            if len(tokens) > MAX_TOKENS:
                raise Place(path, line).error(f"there are too many entries ({when_too_long})")
        line += word.count("\n")
    return tokens


class Lines:
    """Walks the tokens of a text that tomllib has accepted, and so checks nothing."""

    def __init__(self, tokens: list[Token]) -> None:
        self._ahead = tokens[::-1]
        self._lines: dict[KeyPath, int] = {(): 1}
        table: KeyPath = ()
        repeats: Counter[KeyPath] = Counter()
        while self._ahead:
            if self._take("["):
                is_list_item, line = self._take("["), self._ahead[-1].line
                table = self._key(())
                if is_list_item:
                    repeats[table] += 1
                    table = (*table, repeats[table] - 1)
                    self._lines[table] = line
                while self._take("]"):
                    pass
            else:
                self._pair(table)

    def of(self, *path: str | int) -> int:
        return self._lines.get(path) or self.of(*path[:-1])

    def _take(self, text: str) -> bool:
        found = bool(self._ahead) and self._ahead[-1].text == text
        if found:
            self._ahead.pop()
        return found

    def _key(self, path: KeyPath) -> KeyPath:
        while True:
            text, line = self._ahead.pop()
            path += (next(iter(tomllib.loads(f"{text} = 0"))) if text[0] in "\"'" else text,)
            self._lines.setdefault(path, line)
            if not self._take("."):
                return path

    def _pair(self, table: KeyPath) -> None:
        path = self._key(table)
        self._take("=")
        self._value(path)

    def _value(self, path: KeyPath) -> None:
        line = self._ahead[-1].line
        self._lines.setdefault(path, line)
        if self._take("["):
            index = 0
            while not self._take("]"):
                self._value((*path, index))
                self._take(",")
                index += 1
        elif self._take("{"):
            while not self._take("}"):
                self._pair(path)
                self._take(",")
        else:
            # A float or a date is several tokens.
            while self._ahead and self._ahead[-1].line == line and self._ahead[-1].text not in (",", "]", "}"):
                self._ahead.pop()
