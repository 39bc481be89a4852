"""A time series that stays within a number of points however long it runs."""

from typing import Generic, Protocol, TypeVar

from msgspec import field

from jheft.record.model import Record

_FINEST_SPACING = 2.0**-6


class _Timed(Protocol):
    time: float


Sample = TypeVar("Sample", bound=_Timed)


class Series(Record, Generic[Sample], kw_only=True):
    """Keeps the first sample in each slot of `spacing` seconds, and the latest. Slots double when it is full."""

    kept: list[Sample] = field(default_factory=list)
    latest: Sample | None = None
    spacing: float = 0.0

    def add(self, sample: Sample, capacity: int) -> None:
        previous, self.latest = self.latest, sample
        if previous is not None and self._opens_slot(previous):
            self.kept.append(previous)
        self.fit(capacity)

    def fit(self, capacity: int) -> None:
        while len(self.kept) >= capacity:
            self.spacing = max(2 * self.spacing, _FINEST_SPACING)
            candidates, self.kept = self.kept, []
            for sample in candidates:
                if self._opens_slot(sample):
                    self.kept.append(sample)

    def samples(self) -> list[Sample]:
        return [] if self.latest is None else [*self.kept, self.latest]

    def _opens_slot(self, sample: Sample) -> bool:
        if not self.kept or not self.spacing:
            return True
        return sample.time // self.spacing > self.kept[-1].time // self.spacing
