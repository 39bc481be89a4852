"""`jheft run`."""

from pathlib import Path

import click

from jheft.cli import options
from jheft.cli.flow import run_and_report


@click.command("run", context_settings=options.WRAPS_COMMAND)
@click.option(
    "--policy", metavar="P", help="balanced, jikes, m1, m2 or an XML file. Without one, nothing is reconfigured."
)
@options.features_option
@options.output_option
@options.html_option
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
    return run_and_report(plan, output, html)
