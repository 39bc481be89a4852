"""Judged runs, as the judge leaves them for the gate, without starting a JVM."""

from pathlib import PurePath

from jheft.amplify.gate import Rules, gated
from jheft.record.model import FORMAT, Amplification, Finding, FindingPoint, Jvm, Run, Scan

ROOT = PurePath("/srv/shop")
SCANS = 10
LIVE_BYTES = 1_000_000


def finding(kind="leak", holder="com.shop.Audit.seen", penalty=10_000, **fields):
    """It grows evenly, to `penalty` at the last scan."""
    usual = {
        "object_class": "com.shop.Order",
        "site": "com.shop.Api.checkout:41",
        "objects": 200,
        "bytes": 14_400,
        "path": ["static com.shop.Shop.audit", holder, "HashMap value"],
        "holder_step": 1,
        "advice": kind in ("growing", "stale"),
        "curve": [FindingPoint(200 * scan // SCANS, penalty * scan // SCANS) for scan in range(1, SCANS + 1)],
    }
    return Finding(kind=kind, holder=holder, penalty_bytes=penalty, **usual | fields)


def amplification(*findings, name="leak"):
    scans = [Scan(time=scan / 10, live_bytes=LIVE_BYTES, penalty_bytes=30_000 * scan) for scan in range(1, SCANS + 1)]
    return Amplification(name=name, vso=1.0, raw_vso=1.3, findings=list(findings), scans=scans)


def jvm(*amplifications, pid=7, cwd="/srv/shop/core", **fields):
    usual = {"main": "com.shop.Main", "jdk": "21.0.4", "collector": "G1", "ended": "exit"}
    return Jvm(id=f"{pid}-a", pid=pid, cwd=cwd, amplifiers=list(amplifications) or None, **usual | fields)


def judged_run(*jvms):
    return Run(format=FORMAT, command=["mvn", "test"], exit_code=0, gates=[], jvms=list(jvms))


def gated_run(*jvms, **rules):
    return gated(judged_run(*jvms), Rules(**rules), ROOT)


def gated_findings(*findings, **rules):
    return gated_run(jvm(amplification(*findings)), **rules)
