"""Checks the statements of one handler."""

from jheft.amplify.isl import operators
from jheft.amplify.isl.expressions import checked, checked_as
from jheft.amplify.isl.model import (
    PRIMITIVES,
    Assignment,
    Branch,
    Call,
    Expression,
    InstanceField,
    Literal,
    Local,
    Return,
    Statement,
    Type,
    zero,
)
from jheft.amplify.isl.scope import Scope
from jheft.amplify.isl.syntax import Node

_HANDLES = (Type.OBJECT, Type.FIELD, Type.METHOD, Type.HISTORY)
_TYPES = {**PRIMITIVES, **{str(type): type for type in (Type.STRING, *_HANDLES)}}
_ONE = Literal(Type.INT, "1")


def type_named(written: Node, scope: Scope) -> Type:
    if scope.history is None:
        return _TYPES[written.keyword("type", _TYPES)]
    if written.text == scope.history.name:
        return Type.HISTORY
    return _TYPES.get(written.keyword("type", [*_TYPES, scope.history.name]), Type.HISTORY)


class Body:
    """Blocks are flattened and locals gathered: with no loops, a declaration runs at most once."""

    def __init__(self, block: Node, scope: Scope) -> None:
        self.locals: list[Local] = []
        self.statements = self._checked(block, scope)

    def _checked(self, node: Node, scope: Scope) -> tuple[Statement, ...]:
        match node.kind, node.children:
            case "block", inner:
                nested = scope.nested()
                return tuple(statement for child in inner for statement in self._checked(child, nested))
            case "branch", (condition, then, *rest):
                test = checked_as(Type.BOOLEAN, condition, scope)
                taken = self._checked(then, scope.nested())
                return (Branch(test, taken, self._checked(rest[0], scope.nested()) if rest else ()),)
            case "leave", _:
                return (Return(),)
            case "local", (type, name, *initialiser):
                return self._declaration(type, name, initialiser[0] if initialiser else None, scope)
            case "assignment", (target, Node(text="="), value):
                variable = _variable(target, scope)
                return (Assignment(variable, checked_as(variable.type, value, scope)),)
            case "assignment", (target, sign, value):
                return (_update(_variable(target, scope), sign, sign.text[:-1], checked(value, scope)),)
            case ("step_after", (target, sign)) | ("step_before", (sign, target)):
                return (_update(_variable(target, scope), sign, sign.text[0], _ONE),)
        action = checked(node.children[0], scope)
        if not isinstance(action, Call) or action.type != Type.VOID:
            raise node.error("this value is not used (assign it, or test it with if)")
        return (action,)

    def _declaration(self, written: Node, name: Node, initialiser: Node | None, scope: Scope) -> tuple[Statement, ...]:
        if initialiser and scope.history is None and initialiser.kind == "call":
            checked(initialiser, scope)  # a missing partition, if that is the fault, also makes the type unknown
        type = type_named(written, scope)
        if type in _HANDLES:
            if initialiser is None:
                raise name.error(f"a local of type {written.text} is set once (give it its value here)")
            scope.declare(name, checked_as(type, initialiser, scope))
            return ()
        value = checked_as(type, initialiser, scope) if initialiser else zero(type)
        local = Local(type, len(self.locals))
        self.locals.append(local)
        scope.declare(name, local)
        return (Assignment(local, value),)


def _variable(node: Node, scope: Scope) -> Local | InstanceField:
    target = checked(node, scope)
    if not isinstance(target, Local | InstanceField):
        raise node.error("this cannot be assigned (assign to an instance field, or to a local that holds a value)")
    return target


def _update(target: Local | InstanceField, sign: Node, operator: str, operand: Expression) -> Assignment:
    """As in Java, a compound assignment narrows its result."""
    return Assignment(target, operators.cast(sign, target.type, operators.binary(sign, operator, target, operand)))
