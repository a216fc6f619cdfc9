"""Weka's Naive Bayes as an estimator."""

import numpy as np

from dq.estimators.base import DefectClassifier
from dq.learners import naive_bayes
from dq.measures import Flags, Floats


class NaiveBayes(DefectClassifier):
    """Naive Bayes as Weka has it, which is not `GaussianNB`: it rounds each metric first.

    After `fit`, `model_` is the model and `sample_indices_` the rows that it learned from: all.

    >>> NaiveBayes().fit([[1], [2], [8], [9]], [0, 0, 1, 1]).predict([[0], [10]])
    array([0, 1])
    """

    def _fit(self, metrics: Floats, defective: Flags) -> None:
        self.model_ = naive_bayes.fit(metrics, defective)
        self.sample_indices_ = np.arange(len(metrics))

    def _probability(self, target: Floats) -> Floats:
        return naive_bayes.probability(self.model_, target)
