"""Java's typing of operators, casts and assignments."""

from jheft.amplify.isl.model import NUMBERS, Call, Expression, Literal, Operation, Type
from jheft.amplify.isl.syntax import Node
from jheft.textfile import quote

_WHOLE = (Type.INT, Type.LONG)
_TRUTH = (Type.BOOLEAN,)
_SHIFTS = ("<<", ">>", ">>>")
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_UNARY = {"+": NUMBERS, "-": NUMBERS, "~": _WHOLE, "!": _TRUTH}
# Both operands must be from the same one of these groups.
_BINARY: dict[str, tuple[tuple[Type, ...], ...]] = {
    **dict.fromkeys(("+", "-", "*", "/", "%", "<", "<=", ">", ">="), (NUMBERS,)),
    **dict.fromkeys(_SHIFTS, (_WHOLE,)),
    **dict.fromkeys(("&", "|", "^"), (_WHOLE, _TRUTH)),
    **dict.fromkeys(("&&", "||"), (_TRUTH,)),
    **dict.fromkeys(("==", "!=", "?:"), (NUMBERS, _TRUTH, (Type.STRING,))),
}
_GROUP_NAMES: dict[tuple[Type, ...], str] = {
    NUMBERS: "numbers",
    _WHOLE: "whole numbers",
    _TRUTH: "booleans",
    (Type.STRING,): "names",
}


def unary(sign: Node, operand: Expression) -> Expression:
    if operand.type not in _UNARY[sign.text]:
        raise sign.error(f"{sign.text} does not apply to {operand.type} (use it on {_GROUP_NAMES[_UNARY[sign.text]]})")
    return Operation(operand.type, sign.text, (operand,))


def binary(place: Node, operator: str, left: Expression, right: Expression) -> Expression:
    common = _common_type(place, operator, left, right)
    if common == Type.STRING:
        _check_names(place, left, right)
    type = Type.BOOLEAN if operator in _COMPARISONS else left.type if operator in _SHIFTS else common
    return Operation(type, operator, (left, right))


def choice(place: Node, condition: Expression, then: Expression, otherwise: Expression) -> Expression:
    return Operation(_common_type(place, "?:", then, otherwise), "?:", (condition, then, otherwise))


def cast(place: Node, type: Type, value: Expression) -> Expression:
    if value.type == type:
        return value
    if value.type not in NUMBERS or type not in NUMBERS:
        raise place.error(f"{value.type} cannot be cast to {type} ({_remedy(type, value.type)})")
    return Operation(type, "cast", (value,))


def widened(place: Node, type: Type, value: Expression) -> Expression:
    """The value where `type` is wanted, as in an assignment."""
    if value.type == type:
        return value
    if not (value.type in NUMBERS and type in NUMBERS[NUMBERS.index(value.type) :]):
        raise place.error(f"expected {type}, but this is {value.type} ({_remedy(type, value.type)})")
    if isinstance(value, Literal):
        return Literal(type, repr(float(value.text)) if type == Type.DOUBLE else value.text)
    return Operation(type, "cast", (value,))


def _common_type(place: Node, operator: str, left: Expression, right: Expression) -> Type:
    for group in _BINARY[operator]:
        if left.type in group and right.type in group:
            return max(left.type, right.type, key=group.index)
    wanted = " or ".join(f"two {_GROUP_NAMES[group]}" for group in _BINARY[operator])
    raise place.error(f"{operator} does not apply to {left.type} and {right.type} (give it {wanted})")


def _check_names(place: Node, left: Expression, right: Expression) -> None:
    for name, other in ((left, right), (right, left)):
        if isinstance(name, Call) and isinstance(other, Literal) and "." not in other.text and other.text != "[]":
            whole = quote(f"com.shop.Order.{other.text}")
            raise place.error(f"no name equals {quote(other.text)} (write it with its class, like {whole})")


def _remedy(wanted: Type, found: Type) -> str:
    if found in NUMBERS and wanted in NUMBERS:
        return f"cast it with ({wanted})"
    if found in NUMBERS and wanted == Type.BOOLEAN:
        return "compare it, as in x != 0"
    if found == Type.BOOLEAN and wanted in NUMBERS:
        return "choose a number, as in x ? 1 : 0"
    others = {Type.OBJECT: "use the event's first parameter", Type.HISTORY: "use getHistory(o)"}
    return others.get(wanted, f"write a value of type {wanted}")
