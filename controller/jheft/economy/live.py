"""The live size of a G1 heap, without a full collection."""

from collections import deque

from jheft.economy.observation import Observation

_SETTLE_SECONDS = 1.5
_SETTLE_PAUSES = 6


class LiveSize:
    """What a pause retains overstates the live size, until marking and the mixed pauses after it have run.

    So a low reading counts at once, and a higher one only when those pauses have had their chance.
    """

    def __init__(self) -> None:
        self._lows: deque[Observation] = deque()

    def update(self, now: Observation) -> int:
        while self._lows and self._lows[-1].least_retained_bytes >= now.least_retained_bytes:
            self._lows.pop()
        self._lows.append(now)
        while self._is_outdated(self._lows[0], now):
            self._lows.popleft()
        # Before any marking there is nothing better than the latest pause.
        return self._lows[0].least_retained_bytes or now.least_retained_bytes or now.retained_bytes

    @staticmethod
    def _is_outdated(low: Observation, now: Observation) -> bool:
        if now.explicit_pauses > low.explicit_pauses:
            return True
        return now.time - low.time > _SETTLE_SECONDS and now.pauses - low.pauses > _SETTLE_PAUSES
