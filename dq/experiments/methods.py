"""The methods. Each takes a `Case`, which has no place for the labels of the rows to predict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from dq.experiments.classifiers import LEARNERS, Learner, Prediction, flag_likely
from dq.experiments.pools import Pool
from dq.learners import baselines, effort_aware, gis, neighbours, recommended, transfer
from dq.measures import Floats

Training = Literal["other_projects", "earlier_releases", "previous_release", "given", "folds"]
"""Where a method's labelled rows come from. `folds` are the target's own other rows."""
Split = Literal["folds", "forward", "bootstrap"]


@dataclass(frozen=True)
class Case:
    """Rows to predict, and what may be learned from."""

    target: Floats
    pool: Pool
    size_column: int | None
    cost: Floats
    """What each row of the target takes to read: NaN if it has no effort or size."""


@dataclass(frozen=True)
class Method:
    predict: Callable[["Method", Case, Sequence[int]], Iterator[Prediction]]
    """Yields a prediction for each seed."""
    training: Training | None = None
    settings: Any = None
    """A frozen dataclass, if it has any. A user can change each of its fields."""
    has_chance: bool = False
    """Of its own, apart from its learner's and its split's."""
    takes_learner: bool = False
    """Whether the experiment's learner takes the place of `learner`."""
    learner: Learner = LEARNERS["naive_bayes"]
    needs_metrics: bool = True
    needs_cost: bool = False
    needs_time: bool = False
    can_go_untrained: bool = False
    """Whether it can rank rows that have nothing in their past to learn from."""
    baseline: str | None = None
    """A method that must be shown beside it, besides those that always are."""
    allow_overlap: bool = False
    split: Split | None = None
    """A split that takes the place of the experiment's."""

    @property
    def is_random(self) -> bool:
        return self.has_chance or self.learner.is_random


def _gis(method: Method, case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
    search = gis.prepare(case.pool.metrics, case.pool.defective, case.target, method.settings)
    return (flag_likely(gis.predict(search, seed)) for seed in seeds)


def _learner(*steps: Callable[[Case], Case]) -> Method:
    """The experiment's learner on other projects, after some steps that change what it sees."""

    def predict(method: Method, case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
        for step in steps:
            case = step(case)
        return (method.learner.fit_predict(case.pool, case.target, seed) for seed in seeds)

    return Method(predict, "other_projects", takes_learner=True)


def _nearest(case: Case) -> Case:
    return replace(case, pool=case.pool.take(neighbours.nn_filter(case.pool.metrics, case.target)))


def _logs(case: Case) -> Case:
    on_logs = replace(case, target=transfer.log_metrics(case.target))
    return _with_pool(on_logs, transfer.log_metrics(case.pool.metrics))


def _target_medians(case: Case) -> Case:
    return _with_pool(case, transfer.with_target_medians(case.pool.metrics, case.target))


def _target_means(case: Case) -> Case:
    pool = case.pool
    return _with_pool(case, transfer.with_target_means(pool.metrics, pool.datasets, case.target))


def _with_pool(case: Case, metrics: Floats) -> Case:
    return replace(case, pool=case.pool.with_metrics(metrics))


def _ridge(case: Case) -> recommended.RidgeModel:
    return recommended.from_sums(case.pool.sums(), case.target.shape[1], case.size_column)


def _recommended(_: Method, case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
    yield recommended.predict(_ridge(case), case.target)


def _effort_aware(method: Method, case: Case, seeds: Sequence[int]) -> Iterator[Prediction]:
    model = effort_aware.calibrate(_ridge(case), case.pool.coded(), case.pool.defective)
    chances = effort_aware.probability(model, case.target)
    scores = effort_aware.scores(chances, case.cost, method.settings)
    yield scores, effort_aware.within(method.settings.budget * np.sum(case.cost), scores, case.cost)


def _by_cost(rank: Callable[[Floats], Prediction]) -> Method:
    return Method(
        lambda _, case, seeds: iter([rank(case.cost)]), needs_metrics=False, needs_cost=True
    )


METHODS = {
    "gis": Method(_gis, "other_projects", gis.GisSettings(), has_chance=True),
    "nn_filter": _learner(_nearest),
    "naive": _learner(),
    "within_project": replace(_learner(), training="folds"),
    "recommended": Method(_recommended, "other_projects", can_go_untrained=True),
    "effort_aware": Method(
        _effort_aware,
        "other_projects",
        effort_aware.EffortSettings(),
        needs_cost=True,
        can_go_untrained=True,
        baseline="manual_up",
    ),
    "earlier_releases": replace(_learner(), training="earlier_releases"),
    "previous_release": replace(_learner(), training="previous_release"),
    "log_naive_bayes": replace(_learner(_logs), takes_learner=False),
    "turhan": _learner(_logs, _nearest),
    "camargo_cruz": _learner(_logs, _target_medians),
    "watanabe": _learner(_target_means),
    "cla": Method(lambda _, case, seeds: iter([baselines.cla(case.target)])),
    "manual_up": _by_cost(baselines.manual_up),
    "manual_down": _by_cost(baselines.manual_down),
    "flag_all": Method(
        lambda _, case, seeds: iter([baselines.flag_all(case.target)]), needs_metrics=False
    ),
}
