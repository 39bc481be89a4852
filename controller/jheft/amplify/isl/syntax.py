"""The syntax tree, whose nodes know where they were written."""

from collections.abc import Collection
from dataclasses import dataclass

from jheft.errors import InputError
from jheft.textfile import Place, quote, suggest


@dataclass(frozen=True)
class Node:
    """`kind` is a rule or a terminal of isl.lark. Only terminals have a text."""

    path: str
    line: int
    column: int
    kind: str = ""
    text: str = ""
    children: tuple["Node", ...] = ()

    def error(self, problem: str) -> InputError:
        """`problem` reads "cause (remedy)"."""
        return Place(f"{self.path}:{self.line}:{self.column}").error(problem)

    def unknown(self, what: str, known: Collection[str], otherwise: str = "") -> InputError:
        return self.error(f"unknown {what} {quote(self.text)} ({suggest(self.text, known, otherwise)})")

    def keyword(self, what: str, known: Collection[str]) -> str:
        """The one of `known` that this is, in whatever letter case it was written."""
        for word in known:
            if word.lower() == self.text.lower():
                return word
        raise self.unknown(what, known)
