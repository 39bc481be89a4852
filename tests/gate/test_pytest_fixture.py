import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/pytest-fixture"


def test_the_example_project_passes(any_jdk, tmp_path):
    environment = {**os.environ, "PATH": f"{any_jdk.java.parent}:{os.environ['PATH']}"}
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--basetemp", tmp_path]
    done = subprocess.run(command, cwd=EXAMPLE, env=environment, capture_output=True, text=True)
    assert (done.returncode, "3 passed" in done.stdout) == (0, True), done.stdout + done.stderr


@pytest.mark.parametrize(
    ("command", "arguments", "message"),
    [
        (["sh", "-c", "echo broken >&2; exit 90"], {}, r"(?s)broken.*ended with exit code 90"),
        (["true"], {}, "no JVM was judged"),
        (["true"], {"fail_on": ["leak", "leek"]}, 'unknown kind "leek"'),
    ],
)
def test_whatever_else_goes_wrong_fails_the_test_with_its_cause(jheft_amplify, command, arguments, message):
    with pytest.raises(pytest.fail.Exception, match=message):
        jheft_amplify(command, amplifiers="leak", **arguments)


def test_the_plugin_imports_nothing_that_pytest_has_not():
    probe = "import sys, pytest; had = {*sys.modules}; import jheft.pytest_plugin; print(*sorted({*sys.modules} - had))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "jheft jheft.pytest_plugin\n"
