import platform

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier

from dq.learners import forest

# Elsewhere scikit-learn may be built to fuse multiplications, which breaks ties another way.
TOLERANCE = 1e-12 if platform.machine().lower() in ("x86_64", "amd64") else 0.2


@settings(derandomize=True, deadline=None, max_examples=20)
@given(
    seed=st.integers(0, 2**32 - 1),
    rows=st.sampled_from([2, 9, 300]),
    digits=st.lists(st.sampled_from([-3, -1, 0, 1, 12]), min_size=1, max_size=17),
    unit=st.sampled_from([1, 1e-6]),
    tried=st.sampled_from([None, 1]),
)
def test_a_seed_gives_the_forest_of_scikit_learn(seed, rows, digits, unit, tried):
    random = np.random.default_rng(seed)
    table = unit * np.column_stack([random.lognormal(size=rows + 40).round(n) for n in digits])
    pool, target = table[random.integers(rows, size=2 * rows)], table[-50:]
    defective = np.r_[False, True, random.random(len(pool) - 2) < 0.3]
    theirs = RandomForestClassifier(max_features=tried or "sqrt", random_state=seed)
    expected = theirs.fit(pool, defective).predict_proba(target)[:, 1]
    found = forest.probability(pool, defective, target, seed, tried)
    assert found == pytest.approx(expected, abs=TOLERANCE)


@pytest.mark.parametrize("label", [False, True])
def test_a_pool_of_one_class_predicts_that_class(label):
    found = forest.probability(np.eye(3), np.full(3, label), np.ones((2, 3)), seed=0)
    assert found.tolist() == [label] * 2


def test_a_value_too_large_for_single_precision_is_still_the_largest():
    pool, defective = np.repeat([[1.0], [1e100]], 20, axis=0), np.arange(40) >= 20
    assert forest.probability(pool, defective, [[2], [1e50]], seed=0).tolist() == [0, 1]
