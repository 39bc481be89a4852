import pytest

from benchmarks import accuracy


@pytest.mark.parametrize("threads", [1, 4])
def test_mixed_sizes_through_shared_code(jdk, threads):
    kind = "virtual" if threads > 1 and jdk.feature >= 21 else "platform"
    figures = accuracy.figures(str(jdk.java), accuracy.MIXED, threads=threads, kind=kind)
    large = [figure for figure in figures if figure.is_large]
    small = [figure for figure in figures if not figure.is_large]

    assert len(large) == 12
    assert [figure for figure in large if abs(figure.relative_error) > 0.1] == []
    # The JVM's sampler cannot be seeded, and a feature's six figures miss together: of six features, 95% bounds
    # let more than three miss once in 10,000 runs. benchmarks/accuracy.py measures the rate itself.
    assert sum(not figure.is_within_bound for figure in small) <= len(small) / 2
    assert [figure for figure in small if abs(figure.estimate - figure.true) > 2.5 * figure.bound] == []
    assert all(figure.bound < 0.1 * figure.true for figure in large)
