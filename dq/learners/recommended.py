"""The recommended cross-project method: ridge regression on each dataset's own log scale.

Every dataset, the target too, is standardised by its own values, so units do not matter and a
target is predicted as a whole. docs/recommended.md has the evidence for each step.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dq.measures import Flags, Floats

Codes = NDArray[np.integer]

RIDGE = 1.0
# A dataset with about this many modules in its rarer class counts half as much as a huge one.
HALF_EVIDENCE = 10
# The rule of thumb counts as much as this many huge datasets.
RULE_OF_THUMB_EVIDENCE = 2


@dataclass(frozen=True)
class RidgeModel:
    """A weight for each metric, and each pool row's share in learning them."""

    weights: Floats
    row_weights: Floats


def fit(
    metrics: Floats, defective: Flags, datasets: Codes, projects: Codes, size: int | None = None
) -> RidgeModel:
    """Learn from a pool whose rows carry the codes of their dataset and project.

    `size` is the column that measures size, if any. A dataset of one class teaches nothing, and a
    pool of such datasets, or of none, leaves just the rule of thumb.
    """
    sources = [rows for rows in rows_of_each(datasets) if 0 < defective[rows].sum() < len(rows)]
    releases = Counter(projects[rows[0]] for rows in sources)
    scaled, contrast, evidence = np.zeros(metrics.shape), *np.zeros((2, len(metrics)))
    for rows in sources:
        share = defective[rows].mean()
        scaled[rows] = standardise(metrics[rows])
        # Both classes pull equally hard, however rare defects are in this dataset.
        contrast[rows] = np.where(defective[rows], 1 / share, -1 / (1 - share))
        information = len(rows) * share * (1 - share)
        worth = information / (information + HALF_EVIDENCE)
        evidence[rows] = worth / np.sqrt(releases[projects[rows[0]]]) / len(rows)
    total = evidence.sum()
    row_weights = evidence / (total or 1)
    trust = total / (total + RULE_OF_THUMB_EVIDENCE)
    learned = _ridge(scaled, contrast, row_weights)
    assumed = _rule_of_thumb(scaled, contrast * row_weights, size)
    return RidgeModel(trust * learned + (1 - trust) * assumed, row_weights)


def contributions(model: RidgeModel, metrics: Floats) -> Floats:
    """What each metric adds to the logit of each module's score, against the target's average."""
    return standardise(metrics) * model.weights


def logits(model: RidgeModel, metrics: Floats) -> Floats:
    # Rounding keeps the last bits, which vary with units and row order, from breaking ties.
    summed: Floats = contributions(model, metrics).sum(axis=1).round(10)
    return summed


def predict(model: RidgeModel, metrics: Floats) -> tuple[Floats, Flags]:
    """A score from 0 to 1 for each module of one whole target, and flags on those above 0.5.

    A score places a module within its target. It is not the probability of a defect.
    """
    above = logits(model, metrics)
    above -= _natural_break(above)
    return (1 + np.tanh(above / 2)) / 2, above > 0


def standardise(metrics: Floats) -> Floats:
    """Z-scores of `log(x - minimum + offset)`, for each metric; 0 for a constant one.

    The offset is half the median of the positive `x - minimum`, so it has the metric's own unit.
    """
    excess = metrics - metrics.min(axis=0)
    ordered, columns = np.sort(excess, axis=0), np.arange(excess.shape[1])
    last = len(excess) - 1
    first = np.minimum((excess == 0).sum(axis=0), last)
    median = (ordered[(first + last) // 2, columns] + ordered[(first + last + 1) // 2, columns]) / 2
    logs: Floats = np.log(excess + np.where(median > 0, median / 2, 1))
    logs -= logs.mean(axis=0)
    logs /= np.where(median > 0, logs.std(axis=0), 1)
    return logs


def rows_of_each(codes: Codes) -> list[NDArray[np.intp]]:
    _, counts = np.unique(codes, return_counts=True)
    return np.split(codes.argsort(kind="stable"), counts.cumsum()[:-1])


def _ridge(features: Floats, response: Floats, row_weights: Floats) -> Floats:
    """Weighted ridge regression, solved over the rows or the columns, whichever are fewer."""
    root = np.sqrt(row_weights)
    x, y = features * root[:, None], response * root
    penalty = RIDGE * np.eye(min(x.shape))
    if len(x) < x.shape[1]:
        return x.T @ np.linalg.solve(x @ x.T + penalty, y)
    return np.linalg.solve(x.T @ x + penalty, x.T @ y).astype(float)


def _rule_of_thumb(scaled: Floats, pull: Floats, size: int | None) -> Floats:
    """Half the weight for size, and the rest in equal parts.

    More of a metric is worse, unless defective modules have less of it by two standard errors.
    """
    columns = scaled.shape[1]
    weights = np.full(columns, 1 / columns)
    if size is not None:
        weights = (weights + (np.arange(columns) == size)) / 2
    return np.where(pull @ scaled < -2 * np.linalg.norm(pull), -weights, weights)


def _natural_break(values: Floats) -> float:
    """The middle of the gap between the two groups that leave least variance within (Otsu's)."""
    ordered = np.sort(values)
    # Unless it is pulled in, one absurd value makes a group of its own.
    reach = 3 * ordered.std()
    centred = (ordered - ordered.mean()).clip(-reach, reach)
    lower = np.arange(1, len(values))
    between = (centred - centred.mean()).cumsum()[:-1] ** 2 / (lower * (len(values) - lower))
    last_lower = between.argmax() if len(between) else 0
    return float(ordered[last_lower : last_lower + 2].mean())
