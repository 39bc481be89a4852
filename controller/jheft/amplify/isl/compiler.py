"""From the names of amplifiers to class files for the agent."""

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jheft.amplify.isl.cache import cached, keep
from jheft.amplify.isl.javac import compile_classes
from jheft.bundled import bundled
from jheft.errors import InputError
from jheft.textfile import Place, quote, read_text, suggest

SHIPPED = ("leak", "underused", "overpopulated")

_MAX_NAME = 100
_MAX_MEGABYTES = 1


@dataclass(frozen=True)
class Compiled:
    name: str
    class_name: str
    class_file: bytes


@dataclass(frozen=True)
class _Source:
    name: str
    path: str
    text: str

    @property
    def class_name(self) -> str:
        """The digest tells apart names that differ only in what Java does not allow."""
        letters = re.sub(r"[^A-Za-z0-9]", "_", self.name)
        return f"jheft.isl.Isl_{letters}_{_digest(self.name.encode())[:8]}"


def compile_amplifiers(names: Sequence[str]) -> list[Compiled]:
    """Each name is one of SHIPPED or the path of a .isl file. One that is given twice is compiled once."""
    sources = _distinct([_source(name) for name in names])
    jar = bundled("jheft.jar").read_bytes()
    tools = _digest(jar, *_own_files()).encode()
    keys = {source: _digest(tools, source.name.encode(), source.text.encode()) for source in sources}
    classes = {source: class_file for source, key in keys.items() if (class_file := cached(key))}
    if missing := [source for source in sources if source not in classes]:
        made = compile_classes({source.class_name: _translated(source) for source in missing}, jar)
        for source in missing:
            classes[source] = made[source.class_name]
            keep(keys[source], classes[source])
    return [Compiled(source.name, source.class_name, classes[source]) for source in sources]


def _source(written: str) -> _Source:
    if written.lower() in SHIPPED:
        name = written.lower()
        path = str(bundled(f"policies/{name}.isl"))
    elif written.lower().endswith(".isl"):
        name, path = os.path.basename(written)[: -len(".isl")], written
    else:
        remedy = suggest(written, SHIPPED, f"name {', '.join(SHIPPED)} or a file that ends in .isl")
        raise InputError(f"unknown amplifier {quote(written)} ({remedy})")
    if not 0 < len(name) <= _MAX_NAME or not name.isprintable() or "," in name:
        raise Place(path).error(
            f"an amplifier is named after its file (give it 1 to {_MAX_NAME} printable characters, and no comma)"
        )
    return _Source(name, path, read_text(path, "program in ISL", _MAX_MEGABYTES))


def _distinct(sources: Sequence[_Source]) -> list[_Source]:
    by_name: dict[str, _Source] = {}
    for source in sources:
        if by_name.setdefault(source.name, source).text != source.text:
            raise Place(source.path).error(
                f"two amplifiers are named {quote(source.name)} (rename a file, or drop one)"
            )
    return list(by_name.values())


def _translated(source: _Source) -> str:
    # Loading the parser takes longer than all else in a run that finds its classes in the cache.
    from jheft.amplify.isl.checker import check
    from jheft.amplify.isl.java_class import java_source

    return java_source(check(source.path, source.text), source.name, source.class_name)


def _own_files() -> list[bytes]:
    """Another version of this compiler may make another class of the same text."""
    here = Path(__file__).parent
    return [path.read_bytes() for pattern in ("*.py", "*.lark", "java/*") for path in sorted(here.glob(pattern))]


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()
