"""jheft report: show, convert or recover what was recorded."""

import os
import sys
from pathlib import Path

import click

from jheft.errors import InputError
from jheft.record.merge import merge_runs
from jheft.record.model import Run
from jheft.record.runfile import check_writable, read_run, write_run

_FILE = click.Path(path_type=Path, readable=False)  # our own checks name the remedy too


@click.command("report")
@click.argument("inputs", metavar="RUN.json|JOURNAL...", nargs=-1, required=True, type=_FILE)
@click.option("--html", "page", metavar="FILE", type=_FILE, help="Write one HTML page that works offline.")
@click.option("-o", "--output", metavar="RUN.json", type=_FILE, help="Write the recovered or merged run file.")
def command(inputs: tuple[Path, ...], page: Path | None, output: Path | None) -> None:
    """Summarise a run file, or the journal of a run that was killed.

    Several inputs are merged into one report.
    """
    _check_outputs(inputs, page, output)
    distinct = {os.path.realpath(path): path for path in inputs}.values()
    try:
        _report(merge_runs([read_run(path) for path in distinct]), page, output)
    except OverflowError:
        place = ", ".join(map(str, distinct))
        raise InputError(f"{place}: a number is too large to be a size or a time; use the unedited file") from None


def _report(run: Run, page: Path | None, output: Path | None) -> None:
    from jheft.report.terminal import print_summary

    # Files come first: a reader such as `head` may close the pipe under the summary.
    if output:
        write_run(run, output)
        click.echo(f"Run file: {click.format_filename(output)}", err=True)
    if page:
        from jheft.report.html import write_page

        write_page(run, page)
        click.echo(f"Page: {click.format_filename(page)}", err=True)
    print_summary(run, sys.stdout)


def _check_outputs(inputs: tuple[Path, ...], page: Path | None, output: Path | None) -> None:
    for option, path in (("--html", page), ("-o", output)):
        if path is not None:
            check_writable(path)
            if any(_same_file(path, source) for source in inputs):
                raise InputError(f"{path}: {option} would overwrite an input; give it another path")
    if page and output and _same_file(page, output):
        raise InputError(f"{page}: --html and -o name the same file; give each its own")


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other) and one.is_file()
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)
