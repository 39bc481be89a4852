"""The gate's options, and the files that it reads and writes, for `jheft amplify` and `jheft report`."""

import math
import os
from dataclasses import replace
from pathlib import Path

import click

from jheft.amplify import gate
from jheft.amplify.baseline import Baseline, Entry, cause_of, extended, load_baseline
from jheft.amplify.scope import Scope, parse_packages
from jheft.cli.lists import Command, list_option
from jheft.errors import InputError, JheftError
from jheft.record.atomic import write_atomically
from jheft.record.model import Run

_OPTIONS = (
    click.option("--max-vso", metavar="X", type=float, help="Fail if a gated VSO is above X. Healthy code scores 1."),
    list_option(
        "--fail-on", metavar="KIND", help="Fail on leak, underused, overpopulated, growing, stale or your own kind."
    ),
    click.option("--baseline", metavar="FILE", help="Accept the findings that this TOML file lists."),
    click.option("--write-baseline", metavar="FILE", type=Path, help="Add the findings to FILE, and accept them."),
    list_option("--include", metavar="PACKAGE", help="Count only findings whose holder, class or site is in these."),
    list_option("--exclude", metavar="PACKAGE", help="Leave out findings whose holder, class or site is in these."),
    click.option("--junit", metavar="FILE", type=Path, help="Also write the verdict as JUnit XML."),
)


def gate_options(command: Command) -> Command:
    """The command passes their values on to `Gating`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


class Gating:
    def __init__(
        self,
        *,
        max_vso: float | None,
        fail_on: tuple[str, ...],
        baseline: str | None,
        write_baseline: Path | None,
        include: tuple[str, ...],
        exclude: tuple[str, ...],
        junit: Path | None,
    ) -> None:
        """Reads and checks all its input."""
        if max_vso is not None and not 1 <= max_vso < math.inf:
            raise InputError(f"--max-vso: {max_vso:g} cannot be a limit (give 1 or more: healthy code scores 1)")
        self._root = Path.cwd()  # now, since the command may delete it
        self._junit, self._baseline_output = junit, write_baseline
        self._to_extend = _earlier_baseline(write_baseline) if write_baseline else None
        if baseline and write_baseline and os.path.realpath(baseline) == os.path.realpath(write_baseline):
            baseline = None
        self.inputs = [] if baseline is None else [baseline]
        self.outputs = {"--junit": junit, "--write-baseline": write_baseline}
        self.rules = gate.Rules(
            fail_on=tuple(dict.fromkeys(kind.lower() for kind in fail_on)),
            max_vso=max_vso,
            scope=Scope(parse_packages("--include", include), parse_packages("--exclude", exclude)),
            baseline=None if baseline is None else load_baseline(baseline),
        )
        self._gates_anew = self.rules != gate.Rules() or write_baseline is not None

    def apply(self, run: Run) -> Run:
        """If no option bears on the verdict, a stored one is kept."""
        if not self._gates_anew:
            return gate.scored(run, self._root)
        if self._to_extend:
            self._to_extend = extended(self._to_extend, self._entries_for(run))
        return gate.gated(run, replace(self.rules, baseline=self._to_extend or self.rules.baseline), self._root)

    def write_files(self, run: Run) -> dict[str, Path]:
        """Takes what `apply` gave. Returns what was written, by its title."""
        written = {}
        if self._junit:
            from jheft.report.junit import write_junit

            write_junit(run, self._junit)
            written["JUnit XML"] = self._junit
        if self._baseline_output and self._to_extend:
            if not gate.amplifier_names(run):
                raise JheftError(f"{self._baseline_output}: not written, since {gate.NONE_JUDGED}")
            write_atomically(self._baseline_output, self._to_extend.text.encode())
            written["Baseline"] = self._baseline_output
        return written

    def exit_code(self, run: Run) -> int:
        return gate.exit_code(run) if self._gates_anew else 0

    def _entries_for(self, run: Run) -> list[Entry]:
        """Those of --baseline, for their reasons, and then all that could fail a gate."""
        rules = self.rules
        failing = [each for each in gate.findings(run) if not each.advice or each.kind.lower() in rules.fail_on]
        new = [Entry(cause_of(each)) for each in failing if not rules.scope.leaves_out(each)]
        return [*(rules.baseline.entries if rules.baseline else ()), *new]


def _earlier_baseline(path: Path) -> Baseline:
    return load_baseline(str(path)) if os.path.isfile(path) else Baseline(str(path))
