"""Leak-free folds for scikit-learn, assigned by the same SQL as `dq folds`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d

from dq.errors import DqError
from dq.leakage import folds
from dq.spelling import option

_KEYWORDS = {"folds": "n_splits", "repeats": "n_repeats", "seed": "random_state"}


class LeakFreeKFold(BaseCrossValidator):  # type: ignore[misc]
    """Stratified folds in which rows that are equal in `X` are never on both sides of a split.

    Give it the columns that the model will see: rows that differ in 20 metrics can be equal in 7.
    Rows of one of the `groups`, if there are any, stay together too.

    >>> X, y = [[1], [1], [2], [2]], [0, 0, 1, 1]
    >>> sorted(test.tolist() for _, test in LeakFreeKFold(2).split(X, y))
    [[0, 1], [2, 3]]
    """

    def __init__(self, n_splits: int = 10, *, n_repeats: int = 1, random_state: Any = 0) -> None:
        with _own_keywords():
            folds.check_settings(n_splits, n_repeats, seed=0)
        self.n_splits = n_splits
        self.n_repeats = n_repeats
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of splits, over all repeats."""
        return self.n_splits * self.n_repeats

    def _iter_test_masks(
        self, X: ArrayLike, y: ArrayLike | None = None, groups: Any = None
    ) -> Iterator[NDArray[np.bool_]]:
        metrics = check_array(X, dtype=np.float64, ensure_all_finite=False)
        labels = np.zeros(len(metrics)) if y is None else column_or_1d(y)
        check_consistent_length(metrics, labels)
        classes, codes = np.unique(labels, return_inverse=True)
        if len(classes) > 2:
            raise DqError(f"y has {len(classes)} classes. Give two, such as bugs >= 1.")
        if groups is not None:
            check_consistent_length(metrics, groups)
            metrics = _linked(metrics, column_or_1d(groups))
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        with _own_keywords(), folds.connection() as con:
            assigned = folds.assign(
                con,
                metrics,
                codes == 1,
                folds=self.n_splits,
                repeats=self.n_repeats,
                seed=int(seed),
            )
        for fold_of in assigned:
            for fold in range(1, self.n_splits + 1):
                yield fold_of == fold


def _linked(metrics: NDArray[np.float64], groups: NDArray[Any]) -> NDArray[np.float64]:
    """One column, equal for rows that any chain of equal metrics and shared groups links."""
    rows = len(metrics)
    links = [
        np.unique(keys, axis=0, return_inverse=True)[1].ravel()
        for keys in (np.nan_to_num(metrics, nan=np.inf, posinf=np.inf), groups.astype(str))
    ]
    graph = coo_array((np.ones(rows), (links[0], rows + links[1])), shape=(2 * rows, 2 * rows))
    return np.asarray(connected_components(graph, directed=False)[1][links[0], None], float)


@contextmanager
def _own_keywords() -> Iterator[None]:
    """An error of `dq.folds` names its options, which scikit-learn calls otherwise."""
    try:
        yield
    except DqError as error:
        message = str(error)
        for name, keyword in _KEYWORDS.items():
            message = message.replace(option(name), f"{keyword}=")
        raise DqError(message) from None
