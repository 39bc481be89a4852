import json
import os
import stat
from pathlib import Path

import pytest

from jheft.errors import InputError, JheftError
from jheft.record.atomic import write_atomically
from jheft.record.journal import Journal
from jheft.record.runfile import MAX_BYTES, check_writable, read_run, write_run
from jheft.record.schema import schema_text
from support.runs import MINIMAL, STARTED, jvm_entries, typical_run


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_run_file_survives_an_editor(path, encoding):
    write_run(typical_run(), path)
    text = json.dumps(json.loads(path.read_text()) | {"type": "mine"}, indent=2, sort_keys=True)
    path.write_text(f"\n{text}\n\n", encoding=encoding, newline="\r\n")
    assert read_run(path) == typical_run()


def test_a_journal_survives_an_editor(path):
    journal = Journal(path, STARTED)
    for entry in jvm_entries():
        journal.append(entry)
    journal.close()
    path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert read_run(path) == journal.run()


def test_the_promised_keys_suffice_and_are_written_even_when_zero(path):
    path.write_text(json.dumps(MINIMAL))
    write_run(read_run(path), path)
    written = json.loads(path.read_text())
    jvm, promised = written["jvms"][0], MINIMAL["jvms"][0]
    assert written.keys() >= MINIMAL.keys() - {"grid"}
    assert jvm.keys() >= promised.keys() - {"amplifiers"}
    assert jvm["heap"].items() >= promised["heap"].items()
    assert jvm["features"][0].items() >= promised["features"][0].items()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b" \n", "is empty"),
        (b'{\n"format": 1,\n oops}', "run.json:3: not a run file"),
        (b"[]", "Expected `object`"),
        (b'{"format": 1, "command": ["\xff"]}', "not a run file"),
        (b'{"format": 2, "jvms": 7}', "format 2 is newer.*upgrade"),
        (b'{"type":"run-started","format":2}\n{}\n', "format 2 is newer"),
        (b'{"format": 0}', "no format 0"),
        pytest.param(b'{"x":' + b"[" * 100_000, "not a run file", id="deep"),
        pytest.param(b'{"type":"heap"}\n' * 20_000, "lines from here on are damaged", id="ruined"),
    ],
)
def test_bad_input_is_explained(path, content, complaint):
    path.write_bytes(content)
    with pytest.raises(InputError, match=complaint):
        read_run(path)


def test_a_missing_or_huge_file_is_refused(path):
    with pytest.raises(InputError, match="No such file"):
        read_run(path)
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 256 MB"):
        read_run(path)


def test_writing_follows_a_link_and_keeps_the_mode(path, tmp_path):
    path.touch(mode=0o600)
    link = tmp_path / "link"
    link.symlink_to(path)
    check_writable(link)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o600)
    assert set(tmp_path.iterdir()) == {path, link}


def test_a_pipe_is_written_to_and_not_replaced(path):
    os.mkfifo(path)
    check_writable(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(path, b"data")
        assert reader.read() == b"data"
    assert path.is_fifo()


@pytest.mark.parametrize("name", [".", "missing/run.json", "file/run.json", "loop", pytest.param("x" * 300, id="long")])
def test_an_unwritable_path_is_refused_beforehand(tmp_path, name):
    (tmp_path / "file").touch()
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(InputError, match="cannot write here"):
        check_writable(tmp_path / name)


def test_a_failed_write_names_the_path(tmp_path):
    with pytest.raises(JheftError, match="cannot write: Is a directory"):
        write_atomically(tmp_path, b"")


def test_the_published_schema_is_current():
    published = Path(__file__).parents[2] / "docs" / "run-file.schema.json"
    assert published.read_text() == schema_text(), "run: python -m jheft.record.schema > docs/run-file.schema.json"
