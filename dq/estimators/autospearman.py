"""AutoSpearman as a transformer."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from dq.errors import DqError
from dq.learners import autospearman
from dq.measures import Flags


class AutoSpearman(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Drops metrics that others predict (Jiarpakdee et al. 2018). It reads no labels.

    No two that it keeps have a rank correlation of `correlation` or more, and none has a variance
    inflation factor of `inflation` or more. In a `Pipeline` it is fitted on training rows only.

    >>> AutoSpearman().fit([[1, 10, 2], [2, 30, 4], [3, 90, 1], [4, 99, 3]]).get_support()
    array([False,  True,  True])
    """

    def __init__(
        self,
        correlation: float = autospearman.CORRELATION,
        inflation: float = autospearman.INFLATION,
    ) -> None:
        self.correlation = correlation
        self.inflation = inflation

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Choose among the columns of `X`."""
        if not (0 < self.correlation <= 1 and self.inflation > 1):
            raise DqError("Give a correlation above 0 and up to 1, and an inflation above 1.")
        metrics = validate_data(self, X, dtype=np.float64)
        kept = autospearman.select(metrics, self.correlation, self.inflation)
        self.support_ = np.isin(range(metrics.shape[1]), kept)
        return self

    def _get_support_mask(self) -> Flags:
        """The one method that scikit-learn asks a selector to provide."""
        check_is_fitted(self)
        return self.support_
