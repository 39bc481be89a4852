import os
import stat
from pathlib import Path

import pytest

from jheft.amplify.isl.compiler import SHIPPED, compile_amplifiers
from jheft.errors import InputError, JheftError

SLIDES = Path(__file__).with_name("slides.isl")


@pytest.fixture
def javac_runs(any_jdk, tmp_path, monkeypatch):
    """Counts the runs of the real javac, which only JAVA_HOME leads to."""
    log, javac = tmp_path / "runs", tmp_path / "jdk/bin/javac"
    log.touch()
    javac.parent.mkdir(parents=True)
    javac.write_text(f'#!/bin/sh\necho >> "{log}"\nexec "{any_jdk.tool("javac")}" "$@"\n')
    javac.chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "jdk"))
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    return lambda: len(log.read_text())


def test_one_javac_run_compiles_all_and_the_cache_saves_the_next(javac_runs, own_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+NoSuchOption")
    mine = tmp_path / "my rule.ISL"
    mine.write_text(SLIDES.read_text())
    first = compile_amplifiers([*SHIPPED, "LEAK", str(mine)])
    assert [each.name for each in first] == [*SHIPPED, "my rule"]
    assert all(each.class_name.replace(".", "/").encode() in each.class_file for each in first)
    assert stat.S_IMODE(own_cache.stat().st_mode) == 0o700

    mine.write_text(SLIDES.read_text(), encoding="utf-16", newline="\r\n")
    assert compile_amplifiers([*SHIPPED, str(mine)]) == first
    assert javac_runs() == 1

    mine.write_text(SLIDES.read_text().replace("size = 10", "size = 11"))
    assert compile_amplifiers([str(mine)]) != first[-1:]
    assert javac_runs() == 2


def _truncate(cache):
    for entry in cache.iterdir():
        entry.write_bytes(entry.read_bytes()[:-1])


def _link(cache):
    cache.symlink_to(cache.rename(cache.with_name("elsewhere")))


@pytest.mark.parametrize("spoil", [_truncate, _link, lambda cache: cache.chmod(0o770)], ids=["cut", "link", "shared"])
def test_a_cache_that_cannot_be_trusted_is_not_used(javac_runs, own_cache, spoil):
    first = compile_amplifiers(["leak"])
    spoil(own_cache)
    assert compile_amplifiers(["leak"]) == first
    assert javac_runs() == 2


def test_a_folder_of_another_user_is_left_alone(own_cache, monkeypatch):
    own_cache.mkdir(mode=0o700, parents=True)
    monkeypatch.setattr(os, "geteuid", lambda: own_cache.stat().st_uid + 1)
    assert compile_amplifiers(["leak"])[0].class_file
    assert list(own_cache.iterdir()) == []


def test_it_works_without_a_cache_and_passes_over_an_old_jdk(old_jdk, any_jdk, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "/dev/null")
    monkeypatch.setenv("JAVA_HOME", str(old_jdk.home))
    monkeypatch.setenv("PATH", str(any_jdk.home / "bin"))
    assert compile_amplifiers(["leak"])[0].class_file[:8] == bytes.fromhex("cafebabe0000003d")

    monkeypatch.setenv("PATH", "/nowhere")
    with pytest.raises(JheftError, match=r"release version 17 not supported.*install a JDK 17"):
        compile_amplifiers(["leak"])
    monkeypatch.delenv("JAVA_HOME")
    with pytest.raises(JheftError, match="there is no javac"):
        compile_amplifiers(["leak"])


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["leaks"], 'did you mean "leak"'),
        (["rules.txt"], "a file that ends in .isl"),
        (["missing.isl"], "missing.isl: no such file"),
        (["a\nb.isl"], "named after its file"),
        ([".isl"], "named after its file"),
        (["leak", "leak.isl"], 'two amplifiers are named "leak"'),
        (["huge.isl"], "at most 1 MB"),
    ],
)
def test_bad_names(names, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("leak.isl").write_text(SLIDES.read_text())
    Path("huge.isl").write_text(" " * (2**20 + 1))
    with pytest.raises(InputError, match=message):
        compile_amplifiers(names)
