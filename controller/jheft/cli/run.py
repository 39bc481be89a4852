"""`jheft run`."""

import shlex
import sys
from pathlib import Path

import click

from jheft.cli import options
from jheft.control.session import Session
from jheft.errors import JheftError
from jheft.record.model import Run
from jheft.record.runfile import write_run


@click.command("run", context_settings=options.WRAPS_COMMAND)
@click.option(
    "--policy", metavar="P", help="balanced, jikes, m1, m2 or an XML file. Without one, nothing is reconfigured."
)
@options.features_option
@click.option(
    "-o", "--output", metavar="RUN.json", type=Path, help="The run file. By default jheft-DATE-TIME.json, here."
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
        exit_code = session.run().exit_code or 0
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


def _report(session: Session, output: Path, html: Path | None) -> None:
    from jheft.report.terminal import print_summary

    run = session.journal.run()
    try:
        write_run(run, output)
        session.journal.discard()
    finally:
        print_summary(run, sys.stderr)
    if html:
        from jheft.report.html import write_page

        write_page(run, html)
    _point_onward(run, output, html)


def _point_onward(run: Run, output: Path, html: Path | None) -> None:
    if html:
        click.echo(f"Wrote {output} and {html}", err=True)
    elif run.jvms and output.is_file():
        click.echo(f"For charts: jheft report {shlex.quote(str(output))} --html report.html", err=True)
