"""Checks Context, History, Partition and TObject, and joins them into what is tracked."""

from collections.abc import Mapping, Sequence

from jheft.amplify.isl import patterns
from jheft.amplify.isl.expressions import checked_as
from jheft.amplify.isl.layout import state_bytes
from jheft.amplify.isl.model import BYTES, PRIMITIVES, Context, History, InstanceField, Partition, Tracked, zero
from jheft.amplify.isl.scope import Scope
from jheft.amplify.isl.settings import Settings, declared
from jheft.amplify.isl.syntax import Node
from jheft.textfile import quote

MAX_HISTORY = 10_000
MAX_STATE_BYTES = 4096
MAX_CONTEXTS = 32

_KEYS = {
    "Context": ("type", "sequence", "methods", "elements"),
    "TObject": ("include", "exclude", "partition"),
    "History": ("type", "size"),
    "Partition": ("kind", "history"),
}


def tracked_by(program: Node) -> Tracked:
    found = _by_kind_and_name([node for node in program.children if node.kind == "declaration"])
    contexts = {name: _context(settings) for name, settings in found["Context"].items()}
    histories = {name: _history(settings) for name, settings in found["History"].items()}
    partitions = {name: _partition(settings, histories) for name, settings in found["Partition"].items()}
    if not found["TObject"]:
        raise program.error("there is no TObject (say what to track: TObject Name { include = SomeContext; })")
    settings, *others = found["TObject"].values()
    if others:
        raise others[0].name.error("a program has one TObject (move this one to a file of its own)")
    if not settings.all("include"):
        raise settings.missing("include", next(iter(contexts), "SomeContext"))
    if surplus := [*settings.all("include"), *settings.all("exclude")][MAX_CONTEXTS:]:
        raise surplus[0].error(f"a TObject may name {MAX_CONTEXTS} contexts (give one context several patterns)")
    partition = settings.optional("partition")
    tracked = Tracked(
        tuple(declared(name, "Context", contexts) for name in settings.all("include")),
        tuple(_excluded(name, contexts) for name in settings.all("exclude")),
        declared(partition, "Partition", partitions) if partition else None,
        _fields(settings.fields),
    )
    if (size := state_bytes(tracked)) > MAX_STATE_BYTES:
        raise settings.name.error(
            f"this keeps {size} bytes for each object, and the limit is {MAX_STATE_BYTES} "
            "(shorten the history, or share it with a partition by type or context)"
        )
    return tracked


def _by_kind_and_name(declarations: Sequence[Node]) -> dict[str, dict[str, Settings]]:
    found: dict[str, dict[str, Settings]] = {kind: {} for kind in _KEYS}
    for declaration in declarations:
        written, name = declaration.children[:2]
        kind = written.keyword("declaration", [*_KEYS, "Event"])
        if kind == "Event":
            raise name.error(f"an event needs its parameters (write: Event {name.text}(Object o) {{ ... }})")
        if earlier := found[kind].get(name.text):
            raise name.error(f"{kind} {quote(name.text)} is already declared on line {earlier.name.line} (rename one)")
        settings = found[kind][name.text] = Settings(declaration, _KEYS[kind])
        if settings.fields and kind != "TObject":
            raise settings.fields[0].error(f"a {kind} has only settings (write: key = value;)")
    return found


def _context(settings: Settings) -> Context:
    default, elements = Context(), settings.optional("elements")
    return Context(
        patterns.normalised("type", settings.all("type")) or default.types,
        patterns.normalised("sequence", settings.all("sequence")) or default.sequence,
        patterns.normalised("methods", settings.all("methods")) or default.methods,
        elements is not None and elements.keyword("truth value", ("true", "false")) == "true",
    )


def _excluded(name: Node, contexts: Mapping[str, Context]) -> Context:
    context = declared(name, "Context", contexts)
    if context != Context(context.types, context.sequence):
        raise name.error("only type and sequence can exclude objects (set methods and elements in an included Context)")
    if context.sequence == "*" and patterns.covers_every_class(context.types):
        raise name.error(
            f"{quote(name.text)} excludes every object, since its type matches java.lang.Object, which all extend "
            '(name narrower packages, like "java.util.*")'
        )
    return context


def _history(settings: Settings) -> History:
    element = PRIMITIVES[settings.required("type", '"boolean"').keyword("type", PRIMITIVES)]
    size = settings.required("size", "10")
    digits = size.text.replace("_", "")
    if not (digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= MAX_HISTORY):
        raise size.error(f"{quote(size.text)} is no size for a history (write a whole number from 1 to {MAX_HISTORY})")
    return History(settings.name.text, element, int(digits))


def _partition(settings: Settings, histories: Mapping[str, History]) -> Partition:
    kind = settings.required("kind", "all").keyword("partition kind", ("all", "type", "context"))
    history = settings.required("history", next(iter(histories), "SomeHistory"))
    return Partition(kind, declared(history, "History", histories))


def _fields(lines: Sequence[Node]) -> dict[str, InstanceField]:
    fields: dict[str, InstanceField] = {}
    offset = 0
    for line in lines:
        words, *initialiser = line.children
        if len(words.children) != 3 or words.children[2].kind != "NAME":
            raise line.error("this is neither a setting nor a field (write a field like: instance int uses = 0;)")
        modifier, written_type, name = words.children
        modifier.keyword("modifier", ["instance"])
        type = PRIMITIVES[written_type.keyword("type", PRIMITIVES)]
        if name.text in fields:
            raise name.error(f"there is already a field {quote(name.text)} (rename one)")
        initial = checked_as(type, initialiser[0], Scope()) if initialiser else zero(type)
        fields[name.text] = InstanceField(type, offset, initial)
        offset += BYTES[type]
    return fields
