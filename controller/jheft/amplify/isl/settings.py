"""The `key = value;` lines of one declaration."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from jheft.amplify.isl import literals
from jheft.amplify.isl.syntax import Node
from jheft.textfile import quote

_Declared = TypeVar("_Declared")


class Settings:
    """Values are nodes whose text is without quotes, so a single word means the same with them and without."""

    def __init__(self, declaration: Node, keys: tuple[str, ...]) -> None:
        self._kind, self.name, *lines = declaration.children
        self.fields = [line for line in lines if line.kind == "field"]
        self._values: dict[str, list[Node]] = {}
        for line in lines:
            if line.kind == "setting":
                written, *values = line.children
                key = written.keyword(f"{self._kind.text} key", keys)
                if key in self._values:
                    raise written.error(f"{key} is already set on line {self._values[key][0].line} (keep one)")
                self._values[key] = [_unquoted(value) for value in values]

    def all(self, key: str) -> list[Node]:
        return self._values.get(key, [])

    def optional(self, key: str) -> Node | None:
        values = self.all(key)
        if len(values) > 1:
            raise values[1].error(f"{key} takes one value (remove the others)")
        return values[0] if values else None

    def required(self, key: str, example: str) -> Node:
        if value := self.optional(key):
            return value
        raise self.missing(key, example)

    def missing(self, key: str, example: str) -> Exception:
        return self.name.error(f"{self._kind.text} {quote(self.name.text)} has no {key} (add: {key} = {example};)")


def declared(reference: Node, kind: str, known: Mapping[str, _Declared]) -> _Declared:
    if reference.text not in known:
        raise reference.unknown(kind, known, f"declare it: {kind} Name {{ ... }}")
    return known[reference.text]


def _unquoted(value: Node) -> Node:
    if not value.text:
        raise value.error("a setting takes a name, a number or a text (put a pattern in double quotes)")
    return replace(value, text=literals.text(value)) if value.kind == "STRING" else value
