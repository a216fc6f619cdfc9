"""The methods. Each takes a `Case`, which has no place for the labels of the rows to predict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from dq.experiments.classifiers import LEARNERS, Learner, Prediction, flag_likely
from dq.experiments.pools import Pool
from dq.learners import baselines, gis, neighbours, recommended
from dq.measures import Floats

Training = Literal["other_projects", "earlier_releases", "folds"]


@dataclass(frozen=True)
class Case:
    """Rows to predict, and what may be learned from."""

    target: Floats
    pool: Pool
    size_column: int | None


@dataclass(frozen=True)
class Method:
    predict: Callable[["Method", Case, Sequence[int]], Iterator[Prediction]]
    """Yields a prediction for each seed."""
    training: Training | None = None
    sees: Literal["metrics", "size", "nothing"] = "metrics"
    has_chance: bool = False
    """Of its own, apart from its learner's."""
    takes_learner: bool = False
    """Whether the experiment's learner takes the place of `learner`."""
    learner: Learner = LEARNERS["naive_bayes"]
    settings: Any = None
    """A frozen dataclass, if it has any. A user can change each of its fields."""
    allow_overlap: bool = False

    @property
    def is_random(self) -> bool:
        return self.has_chance or self.learner.is_random


def _gis(method: Method, case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
    search = gis.prepare(case.pool.metrics, case.pool.defective, case.target, method.settings)
    return (flag_likely(gis.predict(search, seed)) for seed in seeds)


def _whole_pool(method: Method, case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
    return (method.learner.fit_predict(case.pool, case.target, seed) for seed in seeds)


def _nn_filter(method: Method, case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
    nearest = case.pool.take(neighbours.nn_filter(case.pool.metrics, case.target))
    return _whole_pool(method, replace(case, pool=nearest), seeds)


def _on_logs(method: Method, case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
    pool = replace(case.pool, metrics=baselines.log_metrics(case.pool.metrics))
    logs = replace(case, pool=pool, target=baselines.log_metrics(case.target))
    return _whole_pool(method, logs, seeds)


def _recommended(_: Method, case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
    pool = case.pool
    model = recommended.fit(
        pool.metrics, pool.defective, pool.datasets, pool.projects, case.size_column
    )
    yield recommended.predict(model, case.target)


def _unlearned(
    rank: Callable[[Floats], Prediction], sees: Literal["metrics", "size", "nothing"] = "metrics"
) -> Method:
    """A method that needs no labels."""
    return Method(lambda method, case, seeds: iter([rank(case.target)]), sees=sees)


METHODS = {
    "gis": Method(_gis, "other_projects", has_chance=True, settings=gis.GisSettings()),
    "nn_filter": Method(_nn_filter, "other_projects", takes_learner=True),
    "naive": Method(_whole_pool, "other_projects", takes_learner=True),
    "within_project": Method(_whole_pool, "folds", has_chance=True, takes_learner=True),
    "recommended": Method(_recommended, "other_projects"),
    "earlier_releases": Method(_whole_pool, "earlier_releases", takes_learner=True),
    "log_naive_bayes": Method(_on_logs, "other_projects"),
    "cla": _unlearned(baselines.cla),
    "manual_up": _unlearned(lambda size: baselines.manual_up(size[:, 0]), "size"),
    "manual_down": _unlearned(lambda size: baselines.manual_down(size[:, 0]), "size"),
    "flag_all": _unlearned(baselines.flag_all, "nothing"),
}
