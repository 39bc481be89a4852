import pytest

from jheft.economy.matrix import growth_factor
from jheft.policy.loader import load_policy

JIKES = load_policy("jikes").heap.strategy


def test_a_cell_is_returned_as_written():
    assert growth_factor(JIKES, 0.15, 0.60) == pytest.approx(1.25)
    assert growth_factor(JIKES, 0, 0) == pytest.approx(0.9)


def test_between_cells_the_steps_along_both_axes_add_up():
    # From 1.10 at (7%, 30%): half of the 0.10 down, and half of the 0.05 across.
    assert growth_factor(JIKES, 0.11, 0.45) == pytest.approx(1.175)


def test_readings_off_the_axes_take_the_edge():
    assert growth_factor(JIKES, 1.7, 1.2) == pytest.approx(1.5)
    assert growth_factor(JIKES, -0.1, -1) == pytest.approx(0.9)
