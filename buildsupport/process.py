"""Runs build tools, and turns their failures into one kind of error."""

from __future__ import annotations

import shlex
import subprocess
import sys
from pathlib import Path


class BuildError(Exception):
    """The build cannot go on. The message names the cause and, where there is one, the remedy."""


def announce(step: str) -> None:
    sys.stderr.write(f"[jheft] {step}\n")  # one write, which threads cannot split


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """Returns all that the command printed. Output is collected so that parallel steps do not interleave."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise BuildError(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode != 0:
        shown = shlex.join(words)
        shown = shown if len(shown) <= 300 else shown[:300] + " ..."
        raise BuildError(f"exit code {done.returncode} from {shown}\n{done.stdout.rstrip()}")
    return done.stdout


def run_and_show(*command: str | Path) -> None:
    print(run(*command), end="", file=sys.stderr, flush=True)
