"""Brings scans to the judge: those of a JVM that has ended, of a folder, and of a killed controller."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from jheft.amplify.judge import judge_file
from jheft.errors import InputError
from jheft.record.entries import Entry, JvmEnded, JvmJudged, JvmStarted, Noted
from jheft.record.model import FORMAT, SCANS_FAILED, Jvm, JvmIdentity, Run

_NO_SCANS = "it wrote no scans, so the amplifiers did not start in it"


def verdict_entries(scans: Path, *, was_observed: bool) -> Iterator[Entry]:
    """A JVM that was never observed is known only from its scans."""
    if not scans.exists():
        if was_observed:
            yield JvmJudged(jvm=scans.stem, not_judged=_NO_SCANS)
        return
    jvm = _judged(scans)
    if not was_observed:
        identity = JvmIdentity(**{name: getattr(jvm, name) for name in JvmIdentity.__struct_fields__})
        yield JvmStarted(identity=identity, max_heap_bytes=0)
        yield JvmEnded(jvm=jvm.id, time=jvm.end_time, ended=jvm.ended)
    yield from (Noted(jvm=jvm.id, text=note) for note in jvm.notes)
    yield JvmJudged(jvm=jvm.id, amplifiers=jvm.amplifiers, not_judged=jvm.not_judged)


def run_of_file(scans: Path) -> Run:
    return _run_of([judge_file(scans)], [])


def run_of_folder(folder: Path) -> Run:
    try:
        jvms = [_judged(path) for path in _scans_in(folder)]
    except OSError as error:
        raise InputError(f"{folder}: cannot read: {error.strerror}; report as the user who ran the JVMs") from None
    none = f"no JVM has left scans in {folder}: start each with the options that `jheft jvm-args` prints"
    return _run_of(jvms, [] if jvms else [none])


def with_scans_left_behind(run: Run, folder: Path) -> Run:
    """For the journal of a controller that was killed, or is still running."""
    try:
        left = {path.stem: path for path in _scans_in(folder)}
    except OSError:
        left = {}
    jvms = []
    for jvm in run.jvms:
        path = left.pop(jvm.id, None)
        if jvm.was_amplified:
            jvms.append(jvm)
        elif path is None:
            jvms.append(replace(jvm, not_judged=f"its scans are not in {folder}"))
        else:
            jvms.append(_completed(jvm, _judged(path)))
    return replace(run, jvms=[*jvms, *map(_judged, left.values())], scans_folder=None)


def _completed(observed: Jvm, judged: Jvm) -> Jvm:
    return replace(
        observed,
        ended=judged.ended if observed.ended == "unknown" else observed.ended,
        amplifiers=judged.amplifiers,
        not_judged=judged.not_judged,
        notes=list(dict.fromkeys(observed.notes + judged.notes)),
    )


def _scans_in(folder: Path) -> list[Path]:
    return [folder / name for name in sorted(os.listdir(folder)) if name.endswith(".scans")]


def _judged(scans: Path) -> Jvm:
    """Never raises: one JVM's file must cost neither the others' verdicts nor the running command."""
    try:
        return replace(judge_file(scans), id=scans.stem)
    except Exception as failure:
        cause = str(failure) if isinstance(failure, InputError) else f"{scans}: {failure!r}"
    pid = scans.stem.partition("-")[0]
    return Jvm(
        id=scans.stem,
        pid=int(pid) if pid.isdecimal() else 0,
        main="(unknown)",
        cwd="",
        jdk="",
        collector="",
        ended="unknown",
        not_judged=f"{SCANS_FAILED}: they could not be read ({cause})",
    )


def _run_of(jvms: list[Jvm], notes: list[str]) -> Run:
    return Run(format=FORMAT, command=[], exit_code=None, gates=[], jvms=jvms, notes=notes)
