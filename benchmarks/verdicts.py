"""Whether each program of the corpus gets its right verdict every time."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

from benchmarks.runner import JHEFT
from benchmarks.tables import table

_TESTS = Path(__file__).resolve().parents[1] / "tests"


def run(java: str, collector: str, rounds: int) -> str:
    sys.path.insert(0, str(_TESTS))
    corpus = import_module("corpus.cases")
    wrong: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as classes, ThreadPoolExecutor(len(os.sched_getaffinity(0)) + 1) as pool:
        subprocess.run(["javac", "--release", "17", "-d", classes, *corpus.SOURCES.rglob("*.java")], check=True)

        def judge(index: int) -> None:
            case = corpus.CASES[index]
            output = Path(classes, f"{index}.json")
            program = [java, f"-XX:+Use{collector}GC", "-cp", classes, corpus.MAIN, *case.arguments]
            done = subprocess.run([*JHEFT, "amplify", *corpus.GATES, "-o", output, *program], capture_output=True)
            problem = corpus.misjudgement(case, json.loads(output.read_bytes())["jvms"][0])
            if problem or done.returncode != (90 if case.kind else 0):
                wrong[str(case)] += 1
                print(f"{case}: exit {done.returncode}, {problem}", file=sys.stderr)

        for round_number in range(rounds):
            list(pool.map(judge, range(len(corpus.CASES))))
            print(f"round {round_number + 1}/{rounds}: {wrong.total()} wrong so far", file=sys.stderr)
    runs = rounds * len(corpus.CASES)
    names = ", ".join(f"{name} ({count})" for name, count in wrong.items())
    return table(["Collector", "Right verdicts", "Wrong"], [[collector, f"{runs - wrong.total()} of {runs}", names]])
