"""Weka's Naive Bayes, which every method here shares.

Unlike scikit-learn's `GaussianNB`, it rounds each metric to a precision, and takes as likelihood
the normal distribution's mass over that interval. GIS trains a million models, so training and
prediction work in arrays that are made once.

>>> model = fit(np.array([[1.0], [2.0], [8.0], [9.0]]), np.array([False, False, True, True]))
>>> probability(model, np.array([[0.0], [10.0]])).round(3)
array([0., 1.])
"""

import numpy as np

from dq.learners import checks
from dq.learners.coding import encode
from dq.learners.naive_bayes.prediction import add_up, predictor_for, weigh
from dq.learners.naive_bayes.training import BayesModel, train, trainer_for
from dq.measures import Flags, Floats

__all__ = ["BayesModel", "fit", "probability"]

_ROWS_AT_ONCE = 2048


def fit(metrics: Floats, defective: Flags) -> BayesModel:
    """The model of some labelled rows."""
    trainer = trainer_for(encode(checks.metrics(metrics)))
    rows = np.arange(len(metrics), dtype=np.uint32)
    train(trainer, rows, checks.labels(defective, len(rows)))
    return trainer.model


def probability(model: BayesModel, metrics: Floats) -> Floats:
    """For each row, the probability that it is defective."""
    metrics = checks.metrics(metrics, len(model.precision))
    model = BayesModel(*map(np.array, model))  # A read-only array would be compiled for anew.
    odds = np.empty(len(metrics))
    for start in range(0, len(metrics), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        predictor = predictor_for(encode(metrics[rows]))
        weigh(predictor, model, 0)
        add_up(predictor)
        odds[rows] = predictor.odds[:, 0]
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-odds)))
