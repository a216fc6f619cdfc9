"""What the estimators share."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from dq.measures import Flags, Floats


class DefectClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier of two classes. The later in sorted order, such as True or 1, is defective.

    A subclass gives `_fit` and `_probability`, which get checked arrays.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the pool's metrics `X` and labels `y`."""
        self._fit(*self._pool(X, y))
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """For each target row, the probabilities that it is clean and that it is defective."""
        probability = self._probability(self._target(X))
        return np.column_stack([1 - probability, probability])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """For each target row its class, which is defective at a probability of 0.5 or more."""
        is_flagged = self.predict_proba(X)[:, 1] >= 0.5
        return np.asarray(self.classes_[is_flagged.astype(int)])

    def _fit(self, metrics: Floats, defective: Flags) -> None:
        raise NotImplementedError

    def _probability(self, target: Floats) -> Floats:
        raise NotImplementedError

    def _pool(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Flags]:
        metrics, labels = validate_data(self, X, y, dtype=np.float64, copy=True)
        check_classification_targets(labels)
        classes, numbers = np.unique(labels, return_inverse=True)
        if len(classes) != 2:
            found = "one class" if len(classes) == 1 else f"{len(classes)} classes"
            raise ValueError(
                f"Only binary classification is supported. The labels have {found}: give both "
                "clean and defective rows, for example as `bugs > 0`."
            )
        self.classes_ = classes
        return metrics, numbers == 1

    def _target(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, dtype=np.float64, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
