"""Checks expressions."""

from collections.abc import Sequence

from jheft.amplify.isl import literals, operators
from jheft.amplify.isl.builtins import CONTAINER_FUNCTIONS, FUNCTIONS, NUMERIC_METHODS, Signature, history_methods
from jheft.amplify.isl.model import HISTORY, OBJECT, PRIMITIVES, Call, Expression, Literal, Type
from jheft.amplify.isl.scope import Scope
from jheft.amplify.isl.syntax import Node
from jheft.textfile import quote


def checked_as(type: Type, node: Node, scope: Scope) -> Expression:
    return operators.widened(node, type, checked(node, scope))


def checked(node: Node, scope: Scope) -> Expression:
    if not scope.event and node.kind in ("NAME", "call", "member", "method"):
        raise node.error("a field starts as a constant (write a number, true or false; compute the rest in on_alloc)")
    match node.kind, node.children:
        case "NAME", _:
            return scope.meaning_of(node)
        case "NUMBER", _:
            return literals.number(node)
        case "STRING", _:
            return Literal(Type.STRING, literals.text(node))
        case "TRUE" | "FALSE", _:
            return Literal(Type.BOOLEAN, node.kind.lower())
        case "unary", (Node(text="-"), Node(kind="NUMBER") as digits):
            return literals.number(digits, sign=-1)
        case "unary", (sign, operand):
            return operators.unary(sign, checked(operand, scope))
        case "binary", (left, operator, right):
            return operators.binary(operator, operator.text, checked(left, scope), checked(right, scope))
        case "choice", (condition, then, otherwise):
            test = checked_as(Type.BOOLEAN, condition, scope)
            return operators.choice(then, test, checked(then, scope), checked(otherwise, scope))
        case "cast", (type, operand):
            return operators.cast(node, PRIMITIVES[type.keyword("type", PRIMITIVES)], checked(operand, scope))
        case "member", (owner, name):
            return _member(checked(owner, scope), name, scope)
        case "method", (owner, name, *arguments):
            return _method(checked(owner, scope), name, arguments, scope)
        case _:
            return _function(node.children[0], node.children[1:], scope)


def _member(owner: Expression, name: Node, scope: Scope) -> Expression:
    if owner.type == Type.OBJECT:
        if name.text not in scope.fields:
            raise name.unknown("field", scope.fields, f"declare it in the TObject: instance int {name.text} = 0;")
        return scope.fields[name.text]
    if owner.type in (Type.FIELD, Type.METHOD):
        name.keyword(f"part of a {owner.type}", ["name"])
        return Call(Type.STRING, "nameOf", (owner,))
    remedy = f"call it: {name.text}()" if owner.type == Type.HISTORY else "remove the dot and the name"
    raise name.error(f"{owner.type} has no field {quote(name.text)} ({remedy})")


def _method(owner: Expression, written: Node, arguments: Sequence[Node], scope: Scope) -> Expression:
    if owner.type != Type.HISTORY or scope.history is None:
        remedy = "compare names with ==" if owner.type == Type.STRING else "built-ins are called like sizeOf(o)"
        raise written.error(f"{owner.type} has no methods ({remedy})")
    methods = history_methods(scope.history.element)
    if written.text.lower() in NUMERIC_METHODS and scope.history.element == Type.BOOLEAN:
        raise written.error(f"a history of booleans has no {written.text} (use count or contains)")
    name = written.keyword("method of a history", methods)
    return Call(methods[name].result, name, (HISTORY, *_arguments(written, methods[name], arguments, scope)))


def _function(written: Node, arguments: Sequence[Node], scope: Scope) -> Expression:
    name = written.keyword("function", FUNCTIONS)
    if name in CONTAINER_FUNCTIONS and scope.event != "on_reachedOnce":
        raise written.error(f"{name} is known only in on_reachedOnce (keep it in an instance field there)")
    if name == "amplify" and len(arguments) == 1:
        size = Call(Type.LONG, "sizeOf", (OBJECT,))
        return Call(Type.VOID, name, (checked_as(Type.OBJECT, arguments[0], scope), size))
    values = _arguments(written, FUNCTIONS[name], arguments, scope)
    if name != "getHistory":
        return Call(FUNCTIONS[name].result, name, values)
    if scope.history is None:
        raise written.error("the TObject has no history (give it one: partition = SomePartition;)")
    return HISTORY


def _arguments(name: Node, signature: Signature, arguments: Sequence[Node], scope: Scope) -> tuple[Expression, ...]:
    if len(arguments) != len(signature.parameters):
        usage = f"{name.text}({', '.join(signature.parameters)})"
        raise name.error(f"wrong number of arguments for {name.text} (call it as {usage})")
    return tuple(checked_as(type, node, scope) for type, node in zip(signature.parameters, arguments, strict=True))
