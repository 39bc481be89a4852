"""The loop for one JVM: observe, decide, record."""

import threading
import time
from dataclasses import replace

from jheft.control.heap import HeapControl, observation_of
from jheft.control.recorder import JvmRecorder
from jheft.economy.live import LiveSize
from jheft.jvm.channel import Channel, ChannelClosedError
from jheft.jvm.folder import Endpoint
from jheft.jvm.launch import Child
from jheft.jvm.messages import ClosingReport, Hello, LedgerReport, Memory, Snapshot
from jheft.jvm.process import JvmProcess, Usage
from jheft.policy.model import HeapPolicy
from jheft.record.model import Ending

# A young JVM changes fastest, and a short run needs points to draw.
_YOUNG_SECONDS = 10.0
_YOUNG_TICK, _TICK = 0.125, 0.25
_TICKS_PER_LEDGER = 4
_LAST_ANSWER_SECONDS = 1.0
_EXIT_ON_OUT_OF_MEMORY_CODE = 3
_OUT_OF_MEMORY_IS_RECENT_NANOS = 2_000_000_000


class JvmWatcher(threading.Thread):
    """A thread each, so that a JVM in a long pause does not let the others' leases run out."""

    def __init__(self, endpoint: Endpoint, recorder: JvmRecorder, heap_policy: HeapPolicy | None) -> None:
        super().__init__(daemon=True)
        self.pid = endpoint.pid
        self.scans = endpoint.scans
        self.hello: Hello | None = None
        self.last_ledger: LedgerReport | None = None
        self.failure: Exception | None = None
        self._endpoint = endpoint
        self._recorder = recorder
        self._heap_policy = heap_policy
        self._process = JvmProcess(endpoint.pid)
        self._finishing = threading.Event()
        self._channel: Channel | None = None
        self._control: HeapControl | None = None
        self._live_size = LiveSize()
        self._usage = Usage(Memory(0, 0), 0.0, 0.0)
        self._last_snapshot: Snapshot | None = None
        self._ran_hooks = False
        self._ticks = self._ledger_nanos = self._exhausted_nanos = 0

    def run(self) -> None:
        try:
            self._watch()
        except Exception as failure:  # the application comes first: it runs on, released, and the run says why
            self.failure = failure
        finally:
            self._disconnect()

    def has_ended(self) -> bool:
        """The JVM too, which may still write scans after its closing report."""
        return not self.is_alive() and not self._process.is_alive()

    def finish(self, command: Child) -> None:
        """Stops watching, and records how the JVM ended."""
        self._finishing.set()
        self.join(_LAST_ANSWER_SECONDS)
        if channel := self._channel:
            channel.interrupt()
        self.join()
        if self.hello is None:
            return
        if self._control:
            self._control.conclude()
        seen_nanos = max(self._last_snapshot.nanos if self._last_snapshot else 0, self.hello.started_nanos)
        if exhausted := self._exhausted_nanos:
            self._recorder.note(f"it threw OutOfMemoryError, last at about {self._recorder.time_of(exhausted):.1f} s")
        just_exhausted = exhausted > 0 and seen_nanos - exhausted < _OUT_OF_MEMORY_IS_RECENT_NANOS
        ending = self._ending(command if command.pid == self.pid else None, just_exhausted)
        self._recorder.ended(max(seen_nanos, exhausted), ending)

    def _ending(self, as_command: Child | None, just_exhausted: bool) -> Ending:
        """Only a JVM that was the command itself has an exit code to go by."""
        if not self._ran_hooks and self._process.is_alive():
            return "running"
        exit_code = as_command.exit_code if as_command else None
        if just_exhausted and exit_code != 0:
            return "out-of-memory"
        if self._ran_hooks:
            return "exit"
        gc = self._last_snapshot.gc if self._last_snapshot else None
        if gc and gc.exits_when_full and exit_code == _EXIT_ON_OUT_OF_MEMORY_CODE:
            return "out-of-memory"
        if as_command is None:
            return "vanished"
        return "killed" if as_command.signal else "halted"

    def _watch(self) -> None:
        began = time.monotonic()
        while True:
            finishing = self._finishing.is_set()
            if not self._tick(with_ledger=finishing or self._ticks % _TICKS_PER_LEDGER == 0):
                # In this order: the report is written before the process ends.
                alive = self._process.is_alive()
                self._notice_exhaustion()
                if report := self._endpoint.closing_report():
                    self._close_with(report)
                if report or not alive:
                    return
            if finishing:
                return
            self._ticks += 1
            self._finishing.wait(_YOUNG_TICK if time.monotonic() - began < _YOUNG_SECONDS else _TICK)

    def _tick(self, *, with_ledger: bool) -> bool:
        """Returns whether the agent answered."""
        try:
            if self._channel is None:
                self._channel = Channel(self._endpoint.socket)
                if (pid := self._channel.peer_pid()) not in (0, self.pid):
                    self.pid, self._process = pid, JvmProcess(pid)
                self._greet(self._channel.hello())
            snapshot = self._channel.snapshot(with_ledger=with_ledger)
            if snapshot.ledger:
                self._notice_exhaustion()
                self._record_ledger(snapshot.nanos, snapshot.ledger, collected=False)
            if usage := self._process.usage(shared_mappings=self._maps_heap_repeatedly()):
                self._observe(snapshot, usage, self._channel)
        except ChannelClosedError:
            self._disconnect()
            return False
        return True

    def _greet(self, hello: Hello) -> None:
        if self.hello:
            return
        self.hello = hello
        self._recorder.started(self.pid, hello)
        if hello.ledger_problem and hello.ledger_problem == hello.knob_problem:
            self._recorder.note(f"only its memory at exit was observed: {hello.ledger_problem}")
            return
        if hello.ledger_problem:
            self._recorder.note(f"no feature ledger: {hello.ledger_problem}")
        if self._heap_policy and hello.knob_problem:
            self._recorder.note(f"the heap was only observed: {hello.knob_problem}")
        elif self._heap_policy:
            self._control = HeapControl(self._heap_policy, hello, self._recorder)

    def _observe(self, snapshot: Snapshot, usage: Usage, channel: Channel | None) -> None:
        self._last_snapshot, self._usage = snapshot, usage
        now = observation_of(self._recorder.time_of(snapshot.nanos), snapshot, usage)
        live_bytes = self._live_size.update(now) if now else self._ledger_live_bytes()
        # Without marking, G1's own figure stays at what its first pauses saw.
        self._recorder.heap(snapshot, usage, (live_bytes if self._control else self._ledger_live_bytes()) or None)
        if self._control and now and channel:
            self._control.step(channel, now, live_bytes)

    def _ledger_live_bytes(self) -> int:
        return sum(feature.survived.bytes for feature in self.last_ledger.features) if self.last_ledger else 0

    def _record_ledger(self, nanos: int, report: LedgerReport, *, collected: bool) -> None:
        self.last_ledger, self._ledger_nanos = report, nanos
        self._recorder.ledger(nanos, report, collected=collected)

    def _notice_exhaustion(self) -> None:
        if report := self._endpoint.exhaustion_report():
            self._greet(report.hello)
            self._exhausted_nanos = report.nanos
            if report.ledger and not report.hello.ledger_problem and report.nanos > self._ledger_nanos:
                # The JVM collects all that it can before it gives up.
                self._record_ledger(report.nanos, report.ledger, collected=True)

    def _close_with(self, report: ClosingReport) -> None:
        self._ran_hooks = True
        self._greet(report.hello)
        if report.ledger:
            self._record_ledger(report.snapshot.nanos, report.ledger, collected=report.collected)
        usable = report.memory if not (self._maps_heap_repeatedly() and self._last_snapshot) else None
        self._observe(report.snapshot, replace(self._usage, memory=usable or self._usage.memory), None)

    def _maps_heap_repeatedly(self) -> bool:
        return self.hello is not None and self.hello.collector == "ZGC"

    def _disconnect(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            channel.close()
