"""What a program needs of the agent. Asking for less is what makes an amplifier cheap."""

from collections.abc import Sequence
from enum import Flag, auto

from jheft.amplify.isl.model import (
    OBJECT,
    Assignment,
    Call,
    Expression,
    Given,
    InstanceField,
    Program,
    Statement,
    is_constant,
    walk,
)

_ACCESS_EVENTS = ("on_read", "on_write", "on_rw")
_Parts = Sequence[Statement | Expression]


class Needs(Flag):
    """Named as the constants in Amplifier.java, which says what each means."""

    BIRTH = auto()
    EVERY_ACCESS = auto()
    ELEMENTS = auto()
    CALLS = auto()
    RETRIEVALS = auto()
    EACH_REFERENCE = auto()


_BY_EVENT = {"on_alloc": Needs.BIRTH, "on_call": Needs.BIRTH | Needs.CALLS, "on_reached": Needs.EACH_REFERENCE}
_BY_FUNCTION = {"reads": Needs.EVERY_ACCESS, "writes": Needs.EVERY_ACCESS, "retrieved": Needs.RETRIEVALS}


def needs_of(program: Program) -> Needs:
    tracked, needs = program.tracked, Needs(0)
    for handler in program.handlers:
        needs |= _BY_EVENT.get(handler.event, Needs(0))
        for name in _called(list(walk(handler.body))):
            needs |= _BY_FUNCTION.get(name, Needs(0))
    if any(context.elements for context in tracked.includes):
        needs |= Needs.ELEMENTS | Needs.EVERY_ACCESS
    accesses = _parts_of(program, _ACCESS_EVENTS)
    if not _is_idempotent(accesses) or _interferes(_parts_of(program, ["on_call"]), accesses):
        needs |= Needs.EVERY_ACCESS
    if (
        Needs.EVERY_ACCESS in needs
        or any(context.sequence != "*" for context in (*tracked.includes, *tracked.excludes))
        or (tracked.partition is not None and tracked.partition.kind == "context")
        or any(value != field.initial for field, value in _stores(accesses))
    ):
        needs |= Needs.BIRTH
    return needs


def _is_idempotent(accesses: _Parts) -> bool:
    """Whether one run of each handler, in any order, does what any number of runs do.

    It does if each field can get only one constant, and no condition can see that or tell one access from another.
    """
    stores = _stores(accesses)
    assigned = {field for field, _ in stores}
    return (
        all(is_constant(value) for _, value in stores)
        and len(stores) == len(assigned)
        and not assigned & _loaded(accesses)
        and _called(accesses) <= {"deamplify"}
        and all(part == OBJECT for part in accesses if isinstance(part, Given))
    )


def _interferes(calls: _Parts, accesses: _Parts) -> bool:
    """Putting accesses off until the scan moves them past the calls in between. on_alloc precedes them all anyway."""
    by_calls, by_accesses = ({field for field, _ in _stores(parts)} for parts in (calls, accesses))
    return bool(
        by_calls & (by_accesses | _loaded(accesses))
        or by_accesses & _loaded(calls)
        or ("deamplify" in _called(accesses) and _called(calls) & {"amplify", "penalty"})
    )


def _parts_of(program: Program, events: Sequence[str]) -> _Parts:
    return [part for handler in program.handlers if handler.event in events for part in walk(handler.body)]


def _stores(parts: _Parts) -> set[tuple[InstanceField, Expression]]:
    assignments = (part for part in parts if isinstance(part, Assignment))
    return {(each.target, each.value) for each in assignments if isinstance(each.target, InstanceField)}


def _loaded(parts: _Parts) -> set[InstanceField]:
    return {part for part in parts if isinstance(part, InstanceField)}


def _called(parts: _Parts) -> set[str]:
    return {part.name for part in parts if isinstance(part, Call)}
