"""The `jheft_amplify` fixture. pytest imports this in every project that has jheft, so the rest waits for a call."""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pytest

_Word = str | os.PathLike[str]
_Findings = list[dict[str, Any]]


@pytest.fixture
def jheft_amplify(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., _Findings]:
    """Runs a Java command under `jheft amplify`, fails the test if a gate fails, and returns the findings."""

    def amplify(
        command: Sequence[_Word],
        *,
        amplifiers: _Word | Sequence[_Word] = (),
        fail_on: str | Sequence[str] = "leak",
        max_vso: float | None = None,
        baseline: _Word | None = None,
        options: Sequence[_Word] = (),
        cwd: _Word | None = None,
        env: Mapping[str, str] | None = None,
    ) -> _Findings:
        __tracebackhide__ = True
        if isinstance(command, str) or isinstance(options, str):
            raise TypeError('give the command and the options as lists of words, like ["java", "-jar", "app.jar"]')
        run_file = tmp_path_factory.mktemp("jheft") / "run.json"
        values = {"--with": amplifiers, "--fail-on": fail_on, "--max-vso": max_vso, "--baseline": baseline}
        chosen = [f"{option}={word}" for option, value in values.items() for word in _words(value)]
        words = [*chosen, *_words(options), "-o", str(run_file), "--", *_words(command)]
        exit_code, errors = _jheft(["amplify", *words], run_file.with_name("stderr"), cwd, env)
        if not run_file.exists():
            pytest.fail(errors.strip() or f"jheft ended with exit code {exit_code}", pytrace=False)
        return _findings(run_file, exit_code, errors)

    return amplify


def _words(value: object) -> list[str]:
    if value is None:
        return []
    if isinstance(value, Sequence | set | frozenset) and not isinstance(value, str):
        return [word for each in value for word in _words(each)]
    return [os.fspath(value) if isinstance(value, os.PathLike) else str(value)]


def _jheft(words: list[str], log: Path, cwd: _Word | None, env: Mapping[str, str] | None) -> tuple[int, str]:
    # A file, since a JVM that outlives the command would hold a pipe open.
    with log.open("wb") as stderr:
        process = subprocess.Popen([sys.executable, "-P", "-m", "jheft", *words], cwd=cwd, env=env, stderr=stderr)
    try:
        process.wait()
    finally:  # a test that times out must leave no JVM, and jheft passes this signal on
        process.terminate()
    errors = log.read_text(errors="replace")
    sys.stderr.write(errors)
    return process.returncode, errors


def _findings(run_file: Path, exit_code: int, errors: str) -> _Findings:
    __tracebackhide__ = True
    import io

    import msgspec

    from jheft.amplify.gate import findings
    from jheft.amplify.vso import counts
    from jheft.record.runfile import read_run
    from jheft.report.terminal import print_summary

    run = read_run(run_file)
    if exit_code and (run.exit_code or all(gate.held for gate in run.gates)):
        pytest.fail(errors.strip(), pytrace=False)
    if exit_code:
        summary = io.StringIO()
        print_summary(run, summary)
        pytest.fail(f"{summary.getvalue().strip()}\nRun file: {run_file}", pytrace=False)
    return [msgspec.to_builtins(finding) for finding in findings(run) if counts(finding)]
