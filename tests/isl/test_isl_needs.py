import itertools
import random
from pathlib import Path

import pytest

from jheft.amplify.isl.checker import check
from jheft.amplify.isl.compiler import SHIPPED
from jheft.amplify.isl.needs import Needs, needs_of

ROOT = Path(__file__).parents[2]
NOTHING, BIRTH, EVERY = Needs(0), Needs.BIRTH, Needs.BIRTH | Needs.EVERY_ACCESS
CALLS = Needs.BIRTH | Needs.CALLS


def program(context="", kind="all", **handlers):
    parameters = {"on_rw": "Object o, Field f, Word w1, Word w2"}
    return f"""
        Context C {{ {context} }}
        History H {{ type = int; size = 2; }}
        Partition P {{ kind = {kind}; history = H; }}
        TObject T {{
            include = C; partition = P;
            instance long n = 1; instance boolean used = true; instance boolean other; instance double d = -1;
        }}
    """ + "".join(
        f"Event {event}({parameters.get(event, 'Object o')}) {{ {body} }}" for event, body in handlers.items()
    )


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({}, NOTHING),
        ({"on_rw": "o.used = true; deamplify(o);"}, NOTHING),
        ({"on_rw": "o.n = 1L; o.d = -1.0; o.other = false;"}, NOTHING),
        ({"on_read": "o.used = true;", "on_write": "o.used = true;"}, NOTHING),
        ({"on_rw": "if (o.other) return; boolean big = o.n > 2; if (big) o.used = true; else deamplify(o);"}, NOTHING),
        ({"on_rw": "o.other = true;"}, BIRTH),
        ({"on_rw": "o.n = 2 * 3;"}, BIRTH),
        ({"on_read": "o.used = false;", "on_write": "o.other = true;"}, BIRTH),
        ({"on_read": "o.used = true;", "on_write": "o.used = false;"}, EVERY),
        ({"on_rw": "o.n++;"}, EVERY),
        ({"on_rw": "o.used = o.other;"}, EVERY),
        ({"on_rw": "if (o.other) deamplify(o); o.other = true;"}, EVERY),
        ({"on_read": "if (o.other) deamplify(o);", "on_write": "o.other = true;"}, EVERY),
        ({"on_rw": "boolean before = o.other; o.other = true; if (before) deamplify(o);"}, EVERY),
        ({"on_rw": "if (w1 != w2) o.used = true;"}, EVERY),
        ({"on_rw": 'if (f.name == "A.b") return; o.used = true;'}, EVERY),
        ({"on_rw": "if (age(o) > 1) o.used = true;"}, EVERY),
        ({"on_rw": "amplify(o);"}, EVERY),
        ({"on_rw": "getHistory(o).update(1);"}, EVERY),
        ({"on_reachedOnce": "if (o.used) { } else amplify(o, writes(o));"}, EVERY),
        ({"on_reachedOnce": "o.n = reads(o);"}, EVERY),
        ({"context": "elements = true;"}, EVERY | Needs.ELEMENTS),
        ({"context": 'elements = false; sequence = " *, ** ";'}, NOTHING),
        ({"context": 'sequence = "*,A.b";'}, BIRTH),
        ({"kind": "type"}, NOTHING),
        ({"kind": "context"}, BIRTH),
        ({"on_alloc": "o.used = false;", "on_rw": "o.used = true;"}, BIRTH),
        ({"on_call": "o.n++;", "on_rw": "o.used = true; deamplify(o);"}, CALLS),
        ({"on_call": "o.used = false;", "on_rw": "o.used = true;"}, CALLS | EVERY),
        ({"on_call": "if (o.used) o.n++;", "on_rw": "o.used = true;"}, CALLS | EVERY),
        ({"on_call": "o.other = true;", "on_rw": "if (o.other) o.used = true;"}, CALLS | EVERY),
        ({"on_call": "amplify(o);", "on_rw": "deamplify(o);"}, CALLS | EVERY),
        ({"on_reached": "o.n++;"}, Needs.EACH_REFERENCE),
        ({"on_reachedOnce": "o.n = retrieved(o);"}, Needs.RETRIEVALS),
    ],
    ids=str,
)
def test_needs(parts, expected):
    assert needs_of(check("a.isl", program(**parts))) == expected


@pytest.mark.parametrize(("use", "expected"), [("", NOTHING), ("exclude = Late;", BIRTH)])
def test_a_context_counts_once_it_is_used(use, expected):
    text = f'Context C {{ }} Context Late {{ sequence = "*,A.b"; }} TObject T {{ include = C; {use} }}'
    assert needs_of(check("a.isl", text)) == expected


def test_the_shipped_programs_need_only_marks():
    needs = [needs_of(check(name, (ROOT / f"policies/{name}.isl").read_text())) for name in SHIPPED]
    assert needs == [NOTHING, NOTHING, Needs.RETRIEVALS]


def test_handlers_called_idempotent_give_one_result_however_they_are_run(drive):
    rng = random.Random(5)
    actions = ["o.used = true;", "o.used = false;", "o.other = true;", "o.used = !o.used;", "deamplify(o);", "return;"]
    guards = ["", "", "if (o.used)", "if (!o.other)", "if (o.d > 0)", "if (penalty(o) > 0)"]
    orders = ["read write", "write read", "read read write", "write read write read"]
    cases = list(itertools.product(range(8), orders))
    commands = []
    for start, order in cases:
        events = [f"{event} a 0 0 0" for event in order.split()]
        commands += ["new a", f"fact age {start}", "reached a", *events, "scan a", "out a"]
    around = {
        "on_reached": "o.used = (age(o) & 1) > 0; o.other = (age(o) & 2) > 0; o.d = age(o) & 4; amplify(o, 4);",
        "on_reachedOnce": "o.n = penalty(o) + (o.used ? 1 : 0) + (o.other ? 2 : 0);",
    }
    scripts = {}
    while len(scripts) < 40:
        bodies = {
            event: " ".join(f"{rng.choice(guards)} {rng.choice(actions)}" for _ in range(rng.randrange(1, 3)))
            for event in ("on_read", "on_write", "on_rw")
        }
        text = program(**bodies, **around)
        if Needs.EVERY_ACCESS not in needs_of(check("a.isl", text)):
            scripts[f"p{len(scripts)}"] = (text, commands)
    for name, answers in drive(scripts).items():
        results = {(start, answer) for (start, _), answer in zip(cases, answers, strict=True)}
        assert len(results) == 8, scripts[name][0]
