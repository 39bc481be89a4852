"""Runs workloads under several set-ups in interleaved rounds, and measures each JVM from outside."""

import contextlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import psutil

from benchmarks import workloads
from jheft.record.model import Run
from jheft.record.runfile import read_run

JHEFT = (sys.executable, "-m", "jheft")
_SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Setup:
    name: str
    jheft_options: tuple[str, ...] | None = None  # None runs the JVM bare
    jvm_options: Callable[[str], Sequence[str]] = lambda _workload: ()
    verb: str = "run"

    def command(self, java: str, workload: str, scale: float = 1) -> list[str]:
        bare = [java, "-XX:+UseG1GC", "-Xmx2g", *self.jvm_options(workload), *workloads.arguments(workload, scale)]
        if self.jheft_options is None:
            return bare
        return [*JHEFT, self.verb, *self.jheft_options, "-o", "run.json", *bare]


@dataclass(frozen=True)
class Measurement:
    work_seconds: float  # from the start of main, as the workload reports it
    wall_seconds: float  # the whole command, jheft's start and report included
    cpu_seconds: float  # the JVM's
    mean_rss_bytes: float  # the JVM's
    peak_rss_bytes: int
    checksum: str
    run: Run | None


Results = dict[tuple[str, str], list[Measurement]]
DEFAULT = Setup("default")


def measure(java: str, workload: str, setup: Setup, scale: float = 1) -> Measurement:
    command, wrapped = setup.command(java, workload, scale), setup.jheft_options is not None
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        began = time.monotonic()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
        rss, cpu_seconds = _sample_until_exit(process, wrapped)
        wall_seconds = time.monotonic() - began
        output.seek(0)
        printed = output.read()
        if process.returncode:
            raise workloads.WorkloadError(f"{workload} under {setup.name} exited {process.returncode}:\n{printed}")
        result = workloads.parse_result(printed)
        run = read_run(Path(folder, "run.json")) if wrapped else None
    return Measurement(result.seconds, wall_seconds, cpu_seconds, fmean(rss), max(rss), result.checksum, run)


def _sample_until_exit(process: "subprocess.Popen[bytes]", wrapped: bool) -> tuple[list[int], float]:
    root = psutil.Process(process.pid)
    jvm = None if wrapped else root
    rss, cpu_seconds = [], 0.0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            jvm = jvm or next(iter(root.children()), None)
            if jvm and (resident := jvm.memory_info().rss):
                rss.append(resident)
                cpu_seconds = sum(jvm.cpu_times()[:2])
        time.sleep(_SAMPLE_SECONDS)
    return rss, cpu_seconds


def interleaved(java: str, names: Sequence[str], setups: Sequence[Setup], rounds: int) -> Results:
    """Each round runs every set-up on a workload back to back, and every other round does so in reverse."""
    results: Results = {(name, setup.name): [] for name in names for setup in setups}
    for round_number in range(rounds):
        for index, name in enumerate(names):
            for setup in setups[:: -1 if (round_number + index) % 2 else 1]:
                taken = measure(java, name, setup)
                results[name, setup.name].append(taken)
                print(
                    f"round {round_number + 1}/{rounds} {name:7} {setup.name:15} work {taken.work_seconds:6.2f} s  "
                    f"wall {taken.wall_seconds:6.2f} s  cpu {taken.cpu_seconds:6.2f} s  "
                    f"RSS {taken.mean_rss_bytes / 2**20:4.0f} MB",
                    file=sys.stderr,
                )
            if len({taken.checksum for setup in setups for taken in results[name, setup.name]}) > 1:
                raise workloads.WorkloadError(f"{name} computed different results under different set-ups")
    return results
