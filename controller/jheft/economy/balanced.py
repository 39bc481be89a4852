"""The `balanced` rule: buy headroom until the last 1% of time saved costs `marginal_yield`% of the process's memory.

GC's share of time is about pressure / headroom, where pressure is measured. With R = outside + live + headroom,
the least of ln R + marginal_yield * pressure / headroom lies at headroom^2 = marginal_yield * pressure * R.
The root halves every error in the measurement, so the rule converges even where that model is poor.
"""

import math

from jheft.economy.observation import MEGABYTE, Period, Proposal
from jheft.policy.model import Balanced
from jheft.units import format_size

_LEAST_HEADROOM = 32 * MEGABYTE
_LEAST_HEADROOM_SHARE = 0.35
# Pauses that copy a growing live set cost the same in any heap, so there has to be an end to buying.
_MOST_HEADROOM_SHARE = 3.0

_RECENT_SECONDS = 1.5
_LONGEST_MEMORY_SECONDS = 20.0
# Above this, marking and pauses come in lumps so long that the averages must lengthen with them.
_QUICK_LIVE_BYTES = 128 * MEGABYTE
_GROW_ON_RECENT, _GROW_ON_USUAL, _SHRINK_BELOW = 1.3, 1.12, 0.85

_FIRST_PATIENCE, _MOST_PATIENCE = 2.0, 300.0
_REGRET_SECONDS = 120.0

# G1 marks without rest once old + young pass this share of the heap, and its young generation would fill all.
_MARKING_STARTS_AT = 0.85
_YOUNG_SHARE_OF_ROOM = 0.75


def ideal_headroom(pressure: float, fixed_bytes: float, marginal_yield: float) -> float:
    price = marginal_yield * pressure
    return (price + math.sqrt(price * price + 4 * price * fixed_bytes)) / 2


class _Average:
    """Exponentially weighted over time, and unbiased from its first value."""

    def __init__(self) -> None:
        self._sum = self._weight = 0.0

    def add(self, value: float, seconds: float, memory_seconds: float) -> float:
        kept = math.exp(-seconds / memory_seconds)
        self._sum = self._sum * kept + value * (1 - kept)
        self._weight = self._weight * kept + (1 - kept)
        return self._sum / self._weight


class BalancedStrategy:
    def __init__(self, policy: Balanced) -> None:
        self._marginal_yield = policy.marginal_yield
        self._recent, self._usual, self._share = _Average(), _Average(), _Average()
        self._age = 0.0
        self._patience = _FIRST_PATIENCE
        self._spare_since: float | None = None
        self._most_wanted = 0.0
        self._shrunk_at: float | None = None

    def propose(self, period: Period, target_bytes: int) -> Proposal | None:
        self._age += period.seconds
        pressure = period.gc_share * max(period.committed_bytes - period.live_bytes, _LEAST_HEADROOM)
        slowness = max(1.0, period.live_bytes / _QUICK_LIVE_BYTES)
        recent_seconds = slowness * _RECENT_SECONDS
        memory_seconds = min(max(self._age / 4, recent_seconds), slowness * _LONGEST_MEMORY_SECONDS)
        recent = self._wanted(self._recent.add(pressure, period.seconds, recent_seconds), period)
        usual = self._wanted(self._usual.add(pressure, period.seconds, memory_seconds), period)
        share = self._share.add(period.gc_share, period.seconds, recent_seconds)
        inputs = {"gc_share": share, "wanted_recently_bytes": recent, "wanted_usually_bytes": usual}
        state = f"GC takes {share:.1%} of the time with {format_size(period.live_bytes)} live"

        grown = max(usual, (recent + usual) / 2)
        surging = recent > _GROW_ON_RECENT * target_bytes
        if usual > _GROW_ON_USUAL * target_bytes or (surging and grown > _GROW_ON_USUAL * target_bytes):
            self._note_growth(period.now)
            return Proposal(grown, f"{state}: more heap pays for itself", inputs)
        if self._has_been_spare(period, max(recent, usual), target_bytes):
            self._shrunk_at, self._spare_since = period.now, None
            return Proposal(self._most_wanted, f"{state}: the rest of the heap buys too little", inputs)
        return None

    def starved(self, now: float) -> None:
        self._note_growth(now)

    def young_share(self, live_bytes: int, target_bytes: int) -> float | None:
        return max(0.1, _YOUNG_SHARE_OF_ROOM * (_MARKING_STARTS_AT - live_bytes / target_bytes))

    def _wanted(self, pressure: float, period: Period) -> float:
        fixed = period.live_bytes + period.outside_heap_bytes
        headroom = min(ideal_headroom(pressure, fixed, self._marginal_yield), _MOST_HEADROOM_SHARE * fixed)
        return period.live_bytes + max(headroom, _LEAST_HEADROOM, _LEAST_HEADROOM_SHARE * period.live_bytes)

    def _note_growth(self, now: float) -> None:
        """A shrink that had to be undone makes the next one wait longer, so a steady load settles."""
        self._spare_since = None
        if self._shrunk_at is not None and now - self._shrunk_at < max(_REGRET_SECONDS, self._patience):
            self._patience = min(max(4 * self._patience, self._age / 2), _MOST_PATIENCE)
        self._shrunk_at = None

    def _has_been_spare(self, period: Period, wanted: float, target_bytes: int) -> bool:
        if wanted >= _SHRINK_BELOW * target_bytes:
            self._spare_since = None
            return False
        if self._spare_since is None:
            self._spare_since, self._most_wanted = period.now, wanted
        self._most_wanted = max(self._most_wanted, wanted)
        # After System.gc() the default JVM would have shrunk at once.
        return period.collected_explicitly or period.now - self._spare_since >= self._patience
