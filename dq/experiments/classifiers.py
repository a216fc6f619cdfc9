"""The learners that a method can train: dq's by name, or any scikit-learn classifier."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np

from dq.errors import DqError, unknown
from dq.experiments.pools import Codes, Pool
from dq.learners import forest, naive_bayes
from dq.learners.vectors import distinct
from dq.measures import Flags, Floats


class Classifier(Protocol):
    """What dq needs of a scikit-learn estimator."""

    def fit(self, X: Any, y: Any, /) -> Any: ...
    def predict(self, X: Any, /) -> Any: ...
    def get_params(self) -> Any: ...


Prediction = tuple[Floats, Flags]
"""A score for each row, higher for the more suspect, and the rows that are flagged."""


@dataclass(frozen=True)
class Learner:
    name: str
    """For a user's classifier, how it prints."""
    fit_predict: Callable[[Pool, Floats, int], Prediction]
    """Trains a fresh model on a pool, with a seed, and applies it to the target's rows."""
    is_random: bool = False
    """Whether each repeat gives it another seed."""
    is_users: bool = False


def choose(learner: str | Classifier) -> Learner:
    if isinstance(learner, str):
        if learner not in LEARNERS:
            raise unknown("learner", learner, LEARNERS)
        return LEARNERS[learner]
    needs = ("fit", "predict", "get_params")
    if isinstance(learner, type) or not all(hasattr(learner, needed) for needed in needs):
        raise DqError(
            f"{learner!r} is not a scikit-learn classifier. Give an instance that has fit, predict "
            "and get_params, such as LogisticRegression()."
        )
    return Learner(repr(learner), partial(_estimator, learner), bool(_unseeded(learner)), True)


def flag_likely(probability: Floats) -> Prediction:
    """Probabilities as scores, flagged from a half up."""
    return probability, probability >= 0.5


def _naive_bayes(pool: Pool, target: Floats, _: int) -> Prediction:
    model = naive_bayes.fit(pool.metrics, pool.defective)
    return flag_likely(naive_bayes.probability(model, target))


def _logistic_regression(pool: Pool, target: Floats, _: int) -> Prediction:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    if pool.has_one_class:
        return _the_only_class(pool, target)
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    model.fit(pool.metrics, pool.defective)
    # A matrix product can give equal rows different last bits, and so break their tie.
    return flag_likely(model.predict_proba(target)[:, 1].round(12))


def _random_forest(pool: Pool, target: Floats, seed: int) -> Prediction:
    # The same shares, added in another order, have different last bits.
    return flag_likely(forest.probability(pool.metrics, pool.defective, target, seed).round(12))


LEARNERS = {
    learner.name: learner
    for learner in (
        Learner("naive_bayes", _naive_bayes),
        Learner("logistic_regression", _logistic_regression),
        Learner("random_forest", _random_forest, is_random=True),
    )
}


def _estimator(estimator: Classifier, pool: Pool, target: Floats, seed: int) -> Prediction:
    from sklearn.base import clone
    from sklearn.utils.validation import has_fit_parameter

    if pool.has_one_class:
        return _the_only_class(pool, target)
    model = clone(estimator).set_params(**dict.fromkeys(_unseeded(estimator), seed))
    offered = {"groups": pool.datasets, "projects": pool.projects}
    taken = {name: codes for name, codes in offered.items() if has_fit_parameter(model, name)}
    taken |= _groups_for_searches(model, pool)
    model.fit(pool.metrics, pool.defective.astype(int), **taken)
    # Copies, as an estimator may work in place on an array that later repeats use.
    classes = np.asarray(model.predict(target.copy()))
    if classes.shape != (len(target),) or not np.isin(classes, (0, 1)).all():
        raise DqError("predict must give 0 or 1 for each row, as a classifier's does")
    flags = classes == 1
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(target.copy()), float)[:, 1], flags
    if hasattr(model, "decision_function"):
        return np.asarray(model.decision_function(target.copy()), float), flags
    return flags.astype(float), flags


def _groups_for_searches(model: Any, pool: Pool, prefix: str = "") -> dict[str, Codes]:
    """Groups for an inner search such as `GridSearchCV`, alone or at the end of a pipeline.

    They are the pool's datasets or, where those are too few to split, its sets of equal rows.
    """
    if steps := getattr(model, "steps", None):
        return _groups_for_searches(steps[-1][1], pool, f"{prefix}{steps[-1][0]}__")
    if not (hasattr(model, "refit") and hasattr(getattr(model, "cv", None), "split")):
        return {}
    has_enough = len(np.unique(pool.datasets)) >= getattr(model.cv, "n_splits", 2)
    groups = pool.datasets if has_enough else distinct(pool.metrics)[1]
    return {f"{prefix}groups": groups.astype(np.intp)}


def _the_only_class(pool: Pool, target: Floats) -> Prediction:
    return flag_likely(np.full(len(target), float(pool.defective[0])))


def _unseeded(estimator: Classifier) -> list[str]:
    return [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]
