"""@Amplify, under JUnit's own launcher with parallel execution on."""

import subprocess

import pytest

from projects.builds import compile_samples, failures_in, junit
from support import jvms

PARALLEL = [
    f"--config=junit.jupiter.execution.parallel.{setting}"
    for setting in ("enabled=true", "mode.default=concurrent", "config.strategy=fixed", "config.fixed.parallelism=4")
]
BASELINE = """
[[accept]]
kind = "leak"
holder = "samples.Rounds.kept"
class = "samples.Rounds$Ticket"
"""
MISCONFIGURED = "org.junit.jupiter.api.extension.ExtensionConfigurationException: @Amplify: "


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return compile_samples(tmp_path_factory.mktemp("samples"))


@pytest.fixture(scope="module")
def rounds(any_jdk, samples, tmp_path_factory):
    """What the tests printed, and how each failed."""
    folder = tmp_path_factory.mktemp("rounds")
    (folder / "accepted leaks.toml").write_text(BASELINE)
    command = junit(any_jdk, samples, "--select-class=samples.Rounds", *PARALLEL)
    finished = jvms.jheft(folder, "amplify", "--with", "leak", "-o", "run.json", "--", *command)
    assert failures_in(folder), finished.out + finished.err
    return finished.out, failures_in(folder)


def test_a_healthy_test_is_repeated_on_one_instance_with_no_other_test_running(rounds):
    printed, failures = rounds
    assert (failures["healthy"], failures["bystander"]) == (None, None)
    assert printed.count("healthy(TestInfo) ran") == 1
    assert "healthy(TestInfo) ran 12 rounds" in printed


@pytest.mark.parametrize(("test", "gate"), [("leaks", "fail-on leak"), ("breaksItsVsoLimit", "max-vso 1")])
def test_a_failed_gate_fails_the_test_with_the_finding(rounds, test, gate):
    failure = rounds[1][test]
    assert failure.startswith("java.lang.AssertionError: ")
    for part in (gate, "samples.Rounds.kept", "samples.Rounds$Ticket"):
        assert part in failure


def test_a_finding_in_the_baseline_passes(rounds):
    assert rounds[1]["leaksAsAccepted"] is None


def test_a_round_that_throws_ends_the_test_with_its_own_exception(rounds):
    printed, failures = rounds
    assert failures["throwsInItsThirdRound"] == "java.io.IOException: its own failure"
    assert "throwsInItsThirdRound() ran 3 rounds" in printed


@pytest.mark.parametrize(
    ("test", "complaint"),
    [
        ("hasTooFewRounds", "times is 9; give from 10 to 10000 rounds"),
        ("hasTooManyRounds", "times is 10001; give from 10 to 10000 rounds"),
        ("hasNoGate", "nothing could fail this test; give failOn or maxVso"),
        ("namesAMissingBaseline", "jheft: missing.toml: "),
    ],
)
def test_bad_settings_are_named(rounds, test, complaint):
    assert rounds[1][test].startswith(MISCONFIGURED + complaint)


def test_without_the_agent_the_test_fails_and_names_the_remedy(any_jdk, samples, tmp_path):
    command = junit(any_jdk, samples, "--select-method=samples.Rounds#leaks")
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode == 1
    failure = failures_in(tmp_path)["leaks"]
    assert failure.startswith(MISCONFIGURED + "no amplifier runs in this JVM")
    assert "`jheft amplify -- COMMAND`" in failure
