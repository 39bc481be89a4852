"""What the commands that wrap another command have in common."""

import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import click

from jheft.control.session import Plan
from jheft.errors import InputError
from jheft.features.model import FeatureMap
from jheft.jvm.launch import require_program
from jheft.record.runfile import check_writable

# The first word that is not ours starts the command, with or without `--`.
WRAPS_COMMAND = {"allow_interspersed_args": False}

wrapped_command = click.argument("words", metavar="-- COMMAND...", nargs=-1, type=click.UNPROCESSED)
features_option = click.option(
    "--features", metavar="FILE", help="A feature map (TOML). Without one, features are named after jars and packages."
)
output_option = click.option(
    "-o", "--output", metavar="RUN.json", type=Path, help="The run file. By default jheft-DATE-TIME-PID.json, here."
)
html_option = click.option("--html", metavar="FILE", type=Path, help="Also write the report as one offline page.")
include_tools_option = click.option(
    "--include-tools", is_flag=True, help="Also take in JDK tools, and Maven's and Gradle's own JVMs."
)


def plan_for(words: Sequence[str], policy: str | None, features: str | None, include_tools: bool = False) -> Plan:
    """Reads and checks all input before anything starts. Each reader is imported only if it is needed."""
    if not words:
        raise click.UsageError("Give the command to run after --, as in: -- java -jar app.jar")
    loaded_policy = None
    if policy is not None:
        from jheft.policy.loader import load_policy

        loaded_policy = load_policy(policy)
    feature_map = feature_map_from(features)
    require_program(words)
    return Plan(words, loaded_policy, feature_map, include_tools)


def feature_map_from(path: str | None) -> FeatureMap | None:
    if path is None:
        return None
    from jheft.features.loader import load_feature_map

    return load_feature_map(path)


def check_outputs(outputs: Sequence[Path | None], inputs: Sequence[str | None]) -> None:
    taken = {Path(name).resolve() for name in inputs if name}
    for path in filter(None, outputs):
        check_writable(path)
        if path.resolve() in taken and (path.is_file() or not path.exists()):
            raise InputError(f"{path}: is already another input or output of this command (choose another name)")
        taken.add(path.resolve())


def fresh_run_path() -> Path:
    """With the pid, so that runs started together get different names."""
    return Path(f"jheft-{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}.json")


def journal_beside(run_path: Path) -> Path:
    return run_path.with_name(run_path.name + ".journal")
