"""Faults that public libraries once shipped are found in the faulty release, and not in the one that fixed them."""

import pytest

from buildsupport.dependencies import fetch
from buildsupport.javac import javac, joined
from corpus.batches import Batch
from corpus.cases import GATES, SOURCES, Case, misjudgement
from support import jvms

LEAKS = [
    Case("jackson", "leak", "com.fasterxml.jackson.annotation.SimpleObjectIdResolver._items"),
    Case("micrometer", "leak", "io.micrometer.core.instrument.MeterRegistry.meterMap"),
]
LIBRARIES = [leak.name for leak in LEAKS]


@pytest.fixture(scope="module")
def amplified(any_jdk, tmp_path_factory):
    commands = {}
    for library in LIBRARIES:
        driver = library.title()
        units = [SOURCES.parent / f"drivers/drivers/{driver}.java", SOURCES / "corpus/Pace.java"]
        classes = javac(units, tmp_path_factory.mktemp(library), fetch(f"{library}-faulty"))
        for release in (f"{library}-faulty", f"{library}-fixed"):
            commands[release] = jvms.java(any_jdk, joined([classes, *fetch(release)]), f"drivers.{driver}")
    return Batch(tmp_path_factory.mktemp("releases"), commands, *GATES)


@pytest.mark.parametrize("leak", LEAKS, ids=str)
def test_a_leak_is_found_at_its_field(amplified, leak):
    problem = misjudgement(leak, amplified.jvm(f"{leak.name}-faulty"))
    assert not problem, problem


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_fixed_release_does_the_same_work_and_is_not_flagged(amplified, library):
    assert int(amplified.output(f"{library}-fixed")) == int(amplified.output(f"{library}-faulty"))
    problem = misjudgement(Case(library), amplified.jvm(f"{library}-fixed"))
    assert not problem, problem
