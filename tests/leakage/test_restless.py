import numpy as np
import pytest
from scipy import stats

from dq.leakage import restless


@pytest.mark.parametrize("seed", range(10))
def test_only_the_metric_that_moves_where_the_code_does_not_is_restless(seed):
    random = np.random.default_rng(seed)
    old, new = random.integers(0, 90, (2, 7, 300)).astype(float)
    moving, gappy, empty = random.permutation(7)[:3]
    new[:, :150] = old[:, :150]
    new[moving] = random.integers(0, 90, 300)
    old[gappy, ::3] = old[empty] = new[empty] = np.nan
    # The datasets share the names 20 to 299.
    ours = restless.NamedCells(np.arange(300), old)
    theirs = restless.NamedCells(np.arange(20, 300), new[:, 20:])
    assert restless.metrics(ours, theirs).tolist() == [moving]
    assert restless.metrics(theirs, ours).tolist() == [moving]

    known = [values[~np.isnan(values)] for values in np.delete(old, empty, axis=0)]
    bits = [stats.entropy(np.unique_counts(values).counts, base=2) for values in known]
    assert restless._entropies(np.delete(old, empty, axis=0)) == pytest.approx(bits)


def test_datasets_that_share_no_name_show_nothing():
    ours, theirs = (restless.NamedCells(np.arange(n, n + 9), np.ones((4, 9))) for n in (0, 9))
    assert restless.metrics(ours, theirs).tolist() == []
