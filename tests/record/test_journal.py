import math
import random
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from jheft.errors import InputError
from jheft.record.entries import Noted
from jheft.record.journal import RETRY_ENTRIES, Journal
from jheft.record.runfile import read_run, write_run
from support.runs import ENDED, MB, STARTED, decided, heap_sampled, jvm_entries, jvm_started, run_of


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.journal"


def write_journal(path, entries, started=STARTED, **options):
    journal = Journal(path, started, **options)
    for entry in entries:
        journal.append(entry)
    journal.close()
    return journal


@contextmanager
def files_limited_to(size):
    """The kernel cuts writes short at this size, as a full disk does."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_journal_cut_at_any_byte_recovers_the_entries_before_the_cut(path):
    entries = [*jvm_entries(names=["süß"], ticks=2), decided(1.0, MB), ENDED]
    write_journal(path, entries)
    data = path.read_bytes()
    prefixes = [run_of(entries[:count]) for count in range(len(entries) + 1)]
    with path.open("r+b") as file:
        for cut in range(len(data), -1, -1):
            file.truncate(cut)
            whole = data[: cut + 1].count(b"\n")  # a line that lacks only its newline is whole
            if not whole:
                with pytest.raises(InputError):
                    read_run(path)
                continue
            run = read_run(path)
            assert replace(run, notes=[]) == prefixes[whole - 1]
            assert bool(run.notes) == (b"\n" not in data[cut - 1 : cut + 1])


@pytest.mark.parametrize("seed", range(4))
def test_rotation_changes_nothing(path, seed, monkeypatch):
    monkeypatch.setattr("jheft.record.history.MAX_SAMPLES", 40)
    monkeypatch.setattr("jheft.record.history.MAX_DECISIONS", 16)
    chance = random.Random(seed)
    pending = [list(jvm_entries(jvm, ticks=chance.randint(100, 300), seed=seed))[::-1] for jvm in "abcde"]
    entries = [Noted(text="about the run")]
    while pending := [queue for queue in pending if queue]:
        entries.append(pending[int(len(pending) * chance.random() ** 4)].pop())
    entries.append(ENDED)
    journal = Journal(path, STARTED, rotate_bytes=chance.randint(1, 50_000))
    for entry in entries:
        journal.append(entry)
        if chance.random() < 0.01:
            assert read_run(path) == journal.run()
    journal.close()
    assert read_run(path) == run_of(entries)
    assert b"jvm-checkpoint" in path.read_bytes()
    assert path.stat().st_size < 200_000
    assert list(path.parent.iterdir()) == [path]


def test_entries_survive_a_kill(path):
    script = (
        "import os, pathlib, sys\n"
        "from jheft.record.entries import Noted, RunStarted\n"
        "from jheft.record.journal import Journal\n"
        "journal = Journal(pathlib.Path(sys.argv[1]), RunStarted(format=1, command=[], started=''))\n"
        "journal.append(Noted(text='last words'))\n"
        "os.kill(os.getpid(), 9)\n"
    )
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == -signal.SIGKILL
    run = read_run(path)
    assert (run.notes, run.exit_code) == (["last words"], None)


def test_an_earlier_journal_is_never_overwritten(path):
    path.write_text("precious")
    with pytest.raises(InputError, match="jheft report"):
        Journal(path, STARTED)
    assert path.read_text() == "precious"


@pytest.mark.parametrize("later_entries", [0, RETRY_ENTRIES])
def test_a_full_disk_leaves_whole_lines_and_the_file_catches_up(path, later_entries):
    journal = Journal(path, STARTED)
    with files_limited_to(1000):
        for entry in jvm_entries():
            journal.append(entry)
    assert path.read_bytes().endswith(b"}\n")
    assert list(path.parent.iterdir()) == [path]
    assert journal.run().jvms == run_of(jvm_entries()).jvms
    assert ["could not be written" in note for note in journal.run().notes] == [True]
    for tick in range(later_entries):
        journal.append(heap_sampled(100.0 + tick, MB))
    if not later_entries:
        journal.close()
    assert read_run(path) == journal.run()
    journal.close()


def test_a_journal_that_the_command_deletes_comes_back(tmp_path):
    path = tmp_path / "target" / "run.journal"
    path.parent.mkdir()
    journal = Journal(path, STARTED)
    path.unlink()
    path.parent.rmdir()
    journal.append(jvm_started())
    assert read_run(path) == journal.run()
    journal.discard()
    assert not path.exists()


def test_damaged_lines_cost_only_themselves(path):
    write_journal(path, [*jvm_entries(), ENDED])
    lines = path.read_bytes().splitlines()
    path.write_bytes(b"\n".join([b"\0\0\xff", lines[1][:20], *lines[2:]]))
    run = read_run(path)
    assert run.jvms[0].heap.samples == run_of(jvm_entries()).jvms[0].heap.samples
    assert run.notes == ["Damaged lines of the journal were skipped: 2, from line 1."]


def test_two_journals_in_one_file_are_refused(path):
    write_journal(path, [ENDED])
    path.write_bytes(path.read_bytes() * 2)
    with pytest.raises(InputError, match=":3: a second run"):
        read_run(path)


def test_bytes_that_are_not_utf8_are_spelled_out(path, tmp_path):
    entries = jvm_entries(names=["\ud800"], ticks=1)
    journal = write_journal(path, entries, replace(STARTED, command=["java", "caf\udce9"]))
    write_run(journal.run(), tmp_path / "run.json")
    run = read_run(path)
    assert run == read_run(tmp_path / "run.json")
    assert (run.command, run.jvms[0].features[0].name) == (["java", "caf\\xe9"], "\\ud800")


def test_an_infinite_input_does_not_lose_its_decision(path):
    entry = decided(1.0, MB)
    entry.decision.inputs = {"headroom_seconds": math.inf, "ratio": 2.0}
    write_journal(path, [jvm_started(), entry])
    assert read_run(path).jvms[0].heap.decisions[0].inputs == {"ratio": 2.0}
