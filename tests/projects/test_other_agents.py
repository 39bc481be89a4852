"""JaCoCo and Mockito's inline mocks rewrite the same classes as the amplifier."""

import os
import zipfile
from xml.etree import ElementTree

import pytest

from buildsupport.dependencies import fetch
from buildsupport.javac import joined
from projects.builds import compile_samples, failures_in, junit, standing
from support import jvms
from support.installs import succeed


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return compile_samples(tmp_path_factory.mktemp("samples"))


def jacoco_option(folder):
    (wrapper,) = [jar for jar in fetch("jacoco") if jar.name.startswith("org.jacoco.agent")]
    with zipfile.ZipFile(wrapper) as archive:
        return f"-javaagent:{archive.extract('jacocoagent.jar', folder)}"


def branches_of_till(jdk, classes, folder):
    """JaCoCo counts nothing as covered in a class whose checksum differs from its file's."""
    report = ("org.jacoco.cli.internal.Main", "report", "jacoco.exec", "--classfiles", classes, "--xml", "jacoco.xml")
    assert "not match" not in succeed(*jvms.java(jdk, joined(fetch("jacoco"))), *report, cwd=folder)
    counter = ElementTree.parse(folder / "jacoco.xml").find(".//class[@name='samples/Till']/counter[@type='BRANCH']")
    return {"covered": int(counter.get("covered")), "missed": int(counter.get("missed"))}


@pytest.mark.parametrize("jacoco_first", [True, False], ids=["jacoco-first", "jheft-first"])
def test_coverage_mocks_and_the_verdict_all_hold(any_jdk, samples, jacoco_first, tmp_path):
    # jheft adds its options to the end of JAVA_TOOL_OPTIONS, which the JVM reads before its command line.
    jacoco = jacoco_option(tmp_path)
    environment = {**os.environ, "JAVA_TOOL_OPTIONS": jacoco if jacoco_first else ""}
    command = junit(any_jdk, samples, "--select-class=samples.Mocked", jvm_options=[] if jacoco_first else [jacoco])
    finished = jvms.jheft(tmp_path, "amplify", "--fail-on", "leak", "-o", "run.json", "--", *command, env=environment)
    assert failures_in(tmp_path) == {"chargesWhatTheBankApproves": None}, finished.out + finished.err
    assert branches_of_till(any_jdk, samples[0], tmp_path) == {"covered": 1, "missed": 1}
    assert finished.code == 90
    (tests,) = [jvm for jvm in finished.run["jvms"] if jvm["main"].endswith("ConsoleLauncher")]
    assert {finding["holder"] for finding in standing(tests)} == {"samples.Till.slips"}
