"""A program that has passed every check."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum


class Type(StrEnum):
    BOOLEAN = "boolean"
    INT = "int"
    LONG = "long"
    DOUBLE = "double"
    STRING = "String"
    OBJECT = "Object"
    FIELD = "Field"
    METHOD = "Method"
    HISTORY = "History"
    VOID = "no value"


NUMBERS = (Type.INT, Type.LONG, Type.DOUBLE)  # each widens to the later ones
PRIMITIVES = {"boolean": Type.BOOLEAN, "int": Type.INT, "long": Type.LONG, "double": Type.DOUBLE, "Word": Type.LONG}
BYTES = {Type.BOOLEAN: 1, Type.INT: 4, Type.LONG: 8, Type.DOUBLE: 8}


@dataclass(frozen=True)
class Literal:
    """Each value has one spelling, so literals are equal when their values are. A String's text is the user's own."""

    type: Type
    text: str


@dataclass(frozen=True)
class Given:
    """What a handler is handed, under our name for it. There is only one object and one history to speak of."""

    type: Type
    name: str


@dataclass(frozen=True)
class Local:
    type: Type
    number: int


@dataclass(frozen=True)
class InstanceField:
    type: Type
    offset: int
    initial: "Expression"


@dataclass(frozen=True)
class Operation:
    """One of Java's operators, "?:" or "cast"."""

    type: Type
    operator: str
    operands: tuple["Expression", ...]


@dataclass(frozen=True)
class Call:
    """A built-in, or a method of the history if that is its first argument. One with a value changes nothing."""

    type: Type
    name: str
    arguments: tuple["Expression", ...]


@dataclass(frozen=True)
class Assignment:
    target: Local | InstanceField
    value: "Expression"


@dataclass(frozen=True)
class Branch:
    condition: "Expression"
    then: tuple["Statement", ...]
    otherwise: tuple["Statement", ...]


@dataclass(frozen=True)
class Return:
    pass


Expression = Literal | Given | Local | InstanceField | Operation | Call
Statement = Assignment | Branch | Return | Call

OBJECT = Given(Type.OBJECT, "o")
HISTORY = Given(Type.HISTORY, "history")
_ACCESS = (OBJECT, Given(Type.FIELD, "field"), Given(Type.LONG, "before"), Given(Type.LONG, "after"))
EVENTS = {
    "on_read": _ACCESS,
    "on_write": _ACCESS,
    "on_rw": _ACCESS,
    "on_alloc": (OBJECT,),
    "on_call": (OBJECT, Given(Type.METHOD, "method"), Given(Type.LONG, "result")),
    "on_reached": (OBJECT,),
    "on_reachedOnce": (OBJECT,),
}


@dataclass(frozen=True)
class Handler:
    event: str
    locals: tuple[Local, ...]
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class Context:
    """Its patterns are as Context.java takes them."""

    types: str = "java.lang.Object"
    sequence: str = "*"
    methods: str = "*"
    elements: bool = False


@dataclass(frozen=True)
class History:
    name: str
    element: Type
    size: int


@dataclass(frozen=True)
class Partition:
    kind: str
    history: History


@dataclass(frozen=True)
class Tracked:
    """The TObject, with all that it names."""

    includes: tuple[Context, ...]
    excludes: tuple[Context, ...]
    partition: Partition | None
    fields: dict[str, InstanceField]


@dataclass(frozen=True)
class Program:
    tracked: Tracked
    handlers: tuple[Handler, ...]


def walk(parts: Iterable[Statement | Expression]) -> Iterator[Statement | Expression]:
    """Every statement, and every expression that is evaluated: not the targets of assignments."""
    for part in parts:
        yield part
        match part:
            case Operation(operands=inner) | Call(arguments=inner):
                yield from walk(inner)
            case Assignment(value=value):
                yield from walk([value])
            case Branch(condition, then, otherwise):
                yield from walk([condition, *then, *otherwise])


def is_constant(expression: Expression) -> bool:
    return all(isinstance(part, Literal | Operation) for part in walk([expression]))


def zero(type: Type) -> Literal:
    return Literal(type, {Type.BOOLEAN: "false", Type.DOUBLE: "0.0", Type.STRING: ""}.get(type, "0"))
