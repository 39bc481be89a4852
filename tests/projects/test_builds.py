"""The parallel Maven and Gradle builds in examples/, run as their READMEs say."""

from pathlib import Path
from typing import NamedTuple

import pytest

from projects.builds import GRADLE, MAVEN, copy_of, standing
from support import jvms
from support.installs import succeed

GATE = ("--fail-on", "leak", "-o", "run.json")


class Example(NamedTuple):
    name: str
    command: tuple[str, ...]
    fix: str
    options_property: str
    leaking_module: str
    healthy_module: str
    holder: str
    leaked_class: str


EXAMPLES = [
    Example(
        name="maven-multi-module",
        command=(*MAVEN, "-T", "2", "test"),
        fix="-Dfixed=true",
        options_property="-DargLine",
        leaking_module="orders",
        healthy_module="pricing",
        holder="com.shop.orders.Audit.seen",
        leaked_class="com.shop.orders.Order",
    ),
    Example(
        name="gradle-multi-project",
        command=(*GRADLE, "--parallel", "test", "--rerun"),
        fix="-Pfixed=true",
        options_property="-PjheftArgs",
        leaking_module="rooms",
        healthy_module="text",
        holder="com.chat.rooms.Room.warnOnClosing",
        leaked_class="com.chat.rooms.Guest",
    ),
]


@pytest.fixture(scope="module", params=EXAMPLES, ids=lambda example: example.name)
def example(request):
    return request.param


@pytest.fixture(scope="module")
def project(example, tmp_path_factory):
    """The tests share it, so that it is compiled once."""
    return copy_of(example.name, example.command[0], tmp_path_factory.mktemp("project"))


def findings_by_module(example, finished):
    """Only the two forks are in the run: not the build's launcher, its daemon or its compiler."""
    forks = finished.run["jvms"]
    assert sorted(Path(jvm["cwd"]).name for jvm in forks) == sorted([example.leaking_module, example.healthy_module])
    return {Path(jvm["cwd"]).name: standing(jvm) for jvm in forks}


def assert_only_the_leak_is_found(example, finished):
    assert finished.code == 90, finished.out + finished.err
    findings = findings_by_module(example, finished)
    assert findings[example.healthy_module] == []
    leaking = findings[example.leaking_module]
    assert {(each["module"], each["holder"]) for each in leaking} == {(example.leaking_module, example.holder)}
    assert [each["class"] for each in leaking if each["kind"] == "leak"] == [example.leaked_class]


def test_a_wrapped_build_fails_on_the_leak(example, project):
    finished = jvms.jheft(project, "amplify", *GATE, "--", *example.command)
    assert_only_the_leak_is_found(example, finished)
    assert example.holder in finished.err


def test_a_build_given_jvm_args_is_judged_afterwards(example, project):
    options = succeed(*jvms.JHEFT, "jvm-args", cwd=project).strip()
    succeed(*example.command, f"{example.options_property}={options}", cwd=project)
    assert_only_the_leak_is_found(example, jvms.jheft(project, "report", ".jheft", *GATE))


def test_the_fixed_build_passes(example, project):
    finished = jvms.jheft(project, "amplify", *GATE, "--max-vso", "1", "--", *example.command, example.fix)
    assert finished.code == 0, finished.out + finished.err
    assert findings_by_module(example, finished) == {example.leaking_module: [], example.healthy_module: []}
