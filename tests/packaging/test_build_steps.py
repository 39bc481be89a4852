"""The build's own logic: the catalogue, rebuilding, and the message about missing tools."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from buildsupport.catalogue import libraries_of
from buildsupport.incremental import refresh
from buildsupport.process import BuildError
from support.installs import ROOT

CATALOGUE = """
[versions]
shared = "3"
[libraries]
short = "g:a:1"
module = { module = "g:b", version = "2" }
long = { group = "g", name = "c", version.ref = "shared" }
unversioned = "g:d"
[bundles]
good = ["short", "module", "long"]
bad = ["unversioned"]
"""


@pytest.fixture
def catalogue(tmp_path):
    path = tmp_path / "libs.versions.toml"
    path.write_text(CATALOGUE)
    return path


def test_catalogue_is_read_in_each_of_gradles_notations(catalogue):
    assert [str(library) for library in libraries_of("good", catalogue)] == ["g:a:1", "g:b:2", "g:c:3"]


@pytest.mark.parametrize(
    ("bundle", "remedy"), [("bad", 'unversioned = "group:name:version"'), ("other", "there are: bad, good")]
)
def test_catalogue_errors_name_the_remedy(catalogue, bundle, remedy):
    with pytest.raises(BuildError, match=remedy):
        libraries_of(bundle, catalogue)


class Shouting:
    """A build step that turns a text to upper case, and counts its runs."""

    def __init__(self, folder):
        self.source, self.target, self.state = folder / "source", folder / "out/target", folder / "state"
        self.runs = 0
        self.source.write_text("one")

    def build(self, option="-O2"):
        return refresh(self.target, [self.source, option], self._make, self.state).read_text()

    def _make(self, draft):
        self.runs += 1
        draft.write_text(self.source.read_text().upper())
        if draft.read_text() == "BROKEN":
            raise BuildError("broken")


@pytest.fixture
def step(tmp_path):
    return Shouting(tmp_path)


def test_a_file_is_made_again_only_when_content_or_options_change(step):
    assert (step.build(), step.runs) == ("ONE", 1)
    step.source.touch()
    assert (step.build(), step.runs) == ("ONE", 1)
    step.source.write_text("two")
    assert (step.build(), step.runs) == ("TWO", 2)
    assert (step.build("-O3"), step.runs) == ("TWO", 3)


def test_a_damaged_or_deleted_file_is_made_again(step):
    step.build()
    step.target.write_text("damaged")
    assert step.build() == "ONE"
    step.target.unlink()
    assert step.build() == "ONE"


def test_a_failed_step_leaves_the_old_file_and_no_litter(step):
    step.build()
    step.source.write_text("broken")
    for _ in range(2):
        with pytest.raises(BuildError):
            step.build()
    assert [path.read_text() for path in step.target.parent.iterdir()] == ["ONE"]


def test_concurrent_builds_do_the_work_once(step):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(step.build, ["-O2"] * 8)) == {"ONE"}
    assert step.runs == 1


def complaint_of_build(**env):
    command = [sys.executable, "-m", "buildsupport", "build"]
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    return done.stderr


def test_all_missing_tools_are_named_at_once(tmp_path):
    assert complaint_of_build(PATH=str(tmp_path)).splitlines() == [
        "error: to build jheft, install:",
        "  - a JDK, 17 or later, with its C headers (Debian: default-jdk-headless): there is no javac on PATH",
        "  - a C++17 compiler with a static libstdc++ (Debian: g++): there is no c++ on PATH; CXX can name another",
        "  - Maven, or Gradle 7.3 or later (Debian: maven): there is neither mvn nor gradle on PATH",
    ]


def test_debians_old_gradle_is_named(tmp_path):
    gradle = tmp_path / "gradle"
    gradle.write_text("#!/bin/sh\necho; echo Gradle 4.4.1\n")
    gradle.chmod(0o755)
    assert "Gradle 4.4.1 on PATH is too old" in complaint_of_build(PATH=str(tmp_path))


def test_a_wrong_java_home_is_named(tmp_path):
    assert f"JAVA_HOME is {tmp_path}, which has no bin/javac" in complaint_of_build(JAVA_HOME=str(tmp_path))
