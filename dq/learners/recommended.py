"""The recommended cross-project method: logistic regression on each dataset's own ranks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dq.measures import Flags, Floats

Codes = NDArray[np.integer]


@dataclass(frozen=True)
class Model:
    """A weight for each metric, and the weight that each row of the pool had in learning them."""

    weights: Floats
    row_weights: Floats


def fit(
    metrics: Floats, defective: Flags, datasets: Codes, projects: Codes, size: int | None = None
) -> Model:
    """Learn from a pool whose rows carry the codes of their dataset and project."""
    ranks, weight = np.zeros(metrics.shape), np.zeros(len(metrics))
    for code in np.unique(datasets):
        rows = np.flatnonzero(datasets == code)
        ranks[rows] = _ranks(metrics[rows])
        counts = np.bincount(defective[rows], minlength=2)
        releases = len(np.unique(datasets[projects == projects[rows[0]]]))
        weight[rows] = counts.all() / counts[defective[rows].astype(int)] / releases
    weights = np.zeros(metrics.shape[1])
    for _ in range(5):
        p = 1 / (1 + np.exp(-ranks @ weights))
        curvature = (ranks.T * (weight * p * (1 - p))) @ ranks + np.eye(len(weights))
        weights += np.linalg.solve(curvature, ranks.T @ (weight * (defective - p)) - weights)
    return Model(weights, weight)


def contributions(model: Model, metrics: Floats) -> Floats:
    """What each metric adds to each module's log-odds, against the target's typical module."""
    return _ranks(metrics) * model.weights


def predict(model: Model, metrics: Floats) -> tuple[Floats, Flags]:
    """A score from 0 to 1 for each module of one whole target, and the modules to flag."""
    odds = contributions(model, metrics).sum(axis=1)
    return 1 / (1 + np.exp(-odds)), odds > 0


def _ranks(metrics: Floats) -> Floats:
    ranks = np.empty(metrics.shape)
    for column, values in enumerate(metrics.T):
        _, block, counts = np.unique(values, return_inverse=True, return_counts=True)
        ranks[:, column] = (counts.cumsum() - counts / 2)[block] / len(values) - 0.5
    return ranks
