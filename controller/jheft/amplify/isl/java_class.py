"""A checked program as the source of one subclass of Amplifier, through the templates in java/."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from jheft.amplify.isl import java_code, layout
from jheft.amplify.isl.model import BYTES, EVENTS, HISTORY, Assignment, Handler, Program, Tracked, Type, walk, zero
from jheft.amplify.isl.needs import needs_of

_CALLBACKS = {
    "onAllocation": ("on_alloc",),
    "onRead": ("on_read", "on_rw"),
    "onWrite": ("on_write", "on_rw"),
    "onCall": ("on_call",),
    "onReached": ("on_reached",),
    "onReachedOnce": ("on_reachedOnce",),
}


class _Method(NamedTuple):
    """Each handler has one to itself, so that `return` in on_rw does not skip on_read."""

    event: str
    parameters: str
    arguments: str
    lines: list[str]


def java_source(program: Program, name: str, binary_name: str) -> str:
    tracked = program.tracked
    package, _, class_name = binary_name.rpartition(".")
    handlers = [_method(handler, tracked) for handler in program.handlers]
    fields = tracked.fields.values()
    template = _templates().get_template("amplifier.java.jinja")
    return template.render(
        package=package,
        class_name=class_name,
        name=name,
        needs=[need.name for need in needs_of(program)],
        state_bytes=layout.state_bytes(tracked),
        shared_bytes=layout.shared_bytes(tracked),
        partition=tracked.partition.kind.upper() if tracked.partition else "ALL",
        history=tracked.partition.history if tracked.partition else None,
        contexts=[*((False, each) for each in tracked.includes), *((True, each) for each in tracked.excludes)],
        initialisers=java_code.lines(
            Assignment(each, each.initial) for each in fields if each.initial != zero(each.type)
        ),
        handlers=handlers,
        callbacks={
            method: [each for each in handlers if each.event in events] for method, events in _CALLBACKS.items()
        },
    )


def _method(handler: Handler, tracked: Tracked) -> _Method:
    given = EVENTS[handler.event]
    parameters = (f"{'int' if each.type in (Type.FIELD, Type.METHOD) else 'long'} {each.name}" for each in given)
    lines = ["long state = state(o);"]
    if HISTORY in walk(handler.body):
        place = "shared(o)" if layout.shared_bytes(tracked) else f"state + {layout.field_bytes(tracked)}"
        lines.append(f"long {HISTORY.name} = {place};")
    for local in handler.locals:
        lines.append(f"{local.type} {java_code.expression(local)} = {java_code.expression(zero(local.type))};")
    lines += java_code.lines(handler.body)
    return _Method(handler.event, ", ".join(parameters), ", ".join(each.name for each in given), lines)


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("java"))
    templates = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    templates.filters["string_literal"] = java_code.string
    templates.globals.update(
        bytes=BYTES,
        load=java_code.load,
        store=java_code.store,
        packed_bytes=layout.packed_bytes,
        counter_bytes=layout.counter_bytes,
    )
    return templates
