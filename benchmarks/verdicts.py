"""Whether each program of the corpus gets its right verdict every time."""

import subprocess
import sys
import tempfile
from collections import Counter
from importlib import import_module
from pathlib import Path

from benchmarks.tables import table

_TESTS = Path(__file__).resolve().parents[1] / "tests"


def run(java: str, collector: str, rounds: int) -> str:
    """The first round runs all programs, and the others only the faults and their twins."""
    sys.path.insert(0, str(_TESTS))
    corpus, batches = import_module("corpus.cases"), import_module("corpus.batches")
    wrong: Counter[str] = Counter()
    runs = 0
    with tempfile.TemporaryDirectory() as classes:
        subprocess.run(["javac", "--release", "17", "-d", classes, *corpus.SOURCES.rglob("*.java")], check=True)
        program = [java, f"-XX:+Use{collector}GC", "-cp", classes, corpus.MAIN]
        for round_number in range(1, rounds + 1):
            cases = corpus.CASES if round_number == 1 else [*corpus.FAULTS, *corpus.TWINS]
            commands = {str(case): [*program, *case.arguments] for case in cases}
            batch = batches.Batch(Path(tempfile.mkdtemp(dir=classes)), commands, *corpus.GATES)
            for case in cases:
                if problem := corpus.misjudgement(case, batch.jvm(str(case))):
                    wrong[str(case)] += 1
                    print(f"{case}: {problem}", file=sys.stderr)
            runs += len(cases)
            print(f"round {round_number}/{rounds}: {wrong.total()} wrong so far", file=sys.stderr, flush=True)
    names = ", ".join(f"{name} ({count})" for name, count in wrong.items())
    return table(["Collector", "Right verdicts", "Wrong"], [[collector, f"{runs - wrong.total()} of {runs}", names]])
