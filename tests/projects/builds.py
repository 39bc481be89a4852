"""Runs the example builds, and the JUnit tests in java/samples."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from buildsupport.dependencies import fetch
from buildsupport.javac import javac, joined
from buildsupport.toolchain import gradle_problem
from support import jvms
from support.installs import ROOT, require

MAVEN = ("mvn", "--batch-mode")
GRADLE = ("gradle", "--no-daemon", "--console=plain")


def copy_of(example, tool, folder):
    require(tool)
    if tool == "gradle" and (problem := gradle_problem()):
        pytest.skip(problem)
    built = shutil.ignore_patterns("target", "build", ".gradle", ".jheft")
    return Path(shutil.copytree(ROOT / "examples" / example, folder / example, ignore=built))


def compile_samples(folder):
    """Returns the class path, which starts with the samples."""
    extension = Path(jvms.jheft(folder, "jar", "--junit").out.strip())
    libraries = [extension, *fetch("junit"), *fetch("extension"), *fetch("mockito")]
    return [javac(sorted((Path(__file__).parent / "java").rglob("*.java")), folder, libraries), *libraries]


def junit(jdk, class_path, *selection, jvm_options=()):
    """A command whose results `failures_in` reads."""
    launcher = ("org.junit.platform.console.ConsoleLauncher", "execute", "--reports-dir=reports", "--details=none")
    return jvms.java(jdk, joined(class_path), *jvm_options, *launcher, *selection)


def failures_in(folder):
    """For each test in the JUnit XML under a folder, the type and message of its failure, or None if it passed."""
    failures = {}
    for report in folder.rglob("TEST-*.xml"):
        for test in ElementTree.parse(report).iter("testcase"):
            problem = next((part for part in test if part.tag in ("failure", "error", "skipped")), None)
            name = test.attrib["name"].partition("(")[0]
            failures[name] = failures.get(name) or (
                None if problem is None else f"{problem.get('type')}: {problem.get('message')}"
            )
    return failures


def standing(jvm):
    assert jvm.get("amplifiers"), jvm.get("not_judged")
    return [finding for amplifier in jvm["amplifiers"] for finding in amplifier["findings"] if not finding["advice"]]
