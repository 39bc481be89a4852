import io

from lxml import etree

from jheft.amplify.baseline import Baseline, Entry, cause_of, parse_baseline
from jheft.amplify.scope import Scope
from jheft.report.amplified import MAX_IN_BRIEF, MAX_IN_FULL
from jheft.report.junit import render_junit
from jheft.report.terminal import print_summary
from support.findings import amplification, finding, gated_findings, gated_run, jvm

HOSTILE = "[red]<a b='\"&]]>\x1b[2J\0\n\uffff\udce9"


def summary(run):
    file = io.StringIO()
    print_summary(run, file)
    return file.getvalue()


def test_the_whole_summary():
    leak = finding(evidence="never used again and still growing", feature="billing", retained_bytes=40_960)
    run = gated_run(
        jvm(amplification(finding(penalty=10, objects=3)), pid=1, cwd="/srv/shop/web"),
        jvm(amplification(leak, finding("stale", "com.shop.Tables.cold")), pid=2),
        jvm(not_judged="it was too short", pid=3),
        fail_on=("leak",),
    )
    assert summary(run).splitlines() == [
        "",
        "leak: 200 com.shop.Order (14 kB), never used again and still growing",
        "  allocated at  com.shop.Api.checkout:41",
        "  feature       billing",
        "  retains       40 kB",
        "  module        core, web (in 2 JVMs; the worst is shown)",
        "  held by       static com.shop.Shop.audit",
        "                └ com.shop.Audit.seen   ◀ grows",
        "                  └ HashMap value",
        "",
        "advice, stale: 200 com.shop.Order (14 kB) held by com.shop.Tables.cold",
        "not judged: com.shop.Main (pid 3 in core): it was too short",
        "Judged 2 JVMs: 1 finding. VSO: leak 1.010",
        "gate fail-on leak: failed: leak at com.shop.Audit.seen",
    ]


def test_healthy_code_gets_two_lines():
    run = gated_run(jvm(amplification(), amplification(name="underused")), max_vso=1.0)
    assert summary(run) == "\nJudged 1 JVM: no findings. VSO: leak 1, underused 1\ngate max-vso 1: held\n"


def test_advice_that_fails_a_gate_is_shown_in_full():
    assert "◀ unused" in summary(gated_findings(finding("stale"), fail_on=("stale",)))


def test_a_caveat_comes_with_the_entry_that_accepts_it():
    cache = finding(caveat="A cache that is still filling looks the same.")
    text = summary(gated_findings(cache))
    assert cache.caveat in text
    pasted = parse_baseline(text[text.index("[[accept]]") : text.index("Judged")], "b")
    assert "no findings, 1 accepted" in summary(gated_findings(cache, baseline=pasted))


def test_a_flood_of_findings_is_cut():
    text = summary(gated_findings(*(finding(holder=f"a.B.f{rank}") for rank in range(100)), fail_on=("leak",)))
    assert (text.count("◀"), text.count("leak: ")) == (MAX_IN_FULL, MAX_IN_FULL + MAX_IN_BRIEF + 1)
    assert "and 70 more" in text
    assert text.endswith("a.B.f2 and 97 more\n")


def test_a_path_is_drawn_in_ascii_too():
    file = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    print_summary(gated_findings(finding()), file)
    assert b"` com.shop.Audit.seen   <- grows" in file.buffer.getvalue()


def test_names_stay_text_in_the_terminal_and_in_xml():
    odd = finding(holder=HOSTILE, object_class=HOSTILE, site=HOSTILE, caveat=HOSTILE)
    jvms = [jvm(amplification(odd, name=HOSTILE), cwd=HOSTILE, main=HOSTILE), jvm(not_judged=HOSTILE, pid=8)]
    run = gated_run(*jvms, fail_on=("leak",), max_vso=1.0)
    assert "[red]<a" in summary(run)
    assert not {"\x1b", "\0"} & set(summary(run))
    failure = etree.fromstring(render_junit(run)).findall(".//failure")[1]
    assert r"""[red]<a b='"&]]>\x1b[2J\x00\n\uffff\xe9""" in failure.get("message")


def outcomes(run):
    root = etree.fromstring(render_junit(run))
    cases = [(case.get("classname"), case.get("name"), case[0].tag) for case in root.iter("testcase")]
    for suite in root:
        tags = [case[0].tag for case in suite.iter("testcase")]
        counted = [len(tags), *map(tags.count, ("failure", "error", "skipped"))]
        assert [int(suite.get(key)) for key in ("tests", "failures", "errors", "skipped")] == counted
    assert int(root.get("tests")) == len(cases)
    return cases


def test_junit_has_a_case_for_each_amplifier_and_finding():
    known = finding(holder="a.B.known")
    found = amplification(finding(holder="a.B.new"), known, finding("stale", "a.B.cold"), finding(holder="lib.C.x"))
    rules = {"baseline": Baseline("b", (Entry(cause_of(known)),)), "scope": Scope(exclude=("lib",))}
    assert outcomes(gated_run(jvm(found), jvm(not_judged="short", pid=8), fail_on=("leak",), **rules)) == [
        ("jheft.core", "VSO of leak", "system-out"),
        ("jheft.core", "leak of com.shop.Order at a.B.new", "failure"),
        ("jheft.core", "leak of com.shop.Order at a.B.known", "skipped"),
        ("jheft.core", "stale of com.shop.Order at a.B.cold", "system-out"),
        ("jheft.core#2", "amplifiers", "skipped"),
    ]


def test_junit_fails_where_the_gate_does():
    assert [tag for *_, tag in outcomes(gated_findings(finding(), max_vso=1.0))] == ["failure", "system-out"]
    assert [tag for *_, tag in outcomes(gated_findings(finding()))] == ["system-out", "system-out"]
    assert outcomes(gated_run(max_vso=1.0)) == [("jheft", "a JVM was judged", "error")]
