import random

import pytest

from jheft.amplify.judge.growth import Axes, growth_of


def scan_points(rounds, growth=6):
    points = [4]
    while (later := points[-1] + max(4, points[-1] // growth)) < rounds:
        points.append(later)
    return points


def grows(count_at, seed, growth):
    """On a noisy clock with one long stall, as on a busy CI machine."""
    chance = random.Random(seed)
    rounds = chance.randrange(200, 5000)
    points = scan_points(rounds, growth)
    stall = chance.randrange(len(points))
    seconds = [0.0]
    for index in range(1, len(points)):
        seconds.append(seconds[-1] + (points[index] - points[index - 1]) * chance.uniform(0.8, 1.25))
        seconds[-1] += 5 * rounds * (index == stall)
    return growth_of([int(count_at(point / rounds, chance)) for point in points], Axes(seconds, points)) is not None


SCHEDULES = pytest.mark.parametrize("growth", [6, 3], ids=["small heap", "large heap"])
GROWING = {
    "steadily": lambda share, _: 200 * share,
    "on top of what was there": lambda share, _: 5000 + 200 * share,
    "among objects that come and go": lambda share, chance: 400 * share + chance.randrange(10),
    "from half way": lambda share, _: max(0, 800 * (share - 0.3)),
}
LEVEL = {
    "constant": lambda _, __: 500,
    "full half way": lambda share, _: min(200, 400 * share),
    "filling ever more slowly": lambda share, _: 1000 * (1 - 0.001**share),
    "coming and going": lambda _, chance: 100 + chance.randrange(10),
    "a few": lambda share, _: 9 * share,
    "one jump": lambda share, _: 1000 * (share > 0.8),
}


@pytest.mark.parametrize("name", GROWING)
@SCHEDULES
def test_growth_is_seen_on_any_clock(name, growth):
    assert all(grows(GROWING[name], seed, growth) for seed in range(200))


@pytest.mark.parametrize("name", LEVEL)
@SCHEDULES
def test_what_levels_off_is_no_growth(name, growth):
    assert not any(grows(LEVEL[name], seed, growth) for seed in range(200))


def test_a_set_up_that_does_nearly_all_the_work_is_no_growth():
    set_up, rounds = scan_points(100_000), scan_points(200)
    work = [*set_up, *(100_000 + each for each in rounds)]
    axes = Axes([each / 1e6 for each in set_up] + [0.1 + each / 100 for each in rounds], work)
    assert growth_of([*set_up, *[100_000] * len(rounds)], axes) is None
    assert growth_of([*[0] * len(set_up), *rounds], axes) is not None
