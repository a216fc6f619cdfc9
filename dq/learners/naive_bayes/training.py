"""Training: each metric's precision, and its mean and deviation in each class."""

import math
from typing import NamedTuple

import numpy as np

from dq.learners import simd
from dq.learners.coding import Coded, Rows
from dq.learners.compiler import inline_step, kernel, step
from dq.measures import Flags, Floats

DEFAULT_PRECISION = 0.01
LEAST_DEVIATION = 1 / 6


class BayesModel(NamedTuple):
    """What Naive Bayes knows of the two classes, clean and defective."""

    counts: Floats  # The training rows in each class.
    precision: Floats  # By metric, the step that its values are rounded to.
    mean: Floats  # By class and metric, in steps.
    deviation: Floats


class Trainer(NamedTuple):
    """A table that models are trained on, the last such model, and arrays to work in."""

    table: Coded
    metrics: Floats  # The table's values, by row and metric.
    model: BayesModel
    is_seen: Flags  # By distinct value.
    sums: Floats  # By metric: an origin, then each class's sum from it, then its sum of squares.


def trainer_for(table: Coded) -> Trainer:
    """What `train` needs."""
    rows, width = table.codes.shape
    metrics = simd.zeros(rows, width)
    metrics[:, :width] = table.values.take(table.codes)
    precision = np.ones(width + simd.WIDTH)[:width]  # With spare lanes behind it.
    model = BayesModel(np.zeros(2), precision, np.zeros((2, width)), np.zeros((2, width)))
    is_seen = np.zeros(len(table.values), bool)
    return Trainer(table, metrics, model, is_seen, np.zeros((5, metrics.shape[1])))


@kernel
def train(trainer: Trainer, rows: Rows, defective: Flags) -> None:
    """Fit the trainer's model to some rows of its table, with a label for each."""
    table, _, model, is_seen, sums = trainer
    is_seen[:] = False
    faulty = 0
    for i in range(len(rows)):
        faulty += defective[i]
        codes = table.codes[rows[i]]
        for m in range(len(codes)):
            is_seen[codes[m]] = True
    model.counts[0], model.counts[1] = len(rows) - faulty, faulty
    for m in range(len(model.precision)):
        own = slice(table.starts[m], table.starts[m + 1])
        model.precision[m] = _precision(table.values[own], is_seen[own])
    for m in range(0, len(model.precision), simd.WIDTH):
        _sum_steps(trainer, m, rows, defective)
    for c in range(2):
        for m in range(len(model.precision)):
            moments = _moments(model.counts[c], sums[0, m], sums[1 + c, m], sums[3 + c, m])
            model.mean[c, m], model.deviation[c, m] = moments


@step
def _precision(values: Floats, is_seen: Flags) -> float:
    """The mean gap between the values that were seen."""
    count = np.uint32(0)
    for i in range(len(values)):
        count = np.uint32(count + is_seen[i])
    if count < 2:
        return DEFAULT_PRECISION
    low, high = 0, len(values) - 1
    while not is_seen[low]:
        low += 1
    while not is_seen[high]:
        high -= 1
    return float((values[high] - values[low]) / (count - 1))


@step
def _sum_steps(trainer: Trainer, m: int, rows: Rows, defective: Flags) -> None:
    """Fill the trainer's sums for the metrics from `m` on, one to a lane."""
    precision = simd.load(trainer.model.precision[m:])
    # Steps from one of the rows are small whole numbers, so their sums are exact.
    origin = round(simd.load(trainer.metrics[rows[0], m:]) / precision)
    sum0 = sum1 = squares0 = squares1 = simd.fill(0.0)
    for i in range(len(rows)):
        steps = round(simd.load(trainer.metrics[rows[i], m:]) / precision) - origin
        faulty = steps * simd.fill(defective[i])
        clean = steps - faulty
        sum0, squares0 = sum0 + clean, squares0 + clean * clean
        sum1, squares1 = sum1 + faulty, squares1 + faulty * faulty
    for i, total in enumerate((origin, sum0, sum1, squares0, squares1)):
        simd.store(trainer.sums[i, m:], total)


@inline_step
def _moments(count: float, origin: float, total: float, squares: float) -> tuple[float, float]:
    """The mean and the population deviation."""
    if not count:
        return 0.0, LEAST_DEVIATION
    variance = (count * squares - total * total) / (count * count)
    return origin + total / count, math.sqrt(max(variance, LEAST_DEVIATION**2))
