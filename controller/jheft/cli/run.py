"""`jheft run`."""

import importlib
import os
import shlex
import sys
from pathlib import Path

import click

from jheft.cli import options
from jheft.control.session import Session
from jheft.errors import JheftError
from jheft.jvm.launch import Child
from jheft.record.model import Run
from jheft.record.runfile import write_run


@click.command("run", context_settings=options.WRAPS_COMMAND)
@click.option(
    "--policy", metavar="P", help="balanced, jikes, m1, m2 or an XML file. Without one, nothing is reconfigured."
)
@options.features_option
@click.option(
    "-o", "--output", metavar="RUN.json", type=Path, help="The run file. By default jheft-DATE-TIME-PID.json, here."
)
@click.option("--html", metavar="FILE", type=Path, help="Also write the report as one offline page.")
@options.include_tools_option
@options.wrapped_command
def command(
    policy: str | None,
    features: str | None,
    output: Path | None,
    html: Path | None,
    include_tools: bool,
    words: tuple[str, ...],
) -> int:
    """Run a command, and show which features own its JVMs' memory."""
    plan = options.plan_for(words, policy, features, include_tools)
    output = output or options.fresh_run_path()
    options.check_outputs([output, html], [policy, features])
    is_device = output.exists() and not output.is_file()
    session = Session(plan, None if is_device else options.journal_beside(output))
    try:
        exit_code = session.run(while_running=_prepare_summary).exit_code or 0
    except JheftError:
        session.journal.discard()
        raise

    try:
        _report(session, output, html)
    except JheftError as error:
        if exit_code:  # the command's own failure says more than ours
            error.exit_code = exit_code
        raise
    return exit_code


def _prepare_summary(_: Child) -> None:
    """Rich is slow to import, so that happens while the command runs, not after it."""
    importlib.import_module("jheft.report.terminal")


def _report(session: Session, output: Path, html: Path | None) -> None:
    """The files come first, since the terminal may be gone."""
    run = session.journal.run()
    try:
        write_run(run, output)
        session.journal.discard()
        if html:
            from jheft.report.html import write_page

            write_page(run, html)
    except JheftError:
        _show(run, "")
        raise
    if html:
        _show(run, f"Wrote {output} and {html}\n")
    elif run.jvms and output.is_file():
        _show(run, f"For charts: jheft report {shlex.quote(str(output))} --html report.html\n")
    else:
        _show(run, "")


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
