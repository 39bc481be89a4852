"""Checked statements and expressions as Java. Of the user's text only strings get here, and they are escaped."""

import struct
from collections.abc import Iterable, Iterator

from jheft.amplify.isl.builtins import CONTAINER_FUNCTIONS
from jheft.amplify.isl.model import (
    HISTORY,
    Assignment,
    Branch,
    Call,
    Expression,
    Given,
    InstanceField,
    Literal,
    Local,
    Operation,
    Return,
    Statement,
    Type,
)

_DIVISIONS = {"/": "Quotient", "%": "Remainder"}


def string(text: str) -> str:
    """javac resolves \\u escapes before it looks for the closing quote, so anything that could matter is octal."""
    units = (unit for (unit,) in struct.iter_unpack(">H", text.encode("utf-16-be", "surrogatepass")))
    return '"' + "".join(map(_character, units)) + '"'


def load(type: Type, address: str) -> str:
    return f"(Memory.getByte({address}) != 0)" if type == Type.BOOLEAN else f"Memory.get{type.title()}({address})"


def store(type: Type, address: str, value: str) -> str:
    if type == Type.BOOLEAN:
        return f"Memory.putByte({address}, (byte) ({value} ? 1 : 0));"
    return f"Memory.put{type.title()}({address}, {value});"


def lines(statements: Iterable[Statement]) -> Iterator[str]:
    for statement in statements:
        match statement:
            case Assignment(InstanceField(type, offset), value):
                yield store(type, f"state + {offset}", expression(value))
            case Assignment(target, value):
                yield f"{expression(target)} = {expression(value)};"
            case Branch(condition, then, otherwise):
                yield f"if ({expression(condition)}) {{"
                yield from (f"    {line}" for line in lines(then))
                if otherwise:
                    yield "} else {"
                    yield from (f"    {line}" for line in lines(otherwise))
                yield "}"
            case Return():
                yield "if (true) return;"  # javac refuses whatever follows a plain return
            case Call():
                yield f"{expression(statement)};"


def expression(node: Expression) -> str:
    """Always one operand, whatever it is put into."""
    match node:
        case Literal(Type.STRING, text):
            return string(text)
        case Literal(type, text):
            return f"({text}{'L' if type == Type.LONG else ''})"
        case Given(name=name):
            return name
        case Local(number=number):
            return f"local{number}"
        case InstanceField(type, offset):
            return load(type, f"state + {offset}")
        case Operation():
            return _operation(node)
        case Call(name=name, arguments=arguments):
            if arguments[0] == HISTORY:
                name += "History"
            return f"{name}({'' if name in CONTAINER_FUNCTIONS else ', '.join(map(expression, arguments))})"


def _operation(node: Operation) -> str:
    first, *others = map(expression, node.operands)
    if not others:
        return f"(({node.type}) {first})" if node.operator == "cast" else f"({node.operator}{first})"
    if node.operator == "?:":
        return f"({first} ? {others[0]} : {others[1]})"
    if node.operands[0].type == Type.STRING:
        return f"({'!' if node.operator == '!=' else ''}java.util.Objects.equals({first}, {others[0]}))"
    if node.operator in _DIVISIONS and node.type != Type.DOUBLE:
        return f"{node.type}{_DIVISIONS[node.operator]}({first}, {others[0]})"
    return f"({first} {node.operator} {others[0]})"


def _character(unit: int) -> str:
    if unit > 0xFF:
        return f"\\u{unit:04x}"
    char = chr(unit)
    return char if char.isascii() and (char.isalnum() or char in ".,*$_-") else f"\\{unit:03o}"
