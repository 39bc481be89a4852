"""Leak tests for a Java program. `jheft_amplify` is there once jheft is installed."""

import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """The command that starts the program."""
    classes = tmp_path_factory.mktemp("classes")
    subprocess.run(["javac", "-d", classes, Path(__file__).parent / "src/shop/Checkout.java"], check=True)
    return ["java", "-cp", classes, "shop.Checkout"]


def test_checkout_does_not_leak(jheft_amplify, checkout):
    jheft_amplify(checkout, fail_on="leak", max_vso=1)


def test_a_leak_would_fail_the_test(jheft_amplify, checkout):
    with pytest.raises(pytest.fail.Exception, match=r"shop\.Checkout\.open +◀ grows"):
        jheft_amplify([*checkout, "leaky"])


def test_without_a_gate_the_findings_are_returned(jheft_amplify, checkout):
    findings = jheft_amplify([*checkout, "leaky"], amplifiers="leak", fail_on=())
    assert {finding["holder"] for finding in findings if finding["kind"] == "leak"} == {"shop.Checkout.open"}
