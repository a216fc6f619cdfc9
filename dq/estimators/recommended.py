"""The recommended method as an estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_consistent_length, column_or_1d

from dq.errors import unknown
from dq.estimators.base import DefectClassifier
from dq.learners import recommended
from dq.measures import Floats


class Recommended(DefectClassifier):
    """Ridge regression on log metrics that each dataset standardises for itself.

    `size` is the name or position of the column that measures size, if any. The target is
    standardised too, so predict it in one call; `predict_proba` gives places within it, not
    calibrated probabilities. After `fit`, `model_` has the `weights` of the metrics and the
    `row_weights`, and `sample_indices_` the rows that it learned from.

    >>> pool, labels, groups = [[1], [9], [100], [900]], [0, 1, 0, 1], ["a", "a", "b", "b"]
    >>> Recommended(size=0).fit(pool, labels, groups).predict([[20], [21], [50], [60]])
    array([0, 0, 1, 1])
    """

    def __init__(self, size: str | int | None = None) -> None:
        self.size = size

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        projects: ArrayLike | None = None,
    ) -> Self:
        """Learn from a pool in which `groups` names each row's dataset, and `projects` its project.

        Either stands in for the other. With neither, the pool is one dataset.
        """
        metrics, defective = self._pool(X, y)
        check_consistent_length(metrics, groups, projects)
        project = _codes(groups if projects is None else projects, len(metrics))
        # Two projects can each have a release named 1.0.
        dataset = project * len(metrics) + _codes(groups, len(metrics))
        self.model_ = recommended.fit(metrics, defective, dataset, project, self._size_column())
        self.sample_indices_ = np.flatnonzero(self.model_.row_weights)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """For each target row its class. Where all rows are alike, none is defective."""
        numbers = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[numbers])

    def contributions(self, X: ArrayLike) -> Floats:
        """For each target row and metric, how far it raises the score's logit above the average."""
        target = self._target(X)
        return recommended.contributions(self.model_, target)

    def _probability(self, target: Floats) -> Floats:
        return recommended.predict(self.model_, target)[0]

    def _size_column(self) -> int | None:
        if self.size is None:
            return None
        names = getattr(self, "feature_names_in_", ())
        positions = {str(position): position for position in range(self.n_features_in_)}
        columns = positions | {name: position for position, name in enumerate(names)}
        if str(self.size) not in columns:
            raise unknown("size column", str(self.size), columns)
        return columns[str(self.size)]


def _codes(names: ArrayLike | None, rows: int) -> recommended.Codes:
    if names is None:
        return np.zeros(rows, dtype=int)
    return np.unique(column_or_1d(np.asarray(names, dtype=str)), return_inverse=True)[1]
