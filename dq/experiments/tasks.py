"""The one experiment loop: cut trials into tasks, run each, and score its predictions."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dq import database, measures
from dq.errors import DqError
from dq.experiments import pools
from dq.experiments.classifiers import Prediction
from dq.experiments.methods import Case, Method
from dq.experiments.plan import Study, Trial
from dq.leakage import folds
from dq.learners.coding import distinct

Done = Collection[tuple[str, str, int]]
"""The dataset, method and repeat of the results that exist."""

_MOST_REPEATS_PER_TASK = 30
_STACKS_KEPT = 4


@dataclass(frozen=True)
class Task:
    trial: Trial
    repeats: Sequence[int]
    folds: NDArray[np.int32] | None = None
    """For a method that trains on folds, each row's fold in each of these repeats."""


@dataclass(frozen=True)
class Outcome:
    """The results of a task, as rows of `experiment_results`, or the reason why it has none."""

    trial: Trial
    results: list[dict[str, Any]] = field(default_factory=list)
    failure: str | None = None


def divide(study: Study, trials: Sequence[Trial], done: Done, workers: int) -> list[Task]:
    """Tasks for the results that are missing: the long first, and ever shorter, so that all
    workers finish together."""
    design = study.design
    missing = {
        trial: [
            repeat
            for repeat in range(1, design.repeats_of(trial.method) + 1)
            if (study.datasets[trial.target].name, trial.method, repeat) not in done
        ]
        for trial in trials
    }
    left = sum(len(missing[trial]) for trial in trials if design.repeats_of(trial.method) > 1)

    def order(trial: Trial) -> tuple[Any, ...]:
        rows = len(study.datasets[trial.target].defective)
        return design.repeats_of(trial.method) == 1, trial.metrics, -rows

    tasks = []
    for trial in sorted(trials, key=order):
        while repeats := missing[trial]:
            length = min(max(left // (2 * workers), 1), _MOST_REPEATS_PER_TASK)
            tasks.append(Task(trial, repeats[:length]))
            missing[trial] = repeats[length:]
            left -= len(tasks[-1].repeats)
    return tasks


def with_folds(study: Study, tasks: Sequence[Task]) -> Iterator[Task]:
    """The tasks, each given its folds just before it is needed. Workers run no SQL."""
    with ExitStack() as stack:
        connection = cache(lambda: stack.enter_context(database.scratch()))
        for trial, group in groupby(tasks, key=lambda task: task.trial):
            if study.design.methods[trial.method].training != "folds":
                yield from group
                continue
            assigned = _assign_folds(connection(), study, trial)
            for task in group:
                yield replace(task, folds=assigned[np.subtract(task.repeats, 1)])


def run(study: Study, task: Task) -> Outcome:
    """Predict a target and score the predictions. A target that defeats a method stops nothing."""
    target = study.datasets[task.trial.target]
    results = []
    try:
        predictions, counts = predict(study, task)
        for repeat, (scores, flags) in zip(task.repeats, predictions, strict=True):
            if np.isnan(scores).any():
                raise DqError("the scores are not numbers, as happens with huge metric values")
            scored = measures.score(target.defective, flags, scores, target.size)
            key = {"dataset": target.name, "method": task.trial.method, "repeat": repeat}
            results.append(key | scored | counts)
    except (DqError, ValueError, ArithmeticError) as error:
        return Outcome(task.trial, failure=str(error).partition("\n")[0].rstrip("."))
    return Outcome(task.trial, results)


def predict(study: Study, task: Task) -> tuple[Iterator[Prediction], dict[str, int]]:
    """The prediction of each repeat, and the counts of the pool if there is one."""
    design, trial = study.design, task.trial
    method, target = design.methods[trial.method], study.datasets[trial.target]
    size = target.dataset.size
    case = Case(
        target.matrix(trial.metrics),
        pools.concatenate([], trial.metrics),
        trial.metrics.index(size) if size in trial.metrics else None,
    )
    # A seed depends on nothing else, so not on the other methods, datasets or workers.
    seeds = [
        int(np.random.SeedSequence([design.seed, r]).generate_state(1)[0]) for r in task.repeats
    ]
    if task.folds is not None:
        own = pools.concatenate([target], trial.metrics)
        return map(partial(_cross_validate, method, case, own), task.folds, seeds), {}
    if method.training is None:
        return method.predict(method, case, seeds), {}

    pool, overlap = _stack(study, trial.metrics).pool(
        study.sources(trial.target, method.training),
        trial.target,
        allow_overlap=method.allow_overlap,
    )
    if not len(pool.defective):
        raise DqError("every row of the pool equals a row of the target")
    counts = {"pool_rows": len(pool.defective), "overlap_rows": overlap}
    return method.predict(method, replace(case, pool=pool), seeds), counts


def _cross_validate(
    method: Method, case: Case, own: pools.Pool, fold_of: NDArray[np.int32], seed: int
) -> Prediction:
    """Each fold is predicted from the others, and all are scored as one."""
    scores, flags = np.empty(len(fold_of)), np.empty(len(fold_of), bool)
    for fold in np.unique(fold_of):
        is_test = fold_of == fold
        if is_test.all():
            raise DqError("one distinct row of metrics cannot be split into folds")
        part = replace(case, target=case.target[is_test], pool=own.take(~is_test))
        [(scores[is_test], flags[is_test])] = method.predict(method, part, [seed])
    return scores, flags


def _assign_folds(con: database.Connection, study: Study, trial: Trial) -> NDArray[np.int32]:
    """Where there are fewer distinct rows than folds, each is a fold of its own."""
    design, target = study.design, study.datasets[trial.target]
    leak_free = not design.methods[trial.method].allow_overlap
    metrics = target.matrix(trial.metrics)
    firsts, vectors = distinct(metrics)
    if leak_free and len(firsts) < design.folds:
        return np.tile(vectors.astype(np.int32), (design.repeats, 1))
    return folds.assign(
        con,
        metrics,
        target.defective,
        folds=design.folds,
        repeats=design.repeats,
        seed=design.seed,
        leak_free=leak_free,
    ).astype(np.int32)


def _stack(study: Study, metrics: tuple[str, ...]) -> pools.Stack:
    found = study.stacks.get(metrics)
    if found is None:
        if len(study.stacks) >= _STACKS_KEPT:
            study.stacks.clear()
        found = study.stacks[metrics] = pools.stack(study.datasets, metrics)
    return found
