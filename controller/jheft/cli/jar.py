"""`jheft jar`."""

import click

from jheft.bundled import bundled


@click.command("jar")
def command() -> None:
    """Print the path of the agent's jar."""
    click.echo(bundled("jheft.jar"))
