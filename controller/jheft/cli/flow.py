"""What `jheft run` and `jheft amplify` do once their input is checked: run, record and report."""

import importlib
import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from jheft.cli import options
from jheft.control.session import Plan, Session
from jheft.errors import JheftError
from jheft.jvm.launch import Child
from jheft.record.model import Run
from jheft.record.runfile import write_run

if TYPE_CHECKING:
    from jheft.cli.gating import Gating


def run_and_report(plan: Plan, output: Path, html: Path | None, gating: "Gating | None" = None) -> int:
    """Returns the exit code. The command's own failure says more than ours, or than a gate's."""
    is_device = output.exists() and not output.is_file()
    session = Session(plan, None if is_device else options.journal_beside(output))
    try:
        exit_code = session.run(while_running=_prepare_summary).exit_code or 0
    except JheftError:
        session.journal.discard()
        raise

    try:
        verdict = _report(session, output, html, gating)
    except JheftError as error:
        if exit_code:
            error.exit_code = exit_code
        raise
    return exit_code or verdict


def _prepare_summary(_: Child) -> None:
    """Rich is slow to import, so that happens while the command runs, not after it."""
    importlib.import_module("jheft.report.terminal")


def _report(session: Session, output: Path, html: Path | None, gating: "Gating | None") -> int:
    """The files come first, since the terminal may be gone."""
    run = session.journal.run()
    written: list[Path] = []
    try:
        if gating:
            run = gating.apply(run)
        write_run(run, output)
        session.journal.discard()
        if html:
            from jheft.report.html import write_page

            write_page(run, html)
            written.append(html)
        if gating:
            written += gating.write_files(run).values()
    except JheftError:
        _show(run, "")
        raise
    if written:
        _show(run, f"Wrote {', '.join(map(str, [output, *written[:-1]]))} and {written[-1]}\n")
    elif run.jvms and output.is_file():
        _show(run, f"For charts: jheft report {shlex.quote(str(output))} --html report.html\n")
    else:
        _show(run, "")
    return gating.exit_code(run) if gating else 0


def _show(run: Run, last_line: str) -> None:
    from jheft.report.terminal import print_summary

    if sys.stderr is None:
        return
    try:
        print_summary(run, sys.stderr)
        print(last_line, end="", file=sys.stderr, flush=True)
    except OSError:
        # Or Python's own last flush would fail too, and replace the command's exit code.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
