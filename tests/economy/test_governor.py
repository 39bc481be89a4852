"""The rules in a closed loop with a model of a heap: GC's share of time is pressure / headroom, with noise."""

import math
import random
from dataclasses import replace
from itertools import pairwise

import pytest

from jheft.economy.balanced import ideal_headroom
from jheft.economy.governor import Governor
from jheft.economy.live import LiveSize
from jheft.economy.observation import MEGABYTE as MB
from jheft.economy.observation import Observation
from jheft.policy.loader import load_policy
from jheft.policy.model import Balanced, HeapPolicy

TICK = 0.25
OUTSIDE = 80 * MB
START = Observation(0.0, 0, 400 * MB, 0, 0, 0, 0, 0, 0, 0.0, 0.0, 0.0, 0, 0, 0.0)


class Model:
    def __init__(self, policy=None, *, seed=0, floor=0):
        self.governor = Governor(policy or HeapPolicy(Balanced()), jvm_floor_bytes=floor, jvm_max_bytes=4096 * MB)
        self.now = START
        self.decisions = []
        self.cycles = 0
        self._live_size = LiveSize()
        self._rng = random.Random(seed)

    def run(self, seconds, live, pressure):
        for _ in range(round(seconds / TICK)):
            now = self.now
            share = min(0.9, self._rng.expovariate(1) * pressure / max(now.committed_bytes - live, MB))
            self.step(
                pause_seconds=now.pause_seconds + share * TICK,
                pauses=now.pauses + (2 if pressure else 0),
                retained_bytes=live,
                least_retained_bytes=live,
                rss_bytes=now.committed_bytes + OUTSIDE,
            )
        return self.now.held_bytes

    def step(self, **changes):
        now = replace(self.now, time=self.now.time + TICK, **changes)
        orders = self.governor.step(now, self._live_size.update(now))
        self.decisions += filter(None, [orders.decision])
        self.now = replace(now, held_bytes=orders.target_bytes or 0)
        if orders.cycle:
            self.cycles += 1
            self.now = replace(self.now, committed_bytes=orders.target_bytes, own_cycles=now.own_cycles + 1)
        return orders


def test_the_ideal_headroom_is_the_cheapest():
    def cost(headroom):
        return math.log(200 + headroom) + 4 * 10 / headroom

    best = ideal_headroom(10, 200, 4)
    assert cost(best) < min(cost(best * 0.98), cost(best * 1.02))


@pytest.mark.parametrize("seed", range(20))
def test_a_steady_noisy_load_settles_near_the_ideal(seed):
    rng = random.Random(seed)
    live = rng.randint(10, 600) * MB
    pressure = rng.uniform(0.03, 0.1) * (live + OUTSIDE)
    model = Model(seed=seed)
    target = model.run(600, live, pressure)
    late = [decision for decision in model.decisions if decision.time > 60]
    assert sum(first.action != second.action for first, second in pairwise(late)) <= 2
    assert target == pytest.approx(live + ideal_headroom(pressure, live + OUTSIDE, Balanced().marginal_yield), rel=0.35)


def test_it_follows_a_change_of_phase_both_ways():
    model = Model()
    quiet = model.run(60, 50 * MB, 2 * MB)
    assert model.run(5, 50 * MB, 40 * MB) > 1.5 * quiet
    assert model.run(120, 50 * MB, 2 * MB) < 1.3 * quiet


def test_a_surge_never_shrinks_the_heap():
    model = Model()
    for _ in range(10):
        model.run(40, 50 * MB, MB)
        model.run(1, 50 * MB, 60 * MB)
    assert all("pays for itself" not in each.reason for each in model.decisions if each.action == "shrink")


def test_our_own_marking_of_a_large_idle_heap_is_not_load():
    model = Model()
    model.run(20, 1000 * MB, 0)
    settled = len(model.decisions)
    for _ in range(4000):
        if model.step().cycle:
            done = model.now.own_cycles
            for _ in range(6):
                model.step(own_cycles=done - 1, concurrent_gc_seconds=model.now.concurrent_gc_seconds + TICK)
            model.step(own_cycles=done)
    assert model.cycles > 3
    assert model.decisions[settled:] == []


def test_rare_pauses_get_their_mixed_collections_between_our_cycles():
    model = Model()
    most_pauses = pauses = 0
    for tick in range(2400):
        paused = tick % 40 == 0
        pauses = 0 if model.step(pauses=model.now.pauses + paused).cycle else pauses + paused
        most_pauses = max(most_pauses, pauses)
    assert most_pauses >= 10


def test_a_higher_yield_buys_more_heap():
    lean, generous = (Model(HeapPolicy(Balanced(price))).run(120, 100 * MB, 10 * MB) for price in (2, 16))
    assert generous > 1.5 * lean


@pytest.mark.parametrize("name", ["balanced", "jikes", "m1", "m2"])
def test_targets_stay_within_the_policys_limits(name):
    rng = random.Random(1)
    model = Model(replace_limits(load_policy(name).heap))
    for _ in range(30):
        assert 100 * MB <= model.run(10, rng.randint(1, 500) * MB, rng.uniform(0, 80) * MB) <= 300 * MB
    assert any("limited to 300 MB" in decision.reason for decision in model.decisions)


def replace_limits(heap):
    return HeapPolicy(heap.strategy, min_bytes=100 * MB, max_bytes=300 * MB)


def test_the_jvms_floor_holds_and_its_cost_is_known():
    model = Model(floor=500 * MB)
    assert model.run(60, 20 * MB, 0) == 500 * MB
    assert model.governor.floor_cost_bytes == pytest.approx(448 * MB, rel=0.02)


def test_after_each_trip_of_the_guard_it_rests_longer():
    model = Model()
    model.run(10, 50 * MB, 2 * MB)
    rests = []
    for trips in (1, 2, 3):
        release = model.step(held_bytes=0, guard_trips=trips, guard_pause_share=0.6, committed_bytes=900 * MB).decision
        assert (release.action, release.inputs["pause_share"]) == ("release", 0.6)
        while (orders := model.step()).target_bytes is None:
            pass
        assert orders.target_bytes == 900 * MB
        rests.append(orders.decision.time - release.time)
    assert rests == [0.5, 1, 2]


def test_an_idle_jvm_is_left_almost_alone():
    model = Model()
    model.run(3600, 30 * MB, 0)
    assert model.cycles < 25


def test_garbage_that_mixed_pauses_will_free_is_not_taken_for_live():
    size = LiveSize()
    readings = [(0, 0, 100), (10, 20, 100), (20, 22, 180), (30, 24, 105), (40, 40, 200), (50, 60, 200)]
    seen = [size.update(replace(START, time=t, pauses=n, least_retained_bytes=low)) for t, n, low in readings]
    assert seen == [100, 100, 100, 100, 200, 200]
