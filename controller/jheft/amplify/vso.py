"""The gated virtual space overhead: (P + S) / S, where P counts only the findings that stand."""

import math

from jheft.record.model import Amplification, Finding

_LEAST_ABOVE_ONE = math.nextafter(1.0, 2.0)


def counts(finding: Finding) -> bool:
    """Whether a gate may hold it against the run."""
    return not (finding.accepted or finding.excluded)


def stands(finding: Finding) -> bool:
    return counts(finding) and not finding.advice


def gated_curve(amplification: Amplification) -> list[float]:
    penalties = [0] * len(amplification.scans)
    for finding in filter(stands, amplification.findings):
        for index, point in enumerate(finding.curve[: len(penalties)]):
            penalties[index] += point.penalty_bytes
    return [_vso(penalty, scan.live_bytes) for penalty, scan in zip(penalties, amplification.scans, strict=True)]


def raw_curve(amplification: Amplification) -> list[float]:
    return [_vso(scan.penalty_bytes, scan.live_bytes) for scan in amplification.scans]


def gated_vso(amplification: Amplification) -> float:
    """Exactly 1 if no finding stands, and else above 1, so that `--max-vso 1` misses none."""
    findings, scans = amplification.findings, amplification.scans
    if not any(map(stands, findings)):
        return 1.0 if findings or scans else amplification.vso
    if not scans:  # a run file cut down to its promised keys has only the stored figure
        return max(amplification.vso, _LEAST_ABOVE_ONE)
    one_byte = _vso(1, max(scan.live_bytes for scan in scans))
    return max(*gated_curve(amplification), one_byte, _LEAST_ABOVE_ONE)


def _vso(penalty_bytes: int, live_bytes: int) -> float:
    return (penalty_bytes + live_bytes) / live_bytes if live_bytes > 0 else 1.0
