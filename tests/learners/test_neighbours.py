import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dq import DqError
from dq.learners.neighbours import DISTANCES, nn_filter


def in_whole_numbers(pool, target, k, distance):
    """Every distance, exactly: the spans are put on a common denominator."""
    spans = np.ptp(pool, axis=0)
    weights = np.where(spans, np.lcm.reduce(spans[spans > 0], initial=1) // spans.clip(1), 0)
    gaps = np.abs(target[:, None] - pool) * weights
    lengths = {"euclidean": (gaps**2).sum(2), "manhattan": gaps.sum(2), "chebyshev": gaps.max(2)}
    last = np.sort(lengths[distance])[:, [min(k, len(pool)) - 1]]
    firsts = np.unique(pool, axis=0, return_index=True)[1]
    return np.intersect1d(firsts, np.flatnonzero((lengths[distance] <= last).any(axis=0)))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    rows=st.sampled_from([1, 5, 128, 129, 1500]),
    targets=st.sampled_from([1, 7, 140]),
    sizes=st.lists(st.sampled_from([1, 2, 4, 11, 31]), min_size=1, max_size=9),
    k=st.integers(1, 12),
    distance=st.sampled_from([*DISTANCES]),
)
def test_the_filter_keeps_what_exact_arithmetic_keeps(seed, rows, targets, sizes, k, distance):
    random = np.random.default_rng(seed)
    pool = random.integers(sizes, size=(rows, len(sizes)))
    target = random.integers(-2, np.add(sizes, 2), size=(targets, len(sizes)))
    expected = in_whole_numbers(pool, target, k, distance)
    assert nn_filter(pool, target, k, distance).tolist() == expected.tolist()


@pytest.mark.parametrize("distance", DISTANCES)
def test_a_pool_of_many_regions_gives_what_exact_arithmetic_keeps(distance):
    random = np.random.default_rng(0)
    pool, target = random.integers(200, size=(20_000, 3)), random.integers(-9, 209, size=(60, 3))
    for rows in (target, target[target[:, 0] < 40], target[:1]):
        expected = in_whole_numbers(pool, rows, 40, distance)
        assert nn_filter(pool, rows, 40, distance).tolist() == expected.tolist()


def test_any_number_of_ties_is_kept():
    pool = np.column_stack([np.arange(3000) % 2, np.arange(3000)])
    assert len(nn_filter(pool, [[9, 0]], 1, "chebyshev")) == 1500


def test_repeats_count_as_neighbours_but_are_kept_once():
    pool = np.array([[9], [-0.0], [0], [0], [1], [5]])
    assert nn_filter(pool, [[0]], k=3).tolist() == [1]
    assert nn_filter(pool, [[0]], k=4).tolist() == [1, 4]


def test_metrics_are_scaled_by_the_pools_range():
    pool = np.array([[0, 100], [1, 0], [0, 1000]])
    assert nn_filter(pool, [[0, 0]], k=1).tolist() == [0]


def test_the_three_distances_each_have_their_own_nearest():
    pool = np.array([[0, 10], [8, 4], [7, 7], [10, 0], [10, 10]])
    found = [nn_filter(pool, [[0, 0]], 1, distance).tolist() for distance in DISTANCES]
    assert found == [[1], [0, 3], [2]]


def test_a_row_far_outside_the_pool_still_has_neighbours():
    assert 1 in nn_filter(np.array([[0], [1e-300]]), [[1e150]], k=1)


def test_an_empty_target_keeps_nothing():
    assert nn_filter(np.ones((3, 2)), np.empty((0, 2))).tolist() == []


def test_an_unknown_distance_is_refused_with_the_choices():
    with pytest.raises(DqError, match="Did you mean manhattan"):
        nn_filter(np.ones((3, 2)), np.ones((1, 2)), distance="manhatan")
