"""Runs set-ups at the same time and compares their CPU time, for costs too small to show between whole runs.

On a shared host the same run can take 20% longer a minute later. Here all meet the same drift. It does not suit
policies, which watch the clock.
"""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import workloads
from benchmarks.runner import Setup
from jheft.record.runfile import read_run


def cpu_seconds(java: str, workload: str, setups: Sequence[Setup]) -> dict[str, float]:
    """Of each JVM. The controller's, which goes by the clock, is left out: the `heap` suite reports it."""
    with ThreadPoolExecutor(len(setups)) as pool:
        results = list(pool.map(_run, [setup.command(java, workload) for setup in setups]))
    if len({checksum for checksum, _ in results}) > 1:
        raise workloads.WorkloadError(f"{workload} computed different results under different set-ups")
    return {setup.name: seconds for setup, (_, seconds) in zip(setups, results, strict=True)}


def _run(command: Sequence[str]) -> tuple[str, float]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        output.seek(0)
        printed = output.read()
        if process.returncode:
            raise workloads.WorkloadError(f"{command} failed:\n{printed}")
        run_file = Path(folder, "run.json")
        controller = read_run(run_file).controller if run_file.exists() else None
    seconds = usage.ru_utime + usage.ru_stime - (controller.cpu_seconds if controller else 0)
    return workloads.parse_result(printed).checksum, seconds
