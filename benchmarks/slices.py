"""Runs set-ups in turns of a fifth of a second, for costs too small to show between whole runs.

On a shared host the same run can take 20% longer a minute later. Here every set-up gets the whole machine in its
turn while the others are stopped, so all meet the same drift. It does not suit policies, which watch the clock.
"""

import contextlib
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import workloads
from benchmarks.runner import Setup

_TURN_SECONDS = 0.2


@dataclass(frozen=True)
class Timing:
    work_seconds: float
    wall_seconds: float


class _Contestant:
    def __init__(self, command: Sequence[str], folder: Path) -> None:
        self._command, self._folder = command, folder
        self._process: subprocess.Popen[bytes] | None = None
        self._turns: list[tuple[float, float]] = []

    def take_turn(self) -> bool:
        """Returns whether it has more to do."""
        began = time.time()
        if self._process is None:
            with (self._folder / "out").open("w") as out, (self._folder / "err").open("w") as err:
                self._process = subprocess.Popen(
                    self._command, cwd=self._folder, stdout=out, stderr=err, process_group=0
                )
        self._signal(signal.SIGCONT)
        ending = os.pidfd_open(self._process.pid)
        ended = select.select([ending], [], [], _TURN_SECONDS)[0]
        os.close(ending)
        self._signal(signal.SIGSTOP)
        self._turns.append((began, time.time()))
        if ended and self._process.wait():
            raise workloads.WorkloadError(f"{self._command} failed:\n{(self._folder / 'err').read_text()}")
        return not ended

    def result(self) -> tuple[str, Timing]:
        output = self._folder / "out"
        result = workloads.parse_result(output.read_text())
        last = output.stat().st_mtime  # the workload prints as main ends
        in_main = sum(max(0, min(end, last) - max(start, last - result.seconds)) for start, end in self._turns)
        return result.checksum, Timing(in_main, sum(end - start for start, end in self._turns))

    def abandon(self) -> None:
        self._signal(signal.SIGKILL)

    def _signal(self, number: int) -> None:
        if self._process and self._process.returncode is None:
            os.killpg(self._process.pid, number)


def in_turns(java: str, workload: str, setups: Sequence[Setup]) -> dict[str, Timing]:
    with contextlib.ExitStack() as stack:
        contestants = {}
        for setup in setups:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            contestants[setup.name] = _Contestant(setup.command(java, workload), folder)
            stack.callback(contestants[setup.name].abandon)
        running = list(contestants.values())
        while running:
            running = [each for each in running if each.take_turn()]
        results = {name: each.result() for name, each in contestants.items()}
    if len({checksum for checksum, _ in results.values()}) > 1:
        raise workloads.WorkloadError(f"{workload} computed different results under different set-ups")
    return {name: timing for name, (_, timing) in results.items()}
