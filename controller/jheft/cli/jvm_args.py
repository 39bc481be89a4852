"""`jheft jvm-args`."""

from pathlib import Path

import click

from jheft.amplify.scope import parse_packages
from jheft.cli import amplifiers, options
from jheft.cli.lists import list_option
from jheft.control.map_findings import rule_lines
from jheft.errors import InputError
from jheft.jvm.outfolder import prepare_out_folder
from jheft.jvm.setup import Setup


@click.command("jvm-args")
@amplifiers.with_option
@options.features_option
@click.option("--out", metavar="DIR", default=".jheft", show_default=True, help="Where the JVMs leave their scans.")
@amplifiers.count_accesses_option
@list_option("--include", metavar="PACKAGE", help="Your own code's packages. Give `jheft report` the same.")
def command(
    names: tuple[str, ...], features: str | None, out: str, count_accesses: bool, include: tuple[str, ...]
) -> None:
    """Print JVM options that amplify without `jheft amplify`.

    Call it once for a build, since it clears the scans of the last one. Then gate them with `jheft report DIR`.
    """
    if not out:
        raise InputError("--out: the path is empty (name a folder)")
    rules = rule_lines(options.feature_map_from(features))
    compiled = amplifiers.compiled(names, count_accesses, parse_packages("--include", include))
    click.echo(" ".join(prepare_out_folder(Path(out), Setup(rules, amplifiers=compiled))))
