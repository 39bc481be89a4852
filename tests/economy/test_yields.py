import math
import random

import pytest

from jheft.economy.yields import compare, mean_ratio, yield_of
from jheft.record.yields import Pair, Trial


def pair(memory_ratio, time_ratio):
    return Pair(Trial(10.0, 1_000_000, 0), Trial(10.0 * time_ratio, round(1_000_000 * memory_ratio), 0))


def test_yield_is_saving_over_slowdown():
    result = compare([pair(0.6, 1.08)])
    assert (result.memory_saved.value, result.slowdown.value, result.yield_.value) == pytest.approx((0.4, 0.08, 5))
    assert result.yield_.low is None


@pytest.mark.parametrize("slowdown", [0.01, 0.0, -0.2])
def test_the_slowdown_counts_as_at_least_one_percent(slowdown):
    assert yield_of(0.3, slowdown) == pytest.approx(30)


def test_every_interval_holds_its_value_even_when_memory_was_lost():
    rng = random.Random(1)
    for _ in range(200):
        result = compare([pair(rng.uniform(0.5, 1.5), rng.uniform(0.9, 1.2)) for _ in range(rng.randint(2, 6))])
        for interval in (result.memory_saved, result.slowdown, result.yield_):
            assert interval.low <= interval.value <= interval.high


@pytest.mark.parametrize("pairs", [2, 5, 6, 30])
def test_intervals_cover_the_truth_95_times_in_100(pairs):
    rng = random.Random(pairs)
    intervals = [mean_ratio([1.1 * math.exp(rng.gauss(0, 0.05)) for _ in range(pairs)]) for _ in range(2000)]
    assert sum(each.low <= 1.1 <= each.high for each in intervals) / 2000 == pytest.approx(0.95, abs=0.015)
