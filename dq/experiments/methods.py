"""The methods. Each takes a `Case`, which has no place for the labels of the rows to predict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from dq.errors import unknown
from dq.experiments.pools import Pool
from dq.experiments.training import DEFAULT, Learner, Prediction, fit_predict, flag_likely
from dq.learners import baselines, gis, neighbours, recommended
from dq.measures import Floats

Training = Literal["other_projects", "earlier_releases", "folds"]


@dataclass(frozen=True)
class Case:
    """Rows to predict, and what may be learned from."""

    target: Floats
    pool: Pool
    size_column: int | None
    learner: Learner
    genetic: gis.Settings


@dataclass(frozen=True)
class Method:
    predict: Callable[[Case, Sequence[int]], Iterator[Prediction]]
    """Yields a prediction for each seed."""
    training: Training | None = None
    is_random: bool = False
    """Whether it has chance of its own, apart from its learner's."""
    uses_learner: bool = False
    learner: Learner = None
    """A learner that takes the place of the experiment's."""
    sees_only_size: bool = False
    allow_overlap: bool | None = None
    """A choice that takes the place of the experiment's."""


def _gis(case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
    search = gis.prepare(case.pool.metrics, case.pool.defective, case.target, case.genetic)
    return (flag_likely(gis.predict(search, seed)) for seed in seeds)


def _whole_pool(case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
    for seed in seeds:
        yield fit_predict(case.learner, case.pool, case.target, seed)


def _nn_filter(case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
    nearest = case.pool.take(neighbours.nn_filter(case.pool.metrics, case.target))
    return _whole_pool(replace(case, pool=nearest), seeds)


def _on_logs(case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
    pool = replace(case.pool, metrics=baselines.log_metrics(case.pool.metrics))
    return _whole_pool(replace(case, pool=pool, target=baselines.log_metrics(case.target)), seeds)


def _recommended(case: Case, _: Sequence[int]) -> Iterator[Prediction]:
    pool = case.pool
    model = recommended.fit(
        pool.metrics, pool.defective, pool.datasets, pool.projects, case.size_column
    )
    yield recommended.predict(model, case.target)


def _flag_all(case: Case, _: Sequence[int]) -> Iterator[Prediction]:
    yield baselines.flag_all(case.target)


def _manual_down(case: Case, _: Sequence[int]) -> Iterator[Prediction]:
    yield baselines.manual_down(case.target[:, 0])


def _manual_up(case: Case, _: Sequence[int]) -> Iterator[Prediction]:
    yield baselines.manual_up(case.target[:, 0])


def _cla(case: Case, _: Sequence[int]) -> Iterator[Prediction]:
    yield baselines.cla(case.target)


METHODS = {
    "gis": Method(_gis, "other_projects", is_random=True),
    "nn_filter": Method(_nn_filter, "other_projects", uses_learner=True),
    "naive": Method(_whole_pool, "other_projects", uses_learner=True),
    "within_project": Method(_whole_pool, "folds", is_random=True, uses_learner=True),
    "recommended": Method(_recommended, "other_projects"),
    "earlier_releases": Method(_whole_pool, "earlier_releases", uses_learner=True),
    "log_naive_bayes": Method(_on_logs, "other_projects", learner=DEFAULT),
    "cla": Method(_cla),
    "manual_up": Method(_manual_up, sees_only_size=True),
    "manual_down": Method(_manual_down, sees_only_size=True),
    "flag_all": Method(_flag_all),
}


def named(name: str) -> Method:
    if name not in METHODS:
        raise unknown("method", name, METHODS)
    return METHODS[name]


def of_estimator(estimator: Learner) -> Method:
    """A user's estimator, trained on the whole cross-project pool."""
    return replace(METHODS["naive"], learner=estimator)
