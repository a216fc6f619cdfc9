"""Weka's Naive Bayes (John and Langley 1995), which every method here shares.

Unlike scikit-learn's `GaussianNB`, it rounds each metric to a precision, and takes as likelihood
the normal distribution's mass over that interval.

>>> model = fit(np.array([[1.0], [2.0], [8.0], [9.0]]), np.array([False, False, True, True]))
>>> probability(model, np.array([[0.0], [10.0]])).round(3)
array([0., 1.])
"""

import math
from typing import NamedTuple

import numpy as np

from dq.learners.coding import Coded, Rows, encode
from dq.learners.compiler import kernel, step, summing_step
from dq.learners.elementary import log, phi
from dq.measures import Flags, Floats

DEFAULT_PRECISION = 0.01
LEAST_DEVIATION = 1 / 6
LEAST_LIKELIHOOD = 1e-75


class Model(NamedTuple):
    """Means and deviations are by class (clean, defective) and metric, in units of its precision."""

    prior_log_odds: float
    precision: Floats
    mean: Floats
    deviation: Floats


def fit(metrics: Floats, defective: Flags) -> Model:
    """The model of some labelled rows."""
    clean, faulty = np.flatnonzero(np.logical_not(defective)), np.flatnonzero(defective)
    return _fit(encode(metrics), np.concatenate([clean, faulty]).astype(np.uint32), len(clean))


def probability(model: Model, metrics: Floats) -> Floats:
    """For each row, the probability that it is defective."""
    return logistic(_log_odds(model, encode(metrics)))


def logistic(log_odds: Floats) -> Floats:
    """Log odds as probabilities."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-log_odds))


@step
def train(table: Coded, rows: Rows, clean: int) -> Model:
    """The model of some rows of a table, of which the first `clean` are the clean ones."""
    metrics = len(table.codes)
    precision = np.empty(metrics, np.float64)
    mean, deviation = np.empty((2, metrics), np.float64), np.empty((2, metrics), np.float64)
    column = np.empty(len(rows), np.float64)
    is_seen = np.zeros(len(table.values), np.bool_)
    for m in range(metrics):
        for i in range(len(rows)):
            code = table.codes[m, rows[i]]
            column[i] = table.values[code]
            is_seen[code] = True
        first, last = table.starts[m], table.starts[m + 1]
        precision[m] = _precision(table.values[first:last], is_seen[first:last])
        mean[0, m], deviation[0, m] = _moments(column[:clean], precision[m])
        mean[1, m], deviation[1, m] = _moments(column[clean:], precision[m])
    return Model(math.log((len(rows) - clean + 1) / (clean + 1)), precision, mean, deviation)


@step
def _precision(values: Floats, is_seen: Flags) -> float:
    """The mean gap between the values that were seen."""
    count = 0
    for i in range(len(values)):
        count += is_seen[i]
    if count < 2:
        return DEFAULT_PRECISION
    low, high = 0, len(values) - 1
    while not is_seen[low]:
        low += 1
    while not is_seen[high]:
        high -= 1
    return float((values[high] - values[low]) / (count - 1))


@summing_step
def _moments(values: Floats, precision: float) -> tuple[float, float]:
    """The mean and deviation of the rounded values."""
    if not len(values):
        return 0.0, LEAST_DEVIATION
    # Sums of small whole numbers are exact in any order, and counting from a member keeps them small.
    origin = np.rint(values[0] / precision)
    total = squares = 0.0
    for i in range(len(values)):
        offset = np.rint(values[i] / precision) - origin
        total += offset
        squares += offset * offset
    variance = (len(values) * squares - total * total) / len(values) ** 2
    return origin + total / len(values), math.sqrt(max(variance, LEAST_DEVIATION**2))


@step
def log_odds(model: Model, table: Coded) -> Floats:
    """For each row of a table, the logarithm of the odds that it is defective."""
    odds = np.empty(table.codes.shape[1], np.float64)
    odds[:] = model.prior_log_odds
    evidence = np.empty(len(table.values), np.float64)
    rounded = np.empty(len(table.values), np.float64)
    places = np.empty(len(table.values), np.uint32)
    for m in range(len(table.codes)):
        first, last = table.starts[m], table.starts[m + 1]
        count = _round(table.values[first:last], model.precision[m], rounded, places)
        _weigh(rounded[:count], model.mean[:, m], model.deviation[:, m])
        own = evidence[first:last]
        for i in range(len(own)):
            own[i] = rounded[places[i]]
        for row in range(len(odds)):
            odds[row] += evidence[table.codes[m, row]]
    return odds


@step
def _round(values: Floats, precision: float, rounded: Floats, places: Rows) -> int:
    """Put the distinct rounded values in `rounded`, each value's place there in `places`; count."""
    for i in range(len(values)):
        rounded[i] = np.rint(values[i] / precision)
    count, previous = np.uint64(0), np.nan
    for i in range(len(values)):
        count += np.uint64(rounded[i] != previous)
        previous = rounded[count - np.uint64(1)] = rounded[i]
        places[i] = count - np.uint64(1)
    return np.int64(count)


@step
def _weigh(rounded: Floats, mean: Floats, deviation: Floats) -> None:
    """Replace each rounded value by the logarithm of its likelihood ratio."""
    m0, m1, s0, s1 = mean[0], mean[1], 1 / deviation[0], 1 / deviation[1]
    for i in range(len(rounded)):
        rounded[i] = log(_likelihood(rounded[i] - m1, s1) / _likelihood(rounded[i] - m0, s0))


def _likelihood(offset: float, scale: float) -> float:
    # The difference vanishes in the upper tail. Weka's does too, and its results depend on that.
    mass = phi((offset + 0.5) * scale) - phi((offset - 0.5) * scale)
    return mass if mass > LEAST_LIKELIHOOD else LEAST_LIKELIHOOD


step(_likelihood, forceinline=True)


@kernel
def _fit(table: Coded, rows: Rows, clean: int) -> Model:
    return train(table, rows, clean)


@kernel
def _log_odds(model: Model, table: Coded) -> Floats:
    return log_odds(model, table)
