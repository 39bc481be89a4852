import random

import pytest

from jheft.amplify.baseline import MAX_ENTRIES, Baseline, Cause, Entry, extended, load_baseline, parse_baseline
from jheft.errors import InputError, JheftError

ENTRY = '[[accept]]\nkind = "leak"\nholder = "a.B.c"\nclass = "a.D"\n'
CAUSE = Cause("leak", "a.B.c", "a.D")
OTHER = Cause("underused", "a.B.e", "java.util.HashMap")


def causes(baseline):
    return [entry.cause for entry in baseline.entries]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"version = 1\n\n\n{ENTRY}",
        '[[Accept]]\nKIND = "Leak"\nHolder = " static a.B.c "\nClass = "a.D"',
        ENTRY.replace("[[accept]]", "[accept]"),
        'accept = [{kind = "leak", holder = "a.B.c", class = "a.D"}]',
    ],
)
def test_every_spelling_reads_alike_and_can_be_extended(tmp_path, text, encoding):
    (tmp_path / "b.toml").write_text(text, encoding=encoding, newline="\r\n")
    baseline = load_baseline(str(tmp_path / "b.toml"))
    assert causes(baseline) == [CAUSE]
    assert causes(extended(baseline, [Entry(OTHER)])) == [CAUSE, OTHER]


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        ("version = 2\nnovel = 1", 1, "upgrade jheft"),
        (ENTRY + ENTRY.replace("holder", "holdr"), 7, 'did you mean "holder"'),
        (ENTRY + "\n" + ENTRY.replace('class = "a.D"', ""), 6, "has no class"),
        (ENTRY + 'kind = "stale"\n', 5, "start each entry"),
        (ENTRY + "version = 1", 5, "move it to the top"),
        (ENTRY.replace('"a.D"', '["a.D"]'), 4, "not a string"),
        (ENTRY.replace('"leak"', "leak"), 2, "straight quotes"),
        (ENTRY.replace("accept", "acept"), 1, 'did you mean "accept"'),
        ("accept = [\n1]", 2, "not an entry"),
        pytest.param("a = " + "[" * 5000, 1, "too deeply", id="deep"),
        pytest.param(ENTRY * (MAX_ENTRIES + 1), 4 * MAX_ENTRIES + 1, "at most 5,000", id="long"),
    ],
)
def test_errors_name_the_line_and_the_remedy(text, line, complaint):
    with pytest.raises(InputError, match=rf"^b\.toml:{line}: .*{complaint}"):
        parse_baseline(text, "b.toml")


def test_extending_keeps_comments_and_reasons_and_adds_each_cause_once():
    text = f'# ours\n{ENTRY}reason = "it levels off"  # at 10,000\n'
    once = extended(parse_baseline(text, "b"), [Entry(OTHER), Entry(CAUSE), Entry(OTHER)])
    assert once.text.startswith(text)
    assert [(entry.cause, entry.reason) for entry in once.entries] == [(CAUSE, "it levels off"), (OTHER, "")]
    assert extended(once, [Entry(OTHER)]) == once


def test_any_name_survives_being_written():
    chance = random.Random(5)
    names = {"x" + "".join(chance.choices("\"'\\\n\r\t\0\x7f#[]=é検😀\u2028 ", k=6)) + "x" for _ in range(200)}
    wanted = sorted(Cause("leak", name, name) for name in names)
    assert causes(extended(Baseline("b"), map(Entry, wanted))) == wanted


def test_a_baseline_is_written_up_to_the_size_that_can_be_read():
    full = extended(Baseline("b"), [Entry(Cause("leak", f"a.B.f{number}", "C")) for number in range(MAX_ENTRIES)])
    assert len(full.entries) == MAX_ENTRIES
    with pytest.raises(JheftError, match="too many findings"):
        extended(full, [Entry(CAUSE)])
