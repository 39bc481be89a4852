"""What compiled programs do on a JVM, event by event."""

import json
import random
from collections import deque
from pathlib import Path

from jheft.amplify.isl.parser import MAX_NESTING, MAX_TOKENS

POLICIES = Path(__file__).parents[2] / "policies"
ACCESS = "Object o, Field f, Word w1, Word w2"


def program(events, fields="", history="type = int; size = 3;", kind="all"):
    return f"""
        Context C {{ }} History H {{ {history} }} Partition P {{ kind = {kind}; history = H; }}
        TObject T {{ include = C; partition = P; instance long out; {fields} }}
        {events}
    """


def test_statements(drive):
    cases = {
        "o.out = 7 / w1 + 7 % w1 + 7 / 0 + 7 % (int) w1;": 0,
        "o.out = 1 / 0.0 > 1e308 ? 1 : 0;": 1,
        "o.out = -9223372036854775808 / -1;": -(2**63),
        "o.out = 0xffffffff + 0b11 + 3_000_000_000;": 3_000_000_002,
        "int a = 2147483647; a++; o.out = a;": -(2**31),
        "int a = 7; a *= 1.5; a -= 1; --a; a <<= 2; a /= w1 + 3; o.out = a;": 10,
        "int a; boolean b; double c; String d; o.out = b ? 1 : a + (long) c + 5;": 5,
        "o.out = 1; return; o.out = 2;": 1,
        "if (true) if (false) o.out = 1; else o.out = 2;": 2,
        "{ int a = 1; o.out += a; } { long a = 2; o.out += a; };": 3,
        "Object same = o; long word = 4; same.out = (word) + 1;": 5,
        "int class = 1; int state = 2; int größe = 3; int local0 = 4; o.out = class + state + größe + local0;": 10,
        "o.flag ^= true; o.small--; o.part /= 2; o.out = o.flag ? 0 : o.small + (long) (o.part * 100);": 1048,
    }
    fields = "instance boolean flag = true; instance int small = 1 << 10; instance double part = .5;"
    scripts = {
        str(index): (program(f"Event on_read({ACCESS}) {{ {body} }}", fields), ["new a", "read a 0 0 0", "out a"])
        for index, body in enumerate(cases)
    }
    assert {body: int(out) for body, (out,) in zip(cases, drive(scripts).values(), strict=True)} == cases


def test_each_event_reaches_its_handlers_with_its_values(drive):
    text = program(f"""
        Event on_alloc(Object it) {{ it.out = 1; }}
        Event on_write({ACCESS}) {{ o.out = w2 - w1; return; }}
        Event on_rw(Object o, Field f) {{ if (f.name != "A.skipped") o.out *= 10; }}
        Event on_read(Object o) {{ o.out += reads(o) - writes(o); }}
        Event on_call(Object o, Method m, Word r) {{ String name = m.name; if ("A.run" == name) o.out = r; }}
        Event on_reached(Object o) {{ o.out = age(o); amplify(o); amplify(o, 5); amplify(o, -9); }}
        Event on_reachedOnce(Object o) {{ o.out = penalty(o); deamplify(o); }}
    """)
    facts = ["name 1 A.b", "name 2 A.skipped", "name 3 A.run", "fact reads 9", "fact writes 2", "fact age 4"]
    steps = {"alloc a": 1, "write a 1 3 8": 50, "read a 1 0 0": 507, "read a 2 0 0": 514, "call a 1 6": 514}
    steps |= {"call a 3 6": 6, "reached a": 4, "scan a": 29}
    commands = [*facts, "fact sizeOf 24", "new a", *(line for step in steps for line in (step, "out a")), "penalty a"]
    assert drive({"events": (text, commands)})["events"] == [*map(str, steps.values()), "0 refuted"]


def test_histories_behave_as_a_bounded_queue(drive):
    rng, scripts, expected = random.Random(7), {}, {}
    shapes = [("boolean", size) for size in (1, 3, 7, 8, 31, 32, 63, 64)]
    for type, size in [*shapes, ("int", 1), ("int", 128), ("Word", 129), ("long", 5), ("double", 4)]:
        value = {"boolean": "w2 != 0", "int": "(int) w2"}.get(type, "w2")
        queries = {
            "h.size()": lambda held, _: len(held),
            "h.isFull() ? 1 : 0": lambda held, _: len(held) == held.maxlen,
            f"h.contains({value}) ? 1 : 0": lambda held, asked: asked in held,
            f"h.count({value})": lambda held, asked: held.count(asked),
            "h.allEqual() ? 1 : 0": lambda held, _: len(set(held)) < 2,
            "h.last() ? 1 : 0" if type == "boolean" else "h.last()": lambda held, _: held[-1] if held else 0,
        }
        if type != "boolean":
            queries["h.min()"] = lambda held, _: min(held, default=0)
            queries["h.max()"] = lambda held, _: max(held, default=0)
            queries["h.sum()"] = lambda held, _: sum(held)
        answers = "".join(f"if (w1 == {index}) o.out = (long) ({query});" for index, query in enumerate(queries))
        events = f"""
            Event on_read({ACCESS}) {{ H h = getHistory(o); {answers} }}
            Event on_write({ACCESS}) {{ if (w1 == 0) getHistory(o).clear(); else getHistory(o).update({value}); }}
        """
        values = (0, 1) if type == "boolean" else (-7, 0, 3, 2**31 - 1)
        name, held, commands = f"{type}{size}", deque(maxlen=size), ["new a"]
        runs = [[each] * (size + 1) for each in values[:2]]
        for update in [*runs[0], None, *runs[1], *rng.choices(values, k=2 * size + 20), None]:
            commands.append("write a 0 0 0" if update is None else f"write a 0 1 {update}")
            held.clear() if update is None else held.append(update)
            for index, answer in enumerate(queries.values()):
                asked = rng.choice(values)
                commands += [f"read a 0 {index} {asked}", "out a"]
                expected.setdefault(name, []).append(str(int(answer(held, asked))))
        scripts[name] = (program(events, history=f"type = {type}; size = {size};"), commands)
    assert drive(scripts) == expected


def test_a_partition_shares_the_history_but_not_the_fields(drive):
    events = "Event on_alloc(Object o) { History h = getHistory(o); h.update(1); o.out += h.size(); }"
    commands = ["new a x", "new b x", "new c y", "alloc a", "alloc b", "alloc c", "out a", "out b", "out c"]
    answers = drive({kind: (program(events, kind=kind), ["shape", *commands]) for kind in ("all", "type", "context")})
    assert {kind: (lines[1], lines[3:]) for kind, lines in answers.items()} == {
        "all": ("1 21 ALL 0", ["1", "1", "1"]),
        "type": ("1 8 TYPE 13", ["1", "2", "1"]),
        "context": ("1 8 CONTEXT 13", ["1", "2", "1"]),
    }


def test_the_users_text_stays_text(drive):
    name, member = 'a"); {{ b }} \\u0022 é', 'A.\\u0022+\\"/*\0é\U0001f600'
    text = f"""
        Context A {{ type = " größe.*, A$B ", "int[]"; sequence = "*, *, A.<init>"; methods = "A.b*"; }}
        Context B {{ type = "B"; }}
        TObject T {{ include = A; exclude = B; instance long out; }} // \\u000a }}
        Event on_read(Object o, Field f) {{ if (f.name == {json.dumps(member)} || f.name == "A.\\n") o.out++; }}
    """
    commands = ["shape", "new a", f"name 1 {member}", "name 2 A.", "read a 1 0 0", "read a 2 0 0", "out a"]
    assert drive({name: (text, commands)})[name] == [
        name,
        "3 8 ALL 0",
        "Context[excludes=false, types=größe.*,A$B,int[], sequence=*,A.<init>, methods=A.b*]",
        "Context[excludes=true, types=B, sequence=*, methods=*]",
        "1",
    ]


def test_programs_at_the_limits_fit_the_jvm(drive):
    count, depth = (MAX_TOKENS - 100) // 5, MAX_NESTING - 5
    bodies = {"long": "if (o.out == 0) {" + "o.out++;" * count + "}", "deep": "o.out = 7" + " / 1" * depth + ";"}
    commands = ["new a", "scan a", "out a"]
    scripts = {name: (program(f"Event on_reachedOnce(Object o) {{ {bodies[name]} }}"), commands) for name in bodies}
    assert drive(scripts) == {"long": [str(count)], "deep": ["7"]}


def test_the_shipped_programs(drive):
    def scans(times, **facts):
        return [*(f"fact {key} {value}" for key, value in facts.items()), *["scan a"] * times, "penalty a"]

    steps = {
        "leak": [
            (["new a", *scans(3, sizeOf=24)], "0"),
            (scans(2), "48"),
            (["read a 0 0 0", *scans(3)], "0 refuted"),
        ],
        "underused": [
            (["new a", *scans(5)], "0"),
            (scans(2, capacity=64, size=8, spareBytes=128), "0"),
            (scans(1), "128"),
            (scans(1, size=9), "0 refuted"),
            (["new a", *scans(5, size=1, spareBytes=127)], "0"),
            (scans(4, size=0, spareBytes=48), "96"),
            (["write a 0 0 0", *scans(1)], "0 refuted"),
        ],
        "overpopulated": [
            (["new a", *scans(5, sizeOf=500, capacity=64, size=31, retrieved=0)], "0"),
            (scans(3, size=40, retrieved=4), "500"),
            (scans(1, retrieved=5), "0 refuted"),
            (["new a", *scans(3, retrieved=0)], "500"),
            (scans(1, size=0), "0 refuted"),
        ],
    }
    answers = drive(
        {
            name: ((POLICIES / f"{name}.isl").read_text(), ["shape", *(line for lines, _ in script for line in lines)])
            for name, script in steps.items()
        }
    )
    assert [lines[1] for lines in answers.values()] == ["0 2 ALL 0", "0 2 ALL 0", "16 1 ALL 0"]
    for name, script in steps.items():
        assert answers[name][3:] == [penalty for _, penalty in script], name
