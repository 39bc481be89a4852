"""The baseline: a TOML file of the findings that a team has accepted."""

import json
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from jheft.errors import JheftError
from jheft.record.encoding import spell_out_surrogates
from jheft.record.model import Finding
from jheft.textfile import quote, read_text, suggest
from jheft.tomlfile.document import Document, Format

MAX_MEGABYTES = 4
MAX_ENTRIES = 5000

_HEADER = "# Findings that jheft's gates accept. Say why in each reason.\nversion = 1\n"
_REQUIRED = ("kind", "holder", "class")
_KEYS = (*_REQUIRED, "reason")
_SHAPE = 'start each entry with [[accept]], then write lines like kind = "leak"'
_FORMAT = Format(
    name="baseline",
    version=1,
    shape=_SHAPE,
    when_too_long=f"a baseline may have at most {MAX_ENTRIES:,}; leave out whole packages with --exclude",
    syntax_errors={
        "Cannot overwrite": "this key is given twice (start each entry with a line that says [[accept]])",
        "Cannot declare": "this table is given twice (write [[accept]], with two brackets)",
        "Invalid value": 'a value is missing or not in straight quotes (write it like kind = "leak")',
        "Unescaped '\\'": "a string has a backslash (remove it: dots and $ need no escape)",
    },
)


class Cause(NamedTuple):
    """What stays the same about a finding from run to run, and while lines of code move."""

    kind: str
    holder: str
    object_class: str


@dataclass(frozen=True)
class Entry:
    cause: Cause
    reason: str = ""
    place: str = ""


@dataclass(frozen=True)
class Baseline:
    path: str
    entries: tuple[Entry, ...] = ()
    text: str = ""


def cause_of(finding: Finding) -> Cause:
    return _cause(*map(spell_out_surrogates, (finding.kind, finding.holder, finding.object_class)))


def load_baseline(path: str) -> Baseline:
    return parse_baseline(read_text(path, "baseline", MAX_MEGABYTES), path)


def parse_baseline(text: str, path: str) -> Baseline:
    return Baseline(path, tuple(_entries(Document(text, path, _FORMAT))), text)


def extended(baseline: Baseline, entries: Iterable[Entry]) -> Baseline:
    """New entries go at the end, so that people's comments and order are kept."""
    known = {entry.cause for entry in baseline.entries}
    new: dict[Cause, Entry] = {}
    for entry in entries:
        if entry.cause not in known:
            new.setdefault(entry.cause, entry)
    if len(baseline.entries) + len(new) > MAX_ENTRIES:
        raise JheftError(f"{baseline.path}: there are too many findings ({_FORMAT.when_too_long})")
    added = [new[cause] for cause in sorted(new)]
    text = _appended(baseline.text if baseline.text.strip() else _HEADER, added)
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:  # its entries are in a form that [[accept]] cannot continue
        text = _appended(_HEADER, [*baseline.entries, *added])
    return parse_baseline(text, baseline.path)


def entry_lines(cause: Cause) -> list[str]:
    return ["[[accept]]", *(f"{key} = {_string(value)}" for key, value in zip(_REQUIRED, cause, strict=True))]


def _appended(text: str, entries: list[Entry]) -> str:
    blocks = ["\n".join([*entry_lines(entry.cause), f"reason = {_string(entry.reason)}"]) for entry in entries]
    return "\n\n".join([text.rstrip("\n"), *blocks]) + "\n"


def _string(text: str) -> str:
    """JSON's escapes are TOML's, but for DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _cause(kind: str, holder: str, object_class: str) -> Cause:
    """People copy the holder from a path, where a static field says "static"."""
    return Cause(kind.strip().lower(), holder.strip().removeprefix("static "), object_class.strip())


def _entries(document: Document) -> Iterator[Entry]:
    count = 0
    for key, value in document.table.items():
        if key.lower() == "version":
            continue
        if key.lower() != "accept":
            raise document.at(key).error(f"unknown key {quote(key)} ({suggest(key, ('version', 'accept'), _SHAPE)})")
        for index, table in enumerate(value if isinstance(value, list) else [value]):
            keys = (key, index) if isinstance(value, list) else (key,)
            count += 1
            if count > MAX_ENTRIES:
                raise document.at(*keys).error(f"there are too many entries ({_FORMAT.when_too_long})")
            yield _entry(table, document, keys)


def _entry(table: object, document: Document, keys: tuple[str | int, ...]) -> Entry:
    place = document.at(*keys)
    if not isinstance(table, dict):
        raise place.error(f"this is not an entry ({_SHAPE})")
    values: dict[str, str] = {}
    for key, value in table.items():
        at = document.at(*keys, key)
        if key.lower() not in _KEYS:
            remedy = "move it to the top of the file" if key.lower() == "version" else suggest(key, _KEYS)
            raise at.error(f"unknown key {quote(key)} ({remedy})")
        if key.lower() in values:
            raise at.error(f"{quote(key)} is given twice (start each entry with a line that says [[accept]])")
        if not isinstance(value, str):
            raise at.error(f"{key} is not a string (write one value in quotes, and an entry for each finding)")
        values[key.lower()] = value
    for key in _REQUIRED:
        if not values.get(key, "").strip():
            raise place.error(f"this entry has no {key} (copy it from the finding, or use --write-baseline)")
    return Entry(_cause(*(values[key] for key in _REQUIRED)), values.get("reason", ""), f"{place.path}:{place.line}")
