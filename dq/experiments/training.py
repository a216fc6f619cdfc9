"""The learners that a method can train: ours by name, or any scikit-learn classifier."""

from typing import Any

import numpy as np

from dq.errors import DqError, unknown
from dq.experiments.pools import Pool
from dq.learners import naive_bayes
from dq.measures import Flags, Floats

Learner = Any
"""One of `NAMES`, or a scikit-learn classifier."""
Prediction = tuple[Floats, Flags]
"""A score for each row, higher for the more suspect, and the rows that are flagged."""

DEFAULT = "naive_bayes"
NAMES = (DEFAULT, "logistic_regression", "random_forest")


def check(learner: Learner) -> None:
    if isinstance(learner, str):
        if learner not in NAMES:
            raise unknown("learner", learner, NAMES)
    elif isinstance(learner, type) or not all(
        hasattr(learner, needed) for needed in ("fit", "predict", "get_params")
    ):
        raise DqError(
            f"{learner!r} is not a scikit-learn classifier. Give an instance that has fit, predict "
            "and get_params, such as LogisticRegression()."
        )


def is_random(learner: Learner) -> bool:
    """Whether each repeat gives the learner another seed."""
    return learner == "random_forest" if isinstance(learner, str) else bool(_unseeded(learner))


def fit_predict(learner: Learner, pool: Pool, target: Floats, seed: int) -> Prediction:
    """Train a fresh model on the pool, and apply it to the target."""
    if learner == DEFAULT:
        model = naive_bayes.fit(pool.metrics, pool.defective)
        return flag_likely(naive_bayes.probability(model, target))
    if pool.defective.all() or not pool.defective.any():
        return flag_likely(np.full(len(target), float(pool.defective[0])))
    if isinstance(learner, str):
        fitted = _bundled(learner, seed).fit(pool.metrics, pool.defective)
        # A matrix product can give equal rows different last bits, and so break their tie.
        return flag_likely(fitted.predict_proba(target)[:, 1].round(12))
    return _with_estimator(learner, pool, target, seed)


def flag_likely(probability: Floats) -> Prediction:
    """Probabilities as scores, flagged from a half up."""
    return probability, probability >= 0.5


def _bundled(name: str, seed: int) -> Any:
    if name == "random_forest":
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(random_state=seed)

    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))


def _with_estimator(estimator: Any, pool: Pool, target: Floats, seed: int) -> Prediction:
    from sklearn.base import clone
    from sklearn.utils.validation import has_fit_parameter

    model = clone(estimator).set_params(**dict.fromkeys(_unseeded(estimator), seed))
    offered = {"groups": pool.datasets, "projects": pool.projects}
    taken = {
        name: codes.copy() for name, codes in offered.items() if has_fit_parameter(model, name)
    }
    # Copies, as an estimator may work in place on arrays that later repeats use.
    model.fit(pool.metrics.copy(), pool.defective.astype(int), **taken)
    classes = np.asarray(model.predict(target.copy()))
    if classes.shape != (len(target),) or not np.isin(classes, (0, 1)).all():
        raise DqError("predict must give 0 or 1 for each row, as a classifier's does")
    flags = classes == 1
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(target.copy()), float)[:, 1], flags
    if hasattr(model, "decision_function"):
        return np.asarray(model.decision_function(target.copy()), float), flags
    return flags.astype(float), flags


def _unseeded(estimator: Any) -> list[str]:
    return [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]
