"""The recommended cross-project method: ridge regression on each dataset's own log scale.

Every dataset, the target too, is standardised by its own values, so units do not matter and a
target is predicted as a whole. docs/recommended.md has the evidence for each step.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dq.learners.coding import Coded, encode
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


@dataclass(frozen=True)
class Sums:
    """All that one dataset's rows teach. Any pool that has just these rows of it can use them."""

    rows: int
    worth: float
    """From 0, for a dataset of one class, towards 1 for a huge one."""
    pull: Floats
    """By metric, its mean in the defective modules less that in the clean."""
    pull_variance: float
    """The square of that difference's standard error."""
    products: Floats
    """Of each metric with each. With fewer rows than metrics, the rows are kept instead."""


def fit(
    metrics: Floats, defective: Flags, datasets: Codes, projects: Codes, size: int | None = None
) -> RidgeModel:
    """Learn from a pool whose rows carry the codes of their dataset and project.

    `size` is the column that measures size, if any. A dataset of one class teaches nothing, and a
    pool of such datasets, or of none, leaves just the rule of thumb.
    """
    order, counts = datasets.argsort(kind="stable"), np.unique(datasets, return_counts=True)[1]
    sources = [
        (projects[rows[0]], sums(encode(metrics[rows]), defective[rows]))
        for rows in np.split(order, counts.cumsum())[:-1]
    ]
    model = from_sums(sources, metrics.shape[1], size)
    return RidgeModel(model.weights, model.row_weights[order.argsort()])


def sums(table: Coded, defective: Flags) -> Sums:
    """Of one dataset."""
    (rows, metrics), share = table.codes.shape, np.count_nonzero(defective) / len(defective)
    if not (information := rows * share * (1 - share)):
        return Sums(rows, 0, np.zeros(metrics), 0, np.empty((0, metrics)))
    scaled = standardise(table)
    # Both classes pull equally hard, however rare defects are in this dataset.
    contrast = np.where(defective, 1 / share, -1 / (1 - share))
    return Sums(
        rows,
        worth=information / (information + HALF_EVIDENCE),
        pull=contrast @ scaled / rows,
        pull_variance=1 / information,
        products=scaled if rows < metrics else scaled.T @ scaled,
    )


def from_sums(sources: Sequence[tuple[int, Sums]], metrics: int, size: int | None) -> RidgeModel:
    """As `fit`, from each dataset's project and sums. The rows are in the order of those."""
    datasets = [each for _, each in sources]
    releases = Counter(project for project, each in sources if each.worth)
    evidence = np.array([each.worth / (releases[project] or 1) ** 0.5 for project, each in sources])
    total = evidence.sum()
    shares, trust = evidence / (total or 1), total / (total + RULE_OF_THUMB_EVIDENCE)
    rows = np.array([each.rows for each in datasets], int)
    pull = shares @ np.reshape([each.pull for each in datasets], (len(datasets), metrics))
    error = np.sqrt(shares**2 @ [each.pull_variance for each in datasets])
    learned = _ridge([each.products for each in datasets], shares / rows, pull)
    assumed = _rule_of_thumb(pull, error, size)
    return RidgeModel(trust * learned + (1 - trust) * assumed, np.repeat(shares / rows, rows))


def contributions(model: RidgeModel, metrics: Floats) -> Floats:
    """What each metric adds to the logit of each module's score, against the target's average."""
    return standardise(encode(metrics)) * model.weights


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
    return sigmoid(above), above > 0


def sigmoid(logits: Floats) -> Floats:
    return np.add(1, np.tanh(logits / 2), dtype=float) / 2


def standardise(table: Coded) -> Floats:
    """Z-scores of `log(x - minimum + offset)`, for each metric; 0 for a constant one.

    The offset is half the median of the positive `x - minimum`, so it has the metric's own unit.
    The work is done once for each distinct value. Values that no row holds count for nothing.
    """
    codes, (rows, metrics) = table.codes.astype(np.intp), table.codes.shape
    counts = np.bincount(codes.ravel(), minlength=len(table.values))
    starts, lengths, counted = table.starts[:-1], np.diff(table.starts), counts.cumsum()

    def ranked(rank: NDArray[np.intp] | int) -> NDArray[np.intp]:
        """The code of each metric's value of some rank, from 0."""
        return np.asarray(counted.searchsorted(rows * np.arange(metrics) + rank, "right"))

    least = ranked(0)
    excess = np.maximum(table.values - table.values[least].repeat(lengths), 0)
    first, last = np.minimum(counts[least], rows - 1), rows - 1
    median = (excess[ranked((first + last) // 2)] + excess[ranked((first + last + 1) // 2)]) / 2
    logs: Floats = np.log(excess + np.where(median > 0, median / 2, 1).repeat(lengths))
    logs -= (np.add.reduceat(logs * counts, starts) / rows).repeat(lengths)
    deviations = np.sqrt(np.add.reduceat(logs * logs * counts, starts) / rows)
    logs /= np.where(median > 0, deviations, 1).repeat(lengths)
    return logs.take(codes)


def _ridge(products: Sequence[Floats], row_weights: Floats, pull: Floats) -> Floats:
    """Weighted ridge regression, solved over the rows or the metrics, whichever are fewer."""
    metrics, weighted = len(pull), list(zip(row_weights.tolist(), products, strict=True))
    short = (weight**0.5 * rows for weight, rows in weighted if len(rows) < metrics)
    x = np.vstack([np.empty((0, metrics)), *short])
    if sum(map(len, products)) < metrics:
        by_row = np.linalg.solve(x @ x.T + RIDGE * np.eye(len(x)), x @ pull)
        return np.asarray((pull - x.T @ by_row) / RIDGE)
    total = x.T @ x + RIDGE * np.eye(metrics)
    for weight, square in weighted:
        if len(square) == metrics:
            total += weight * square
    return np.linalg.solve(total, pull).astype(float)


def _rule_of_thumb(pull: Floats, error: float, size: int | None) -> Floats:
    """Half the weight for size, and the rest in equal parts.

    More of a metric is worse, unless defective modules have less of it by two standard errors.
    """
    weights = np.full(len(pull), 1 / len(pull))
    if size is not None:
        weights = (weights + (np.arange(len(pull)) == size)) / 2
    return np.where(pull < -2 * error, -weights, weights)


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
