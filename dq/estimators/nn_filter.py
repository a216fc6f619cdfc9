"""The NN filter as an estimator."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dq.estimators.base import DefectClassifier
from dq.learners import naive_bayes, neighbours
from dq.measures import Flags, Floats


class NNFilter(DefectClassifier):
    """Naive Bayes on the pool rows nearest to the target (Turhan et al. 2009).

    Each target row keeps its `k` nearest under `distance`: euclidean, manhattan or chebyshev. The
    rows kept depend on the whole target, so predict it in one call.

    >>> pool, labels = [[1], [2], [8], [9], [50]], [0, 0, 1, 1, 0]
    >>> NNFilter(k=2).fit(pool, labels).sample_indices([[0], [10]])
    array([0, 1, 2, 3])
    """

    def __init__(self, k: int = 10, *, distance: str = "euclidean") -> None:
        self.k = k
        self.distance = distance

    def sample_indices(self, X: ArrayLike) -> NDArray[np.intp]:
        """The pool rows, rising, that the model for the target `X` learns from."""
        return self._nearest(self._target(X))

    def _fit(self, metrics: Floats, defective: Flags) -> None:
        neighbours.check(self.k, self.distance)
        self.pool_, self.defective_ = metrics, defective

    def _probability(self, target: Floats) -> Floats:
        rows = self._nearest(target)
        model = naive_bayes.fit(self.pool_[rows], self.defective_[rows])
        return naive_bayes.probability(model, target)

    def _nearest(self, target: Floats) -> NDArray[np.intp]:
        return neighbours.nn_filter(self.pool_, target, self.k, self.distance)
