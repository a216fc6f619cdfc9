import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, ndtr

from dq import DqError
from dq.learners import naive_bayes
from dq.learners.simd import elementary


def probability(train, defective, test):
    return naive_bayes.probability(naive_bayes.fit(np.array(train), defective), np.array(test))


def by_the_book(train, defective, test):
    """Weka's rules, one class and metric at a time, with SciPy's normal distribution."""
    logs = []
    for members in (~defective, defective):
        total = np.log((members.sum() + 1) / (len(train) + 2))
        for column, asked in zip(train.T, test.T, strict=True):
            values = np.unique(column)
            p = np.ptp(values) / (len(values) - 1) if len(values) > 1 else 0.01
            own, x = np.rint(column[members] / p) * p, np.rint(asked / p) * p
            m, s = (own.mean(), max(own.std(), p / 6)) if len(own) else (0, p / 6)
            mass = ndtr((x - m + p / 2) / s) - ndtr((x - m - p / 2) / s)
            total = total + np.log(np.maximum(mass, 1e-75))
        logs.append(total)
    return expit(logs[1] - logs[0])


def test_a_case_worked_by_hand():
    # The precision is 2. The clean rows have mean 1 and deviation 1, and the defective ones 4 and
    # 1/3. For 1.4, which rounds to 2, the masses from 1 to 3 are those of z 0 to 2 and -9 to -3.
    clean, faulty = 0.47724987 * 3 / 5, 0.00134990 * 2 / 5
    found = probability([[0], [2], [4]], [False, False, True], [[1.4]])
    assert found == pytest.approx([faulty / (clean + faulty)], rel=1e-5)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(1, 60),
    metrics=st.integers(1, 18),
    digits=st.sampled_from([-1, 0, 1, 12]),
    share=st.sampled_from([0, 0.3, 1]),
)
def test_any_table_gives_the_probabilities_of_wekas_rules(seed, rows, metrics, digits, share):
    random = np.random.default_rng(seed)
    table = (random.lognormal(size=(rows + 20, metrics)) - 1).round(digits)
    train, test, defective = table[:rows], table[rows:], random.random(rows) < share
    expected = by_the_book(train, defective, test)
    assert probability(train, defective, test) == pytest.approx(expected, abs=1e-9)


def test_the_upper_tail_vanishes_as_in_weka_but_the_lower_does_not():
    train, defective = [[-1], [1], [-2], [2]], [False, False, True, True]
    above, below = probability(train, defective, [[25], [-25]])
    assert above == 0.5
    assert below == pytest.approx(1)


def test_thousands_of_metrics_do_not_underflow():
    random = np.random.default_rng(0)
    table, defective = random.normal(size=(240, 3000)), np.arange(200) < 100
    expected = by_the_book(table[:200], defective, table[200:])
    assert ((expected > 0.001) & (expected < 0.999)).any()
    assert probability(table[:200], defective, table[200:]) == pytest.approx(expected, abs=1e-8)


def test_a_long_table_of_distinct_values_far_from_zero_keeps_its_digits():
    random = np.random.default_rng(0)
    defective = random.random(50_000) < 0.3
    table = 1e4 + random.normal(size=(50_000, 2)) + defective[:, None]
    expected = by_the_book(table, defective, table[:5000])
    assert probability(table, defective, table[:5000]) == pytest.approx(expected, abs=1e-9)


def test_an_empty_target_has_no_probabilities():
    assert probability([[1]], [True], np.empty((0, 1))).shape == (0,)


def test_the_elementary_functions_are_good_to_twelve_digits():
    z, x = np.linspace(-19, 9, 561), np.geomspace(1e-75, 1e75, 1000)
    np.testing.assert_allclose([elementary.phi(one) for one in z], ndtr(z), rtol=2e-12)
    np.testing.assert_allclose([elementary.log(one) for one in x], np.log(x), rtol=1e-12)


@pytest.mark.parametrize(
    ("train", "defective", "test", "message"),
    [
        (np.empty((0, 2)), [], [[1, 2]], "nothing to learn from"),
        ([[1, np.inf]], [True], [[1, 2]], "Metric 2 has the value inf"),
        ([[1, 2]], [True], [[np.nan, 2]], "Metric 1 has the value nan"),
        ([[1, 2]], [True], [[1]], "Give rows of 2 metrics"),
        ([[1], [2]], [True], [[1]], "1 labels for 2 rows"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(train, defective, test, message):
    with pytest.raises(DqError, match=message):
        probability(train, defective, test)
