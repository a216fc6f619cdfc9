"""Prediction: the evidence of each distinct value, and its sum for each row."""

from typing import NamedTuple

import numpy as np

from dq.learners import simd
from dq.learners.coding import Coded, Rows
from dq.learners.compiler import inline_step, kernel, step
from dq.learners.naive_bayes.training import BayesModel
from dq.learners.simd.elementary import log, phi
from dq.measures import Floats

LEAST_LIKELIHOOD = 1e-75


class Predictor(NamedTuple):
    """A table that models predict, one model to a lane, and arrays to work in."""

    table: Coded
    evidence: Floats  # By distinct value and lane, the log likelihood ratio. The priors' is last.
    odds: Floats  # By row and lane, the log odds of being defective.
    intervals: Floats  # The distinct rounded values, which are far fewer; then their evidence.
    places: Rows  # By distinct value, its interval.
    edges: Floats  # By interval: the lower and upper edge for the clean class, then the other.


def predictor_for(table: Coded) -> Predictor:
    """What `weigh` and `add_up` need."""
    size = len(table.values)
    return Predictor(
        table,
        evidence=simd.zeros(size + 1, simd.WIDTH),
        odds=simd.zeros(len(table.codes), simd.WIDTH),
        intervals=np.zeros(size),
        places=np.zeros(size, np.uint32),
        edges=simd.zeros(4, size),
    )


@kernel
def weigh(predictor: Predictor, model: BayesModel, lane: int) -> None:
    """Put a model's evidence in one lane."""
    table, evidence, _, intervals, places, edges = predictor
    count = 0
    for m in range(len(model.precision)):
        own, first = slice(table.starts[m], table.starts[m + 1]), count
        count = _round(table.values[own], model.precision[m], intervals, first, places[own])
        for c in range(2):
            lower, upper = edges[2 * c, first:count], edges[2 * c + 1, first:count]
            _bound(intervals[first:count], model.mean[c, m], model.deviation[c, m], lower, upper)
    _log_ratios(edges, intervals[:count])
    for i in range(len(places)):
        evidence[i, lane] = intervals[places[i]]
    evidence[-1, lane] = log((model.counts[1] + 1) / (model.counts[0] + 1))


@kernel
def add_up(predictor: Predictor) -> None:
    """Turn the evidence in every lane into odds."""
    codes, evidence = predictor.table.codes, predictor.evidence
    for row in range(len(codes)):
        odds = simd.load(evidence[-1])
        for m in range(codes.shape[1]):
            odds = odds + simd.load(evidence[codes[row, m]])
        simd.store(predictor.odds[row], odds)


@step
def _round(values: Floats, precision: float, intervals: Floats, first: int, places: Rows) -> int:
    """Add the distinct rounded values to `intervals` from `first` on; give where they end."""
    rounded = intervals[first:]
    for i in range(len(values)):
        rounded[i] = np.rint(values[i] / precision)
    place, previous = np.uint64(first), rounded[0]
    for i in range(len(values)):
        place += np.uint64(rounded[i] > previous)
        previous = intervals[place] = rounded[i]
        places[i] = place
    return int(np.int64(place)) + 1


@inline_step
def _bound(intervals: Floats, mean: float, deviation: float, lower: Floats, upper: Floats) -> None:
    """Give the edges of each interval as standard scores."""
    scale = 1 / deviation
    for i in range(len(intervals)):
        offset = intervals[i] - mean
        lower[i], upper[i] = (offset - 0.5) * scale, (offset + 0.5) * scale


@step
def _log_ratios(edges: Floats, ratios: Floats) -> None:
    """Give each interval's log likelihood ratio, defective to clean."""
    for side in range(len(edges)):
        for i in range(len(ratios) + -len(ratios) % simd.WIDTH):
            edges[side, i] = phi(edges[side, i])
    for i in range(len(ratios)):
        # These differences vanish in the upper tail. So do Weka's, and its results depend on that.
        clean = max(edges[1, i] - edges[0, i], LEAST_LIKELIHOOD)
        faulty = max(edges[3, i] - edges[2, i], LEAST_LIKELIHOOD)
        ratios[i] = log(faulty / clean)
