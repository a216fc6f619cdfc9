"""Ranking under a budget: by the chance of a defect for each line that must be read."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dq.errors import DqError
from dq.learners import recommended
from dq.learners.coding import Coded
from dq.learners.recommended import RidgeModel, sigmoid
from dq.measures import Flags, Floats

_NEWTON_STEPS = 25
# With nothing to learn from: about a fifth of the modules are defective, and the logit is as it is.
_ASSUMED = np.array([-1.5, 1.0])
_ROWS_ASSUMED = 1


@dataclass(frozen=True)
class EffortSettings:
    opening_cost: float = 0.3
    """What it costs to open any module, as a share of the median effort."""
    budget: float = 0.2
    """The share of all effort within which modules are flagged."""

    def __post_init__(self) -> None:
        for name, most in (("opening_cost", 1000), ("budget", 1)):
            if not (isinstance(value := getattr(self, name), int | float) and 0 <= value <= most):
                raise DqError(f"The setting {name} is {value!r}. Give a number from 0 to {most}.")


@dataclass(frozen=True)
class CalibratedModel:
    """The recommended method, with the intercept and slope that make its logit a probability's."""

    ranking: RidgeModel
    line: Floats


def calibrate(model: RidgeModel, datasets: Iterable[Coded], defective: Flags) -> CalibratedModel:
    """A logistic fit of the labels of the model's pool on its own logits, dataset by dataset."""
    logits = np.hstack([[], *(recommended.standardise(each) @ model.weights for each in datasets)])
    weights = model.row_weights * np.count_nonzero(model.row_weights)
    return CalibratedModel(model, _logistic(logits, defective, weights))


def probability(model: CalibratedModel, metrics: Floats) -> Floats:
    """The chance that each module is defective, in a project as buggy as those of the pool."""
    intercept, slope = model.line
    return sigmoid(intercept + slope * recommended.logits(model.ranking, metrics))


def scores(chances: Floats, effort: Floats, settings: EffortSettings) -> Floats:
    """Defective modules to expect for each typical module's worth of effort."""
    positive = effort[effort > 0]
    typical, least = (np.median(positive), positive.min()) if len(positive) else (1.0, 1.0)
    per_effort: Floats = chances / (effort.clip(min=least) / typical + settings.opening_cost)
    return per_effort.round(12)


def within(budget: float, scores: Floats, effort: Floats) -> Flags:
    """The modules that are read in full, from the highest score down, before `budget` is spent."""
    order = np.argsort(-scores, kind="stable")
    is_read = np.empty(len(order), bool)
    is_read[order] = effort[order].clip(min=0).cumsum() <= budget * (1 + 1e-12)
    return is_read


def _logistic(logits: Floats, defective: Flags, weights: Floats) -> Floats:
    """Newton's method, drawn a little towards `_ASSUMED` so that any pool gives an answer."""
    features, line = np.column_stack([np.ones(len(logits)), logits]), _ASSUMED
    for _ in range(_NEWTON_STEPS):
        chances = sigmoid(features @ line)
        gradient = features.T @ (weights * (defective - chances)) - _ROWS_ASSUMED * (
            line - _ASSUMED
        )
        curvature = features.T * (weights * chances * (1 - chances)) @ features
        step = np.linalg.solve(curvature + _ROWS_ASSUMED * np.eye(2), gradient)
        line = line + step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    return line
