import random

import pytest
from msgspec.structs import replace

from jheft.amplify import gate
from jheft.amplify.baseline import Baseline, Cause, Entry, cause_of
from jheft.amplify.scope import Scope, parse_packages
from jheft.errors import InputError
from jheft.record.model import FindingPoint
from jheft.units import format_vso
from support.findings import ROOT, amplification, finding, gated_findings, gated_run, jvm


def accepting(*findings):
    return Baseline("b.toml", tuple(Entry(cause_of(each)) for each in findings))


def vso(run):
    return run.jvms[0].amplifiers[0].vso


def test_vso_is_the_highest_sum_at_one_scan():
    early = finding(holder="a.A.early", curve=[FindingPoint(1, 50_000)] + [FindingPoint(0, 0)] * 9)
    assert vso(gated_findings(finding(penalty=20_000), finding(holder="b.B.b", penalty=10_000))) == 1.03
    assert vso(gated_findings(finding(penalty=20_000), early)) == 1.052


def test_max_vso_1_fails_exactly_when_a_finding_stands():
    chance = random.Random(3)
    outcomes = set()
    for _ in range(300):
        findings = [
            finding(chance.choice(["leak", "stale"]), f"{chance.choice('ab')}.C.f{index}", chance.choice([0, 1, 10**9]))
            for index in range(chance.randrange(4))
        ]
        accepted = [each for each in findings if chance.random() < 0.3]
        run = gated_findings(*findings, max_vso=1.0, baseline=accepting(*accepted), scope=Scope(exclude=("b",)))
        stands = any(each.kind == "leak" and each not in accepted and each.holder[0] == "a" for each in findings)
        assert (vso(run) > 1, float(format_vso(vso(run))) > 1, gate.exit_code(run)) == (stands, stands, 90 * stands)
        assert vso(run) >= 1
        outcomes.add(stands)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("value", "shown"), [(1.0, "1"), (1.3, "1.30"), (1.3004, "1.31"), (1.000123, "1.00013"), (11.7, "11.70")]
)
def test_a_vso_is_printed_rounded_up(value, shown):
    assert format_vso(value) == shown


def test_each_failure_names_what_broke_which_limit():
    jvms = [jvm(amplification(), pid=1), jvm(amplification(finding()), pid=2, cwd="/srv/shop/web")]
    run = gated_run(*jvms, fail_on=("leak", "stale"), max_vso=1.005)
    assert [(each.name, each.held, each.reason) for each in run.gates] == [
        ("fail-on leak", False, "leak at com.shop.Audit.seen"),
        ("fail-on stale", True, ""),
        ("max-vso 1.005", False, "leak has a VSO of 1.010, above the limit of 1.005, in web"),
    ]
    assert gate.exit_code(gated_run(*jvms, max_vso=1.01)) == 0


def test_advice_fails_only_a_gate_that_names_it():
    assert gate.exit_code(gated_findings(finding("growing"), fail_on=("leak",), max_vso=1.0)) == 0
    assert gate.exit_code(gated_findings(finding("growing"), fail_on=("growing",))) == 90


@pytest.mark.parametrize("rules", [{"fail_on": ("leak",)}, {"max_vso": 99.0}])
def test_a_gate_that_judged_no_jvm_never_passes(rules):
    short = jvm(not_judged="too short")
    assert [gate.exit_code(gated_run(*jvms, **rules)) for jvms in ([], [short])] == [91, 91]
    assert gate.exit_code(gated_run(short, jvm(amplification(), pid=8), **rules)) == 0
    assert gate.exit_code(gated_run(short)) == 0


def test_no_gate_passes_over_a_jvm_whose_scans_failed():
    lost = jvm(not_judged="its scans failed: the heap was full")
    assert gate.exit_code(gated_run(lost, jvm(amplification(), pid=8), fail_on=("leak",))) == 91
    assert gate.exit_code(gated_run(lost, jvm(amplification(finding()), pid=8), fail_on=("leak",), max_vso=99)) == 90


def test_gating_anew_forgets_the_earlier_verdict():
    lenient = gated_findings(finding(), fail_on=("leak",), baseline=accepting(finding()), scope=Scope(("org",)))
    assert gate.gated(lenient, gate.Rules(max_vso=1.0), ROOT / "elsewhere") == gated_findings(finding(), max_vso=1.0)


def test_a_run_file_without_scans_keeps_its_figure_unless_all_is_accepted():
    stored = jvm(replace(amplification(finding(curve=[])), scans=[], vso=1.5))
    assert (vso(gated_run(stored)), vso(gated_run(stored, baseline=accepting(finding())))) == (1.5, 1.0)


@pytest.mark.parametrize(
    ("cwd", "module"), [("/srv/shop/a/b", "a/b"), ("/srv/shop", "shop"), ("/srv/shopping/x", "x"), ("", "")]
)
def test_the_module_comes_from_the_working_folder(cwd, module):
    assert [each.module for each in gate.findings(gated_run(jvm(amplification(finding()), cwd=cwd)))] == [module]


@pytest.mark.parametrize(
    ("include", "exclude", "left_out"),
    [
        (["org.ctx"], [], False),
        (["net.data.**"], [], False),
        (["com.shop.Api"], [], False),
        (["com.sho"], [], True),
        ([], ["org.ctx."], True),
        ([], ["net.data.Row"], True),
        ([], ["org.ct", "net.data.Ro"], False),
        (["com"], ["com.shop"], True),
    ],
)
def test_packages_match_holder_class_and_site_by_whole_names(include, exclude, left_out):
    scope = Scope(parse_packages("--include", include), parse_packages("--exclude", exclude))
    assert scope.leaves_out(finding(holder="thread-local org.ctx.Ctx.HELD", object_class="net.data.Row[]")) == left_out


def test_entries_that_matched_nothing_are_named_unless_their_amplifier_did_not_run():
    causes = [cause_of(finding()), *(Cause(kind, "a.B.c", "D") for kind in ("stale", "underused", "leek"))]
    baseline = Baseline("b", tuple(Entry(cause, place=f"b:{line}") for line, cause in enumerate(causes)))
    unmatched = gated_findings(finding(), baseline=baseline).baseline_unmatched
    assert unmatched == ["b:1: stale of D at a.B.c", "b:3: leek of D at a.B.c"]
    assert gated_run(baseline=baseline).baseline_unmatched == []


def test_a_kind_needs_its_amplifier():
    gate.check_kinds(["stale", "unread"], ["leak", "Unread"])
    with pytest.raises(InputError, match="add leak to --with"):
        gate.check_kinds(["growing"], ["underused"])
    with pytest.raises(InputError, match='did you mean "leak"'):
        gate.check_kinds(["leaks"], ["leak"])
