from pathlib import Path

import pytest
from click.testing import CliRunner

from jheft.amplify.baseline import load_baseline
from jheft.cli.report import command
from jheft.errors import InputError, JheftError
from jheft.record.entries import JvmJudged, ScansExpected
from jheft.record.journal import Journal
from jheft.record.runfile import read_run, write_run
from support.findings import amplification, finding, judged_run, jvm
from support.runs import STARTED, jvm_started, typical_run


@pytest.fixture(autouse=True)
def folder_with_a_leak(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = amplification(finding(), finding(holder="org.lib.Pool.all"), finding("stale", "com.shop.Tables.cold"))
    write_run(judged_run(jvm(found)), Path("run.json"))


def report(*arguments):
    result = CliRunner().invoke(command, arguments, catch_exceptions=False, standalone_mode=False)
    return result.return_value, result.stdout


def holders(path):
    return [entry.cause.holder for entry in load_baseline(path).entries]


def test_a_stored_verdict_is_shown_until_options_replace_it():
    assert report("run.json", "--fail-on", "LEAK, stale", "-o", "failed.json")[0] == 90
    code, text = report("failed.json")
    assert (code, "gate fail-on stale: failed" in text) == (0, True)
    code, text = report("failed.json", "--max-vso", "2")
    assert (code, "fail-on" in text) == (0, False)


def test_excluded_findings_stay_in_the_run_file_only():
    code, text = report("run.json", "--exclude", "org.lib", "-o", "out.json")
    assert (code, "org.lib" in text, "1 excluded" in text) == (0, False, True)
    assert [each.excluded for each in read_run(Path("out.json")).jvms[0].amplifiers[0].findings] == [False, True, False]


def test_a_written_baseline_accepts_what_could_fail_and_no_more():
    gates = ("--fail-on", "leak", "--max-vso", "1")
    assert report("run.json", *gates, "--exclude", "org", "--baseline", "b", "--write-baseline", "b")[0] == 0
    assert holders("b") == ["com.shop.Audit.seen"]
    assert report("run.json", *gates, "--baseline", "b")[0] == 90
    Path("b").write_text(Path("b").read_text().replace('reason = ""', 'reason = "known"'))
    assert report("run.json", "--fail-on", "stale", "--baseline", "b", "--write-baseline", "c")[0] == 0
    assert holders("c") == ["com.shop.Audit.seen", "org.lib.Pool.all", "com.shop.Tables.cold"]
    assert load_baseline("c").entries[0].reason == "known"
    assert report("run.json", *gates, "--baseline", "c")[0] == 0


def test_without_a_judged_jvm_no_gate_passes_and_no_baseline_is_written():
    write_run(typical_run(), Path("plain.json"))
    Path("empty").mkdir()
    assert report("plain.json", "--fail-on", "leak")[0] == 91
    code, text = report("empty", "--max-vso", "5")
    assert (code, "jheft jvm-args" in text, "killed" in text) == (91, True, False)
    with pytest.raises(JheftError, match="no JVM was judged"):
        report("plain.json", "--write-baseline", "b")
    assert not Path("b").exists()


def test_damaged_scans_are_bad_input_alone_and_not_judged_in_a_folder():
    Path("out").mkdir()
    Path("out/12-a.scans").write_text("oops\n")
    with pytest.raises(InputError, match=r"12-a\.scans"):
        report("out/12-a.scans")
    code, text = report("out", "run.json", "--max-vso", "5")
    assert (code, "not judged: (unknown) (pid 12)" in text, "killed" in text) == (91, True, False)


def test_a_rotated_journal_keeps_verdicts_and_knows_where_the_other_scans_were():
    journal = Journal(Path("journal"), STARTED, rotate_bytes=1)
    verdict = JvmJudged(jvm="a", amplifiers=[amplification(finding())])
    for entry in (ScansExpected(folder="gone"), jvm_started("a"), verdict, *[jvm_started("b")] * 20):
        journal.append(entry)
    journal.close()
    assert "jvm-judged" not in Path("journal").read_text()
    code, text = report("journal", "--fail-on", "leak")
    assert (code, "its scans are not in gone" in text) == (90, True)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--fail-on", "underused"], "needs the underused amplifier"),
        (["--max-vso", "0.5"], "1 or more"),
        (["--max-vso", "nan"], "1 or more"),
        (["--include", "com/shop"], "not a package"),
        (["--baseline", "absent.toml"], "no such file"),
        (["--junit", "run.json"], "overwrite an input"),
        (["--junit", "x", "--write-baseline", "x"], "the same file"),
        (["--write-baseline", "run.json"], "run.json:1: "),
    ],
)
def test_bad_options_change_nothing(options, complaint):
    before = Path("run.json").read_bytes()
    with pytest.raises(InputError, match=complaint):
        report("run.json", "-o", "out.json", *options)
    assert ([path.name for path in Path().iterdir()], Path("run.json").read_bytes()) == (["run.json"], before)
