"""How close the ledger comes on a program whose allocations are known."""

import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.runner import JHEFT
from benchmarks.tables import table
from jheft.record.runfile import read_run

LARGE_FIGURE_BYTES = 450_000_000
_SOURCE = Path(__file__).parent / "known" / "Known.java"


@dataclass(frozen=True)
class Share:
    """One feature allocates objects of one size, and keeps every n-th to the end."""

    object_bytes: int
    megabytes: int
    keep_every: int


@dataclass(frozen=True)
class Figure:
    name: str
    true_bytes: int
    true: int
    estimate: int
    bound: int

    @property
    def is_large(self) -> bool:
        return self.true_bytes >= LARGE_FIGURE_BYTES

    @property
    def relative_error(self) -> float:
        return self.estimate / self.true - 1

    @property
    def is_within_bound(self) -> bool:
        return abs(self.estimate - self.true) <= self.bound


MIXED = (
    *(Share(size, 920, 2) for size in (32, 100_000)),
    *(Share(size, megabytes, 4) for size in (32, 100_000) for megabytes in (4, 24, 160)),
)
# Objects near the JVM's own sampling interval, and beyond a TLAB.
OTHER_SIZES = (*(Share(size, 600, 10) for size in (32, 1000, 8000, 20_000, 50_000, 300_000)), Share(1_500_000, 600, 2))


def figures(java: str, shares: Sequence[Share], *, threads: int = 1, kind: str = "platform") -> list[Figure]:
    counts = [share.megabytes * 1_000_000 // share.object_bytes // threads for share in shares]
    arguments = [
        f"{share.object_bytes}:{count}:{share.keep_every}" for share, count in zip(shares, counts, strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["javac", "--release", "17", "-d", folder, _SOURCE], check=True)
        patterns = "".join(f'f{index} = ["known.Known#feature{index}"]\n' for index in range(len(shares)))
        Path(folder, "map.toml").write_text(f"[features]\n{patterns}")
        program = [java, "-XX:+UseG1GC", "-Xmx3g", "-cp", ".", "known.Known", kind, str(threads), *arguments]
        command = [*JHEFT, "run", "--features", "map.toml", "-o", "run.json", "--", *program]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        features = {feature.name: feature for feature in read_run(Path(folder, "run.json")).jvms[0].features or ()}

    found = []
    for index, (share, count) in enumerate(zip(shares, counts, strict=True)):
        kept = count // share.keep_every
        for state, objects in (("allocated", count), ("freed", count - kept), ("live", kept)):
            true_bytes = threads * objects * share.object_bytes
            for field, true in ((f"{state}_bytes", true_bytes), (f"{state}_objects", threads * objects)):
                estimate, bound = (getattr(features[f"f{index}"], key) for key in (field, f"{field}_error"))
                found.append(Figure(f"{share} {field}", true_bytes, true, estimate, bound))
    return found


def run(java: str, rounds: int) -> str:
    rows = []
    for name, shares in (("32 B with 100 kB", MIXED), ("32 B to 1.5 MB", OTHER_SIZES)):
        found = [each for _ in range(rounds) for threads in (1, 4) for each in figures(java, shares, threads=threads)]
        large = [abs(figure.relative_error) for figure in found if figure.is_large]
        small = [figure.is_within_bound for figure in found if not figure.is_large]
        rows.append([name, f"{max(large):.1%} of {len(large)}", f"{sum(small) / len(small):.1%} of {len(small)}"])
    return table(["Objects", "Worst error at 450 MB or more", "Smaller figures within their bounds"], rows)
