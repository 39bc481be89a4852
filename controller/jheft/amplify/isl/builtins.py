"""The signatures of the built-in functions and of a history's methods."""

from typing import NamedTuple

from jheft.amplify.isl.model import NUMBERS, Type


class Signature(NamedTuple):
    result: Type
    parameters: tuple[Type, ...] = ()


_MEASURE = Signature(Type.LONG, (Type.OBJECT,))

# The agent works these out as a scan reaches the object.
CONTAINER_FUNCTIONS = {
    "isContainer": Signature(Type.BOOLEAN, (Type.OBJECT,)),
    **dict.fromkeys(("capacity", "size", "retrieved", "spareBytes"), _MEASURE),
}
FUNCTIONS = {
    "amplify": Signature(Type.VOID, (Type.OBJECT, Type.LONG)),
    "deamplify": Signature(Type.VOID, (Type.OBJECT,)),
    "getHistory": Signature(Type.HISTORY, (Type.OBJECT,)),
    **dict.fromkeys(("penalty", "sizeOf", "age", "reads", "writes"), _MEASURE),
    **CONTAINER_FUNCTIONS,
}
NUMERIC_METHODS = ("min", "max", "sum")


def history_methods(element: Type) -> dict[str, Signature]:
    methods = {
        "update": Signature(Type.VOID, (element,)),
        "clear": Signature(Type.VOID),
        "isFull": Signature(Type.BOOLEAN),
        "contains": Signature(Type.BOOLEAN, (element,)),
        "count": Signature(Type.INT, (element,)),
        "size": Signature(Type.INT),
        "allEqual": Signature(Type.BOOLEAN),
        "last": Signature(element),
    }
    if element in NUMBERS:
        total = Type.DOUBLE if element == Type.DOUBLE else Type.LONG
        methods |= {"min": Signature(element), "max": Signature(element), "sum": Signature(total)}
    return methods
