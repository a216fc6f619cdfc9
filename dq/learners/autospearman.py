"""AutoSpearman (Jiarpakdee, Tantithamthavorn and Treude, 2018): drop metrics that others predict.

It reads no labels. Worked out from the authors' R package, Rnalytica, whose choices it gives.
"""

import numpy as np

from dq.measures import Floats

CORRELATION = 0.7
INFLATION = 5.0

# Equal correlations differ in their last digits, by the order in which they were summed.
_DECIMALS = 10
# Lets a matrix be inverted although one metric is the sum of others.
_RIDGE = 1e-9


def select(
    metrics: Floats, correlation: float = CORRELATION, inflation: float = INFLATION
) -> list[int]:
    """The columns to keep, rising.

    >>> select(np.array([[1.0, 10, 7, 2], [2, 30, 7, 4], [3, 90, 7, 1], [4, 99, 7, 3]]))
    [1, 3]
    """
    varying = np.flatnonzero((metrics != metrics[:1]).any(axis=0))
    columns = np.ascontiguousarray(metrics.T[varying])
    kept = [*np.setdiff1d(range(len(varying)), [*correlated(ranks(columns)[0], correlation)])]
    pearson = _correlations(columns)
    while len(kept) > 1:
        factors = np.linalg.inv(pearson[np.ix_(kept, kept)] + _RIDGE * np.eye(len(kept))).diagonal()
        if factors.max() < inflation:
            break
        del kept[factors.argmax()]
    return [int(varying[column]) for column in kept]


def correlated(ranked: Floats, correlation: float = CORRELATION) -> dict[int, int]:
    """Each metric to drop for its rank correlation, with the one that made it redundant.

    `ranked` has a row of ranks for each metric. Pairs are taken strongest first, and lose the
    metric that is more like all the others.
    """
    strength = np.abs(_correlations(ranked))
    likeness = strength.sum(axis=0).round(_DECIMALS).tolist()
    strength = strength.round(_DECIMALS)
    pairs = np.argwhere(np.triu(strength >= correlation, 1))
    dropped: dict[int, int] = {}
    for first, second in pairs[np.argsort(-strength[tuple(pairs.T)], kind="stable")].tolist():
        if first not in dropped and second not in dropped:
            dropped |= {first: second} if likeness[first] >= likeness[second] else {second: first}
    return dropped


def ranks(columns: Floats) -> tuple[Floats, Floats]:
    """Each row's ranks from 1, of which equal values share the mean, and the rows sorted.

    >>> ranks(np.array([[5.0, 1, 5, 9]]))[0]
    array([[2.5, 1. , 2.5, 4. ]])
    """
    count, length = columns.shape
    order = (columns.argsort(axis=1) + length * np.arange(count)[:, None]).ravel()
    rising = columns.ravel()[order].reshape(count, length)
    is_new = np.ones(columns.shape, bool)
    is_new[:, 1:] = rising[:, 1:] != rising[:, :-1]
    starts = np.flatnonzero(is_new)
    ties = np.diff(starts, append=columns.size)
    ranked = np.empty(columns.size)
    ranked[order] = np.repeat(starts % length + (ties + 1) / 2, ties)
    return ranked.reshape(count, length), rising


def _correlations(columns: Floats) -> Floats:
    """Pearson's, between rows that all vary. Scaled first, as squares of huge values overflow."""
    scaled = columns / np.abs(columns).max(axis=1, keepdims=True, initial=0)
    scaled -= scaled.mean(axis=1, keepdims=True)
    scaled /= np.linalg.norm(scaled, axis=1, keepdims=True)
    return np.asarray(scaled @ scaled.T)
