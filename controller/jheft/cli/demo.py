"""`jheft demo`."""

import os
import shutil
import sys
import sysconfig
import tempfile
from dataclasses import replace
from pathlib import Path

import click

from jheft.bundled import bundled
from jheft.cli import options
from jheft.control.session import Plan
from jheft.control.trial import Outcome, measure
from jheft.economy.yields import compare
from jheft.errors import JheftError
from jheft.record.runfile import write_run
from jheft.record.yields import Pair
from jheft.report.html import write_page
from jheft.report.terminal import print_summary
from jheft.report.yields import comparison_text

_SIZE = ("--queries", "30000")
_QUICK_SIZE = ("--megabytes", "2", "--queries", "200")


@click.command("demo")
@click.option("--quick", is_flag=True, help="A few seconds: enough to see that it works, too short to compare.")
def command(quick: bool) -> None:
    """Run a small search engine with and without `balanced`."""
    # G1 is named because a small container would get Serial. Python's library is text that every user has.
    words = [_java(), "-Xmx2g", "-XX:+UseG1GC", "-jar", str(bundled("demo/desktop-search.jar"))]
    words += [*(_QUICK_SIZE if quick else _SIZE), "--also", sysconfig.get_path("stdlib")]
    balanced = options.plan_for(words, "balanced", str(bundled("demo/features.toml")))
    default = replace(balanced, policy=None)

    click.echo("A desktop search engine will index this machine's documentation and answer queries, twice.")
    with_policy = _run("1. Under jheft's balanced policy, with the feature ledger", balanced)
    without = _run("2. On the default JVM", default)
    run = with_policy.run
    assert run is not None and run.controller is not None

    print_summary(run, sys.stdout)
    pairs = [Pair(without.trial, with_policy.trial)]
    controller_bytes = run.controller.peak_rss_bytes
    click.echo(
        comparison_text(
            compare(pairs), pairs, baseline=default.name, candidate=balanced.name, controller_bytes=controller_bytes
        )
    )
    folder = Path.cwd() if os.access(".", os.W_OK) else Path(tempfile.mkdtemp(prefix="jheft-demo-"))
    write_run(run, folder / "jheft-demo.json")
    write_page(run, folder / "jheft-demo.html")
    click.echo(f"\nCharts: {(folder / 'jheft-demo.html').as_uri()}")
    click.echo("Now try your own: jheft run --policy balanced -- java -jar app.jar")


def _java() -> str:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java") or (home and shutil.which("java", path=Path(home, "bin")))
    if not java:
        raise JheftError("there is no java on PATH or in JAVA_HOME; install OpenJDK 17, 21 or 25")
    return java


def _run(title: str, plan: Plan) -> Outcome:
    click.secho(f"\n{title}", bold=True)
    outcome = measure(plan)
    if outcome.interrupted:
        raise click.Abort
    if outcome.exit_code:
        raise JheftError(f"the search engine exited with {outcome.exit_code}; it needs OpenJDK 17 or newer")
    return outcome
