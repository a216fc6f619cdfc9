"""The one experiment loop: cut trials into tasks, run each, and score its predictions."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import cycle, groupby
from typing import Any

import numpy as np
import polars as pl

from dq import measures
from dq.errors import DqError
from dq.experiments import pools, splits
from dq.experiments.methods import Case, Method
from dq.experiments.plan import Trial
from dq.experiments.studies import Study
from dq.leakage import folds
from dq.learners.vectors import distinct
from dq.measures import Flags, Floats
from dq.spelling import option

Done = Collection[tuple[str, str, int]]
"""The dataset, method and repeat of the results that exist."""

_MOST_REPEATS_PER_TASK = 30


@dataclass(frozen=True)
class Task:
    trial: Trial
    repeats: Sequence[int]
    shuffles: splits.Shuffle | None = None
    """One for each of these repeats, if the target is shuffled."""


@dataclass(frozen=True)
class Outcome:
    """What a task adds to `experiment_results` and `experiment_predictions`, or why nothing."""

    trial: Trial
    results: list[dict[str, Any]] = field(default_factory=list)
    predictions: list[pl.DataFrame] = field(default_factory=list)
    failure: str | None = None


@dataclass(frozen=True)
class _Predicted:
    """A target's rows in one repeat, and the counts of the pool for its last part."""

    is_tested: Flags
    scores: Floats
    flags: Flags
    counts: dict[str, int]


def divide(study: Study, trials: Sequence[Trial], done: Done, workers: int) -> list[Task]:
    """Tasks for the results that are missing: the long first, and ever shorter, so that all
    workers finish together."""
    missing = {
        trial: [
            repeat
            for repeat in range(1, trial.repeats + 1)
            if (study.datasets[trial.target].name, trial.method, repeat) not in done
        ]
        for trial in trials
    }
    left = sum(len(missing[trial]) for trial in trials if trial.repeats > 1)

    def order(trial: Trial) -> tuple[Any, ...]:
        return trial.repeats == 1, trial.metrics, -len(study.datasets[trial.target].defective)

    tasks = []
    for trial in sorted(trials, key=order):
        while repeats := missing[trial]:
            length = min(max(left // (2 * workers), 1), _MOST_REPEATS_PER_TASK)
            tasks.append(Task(trial, repeats[:length]))
            missing[trial] = repeats[length:]
            left -= len(tasks[-1].repeats)
    return tasks


def with_shuffles(study: Study, tasks: Sequence[Task]) -> Iterator[Task]:
    """The tasks, each given its shuffles just before it is needed."""
    with ExitStack() as stack:
        connection = cache(lambda: stack.enter_context(folds.connection()))
        for trial, group in groupby(tasks, key=lambda task: task.trial):
            if trial.split not in ("folds", "bootstrap"):
                yield from group
                continue
            shuffles = splits.shuffles(connection(), study, trial)
            for task in group:
                yield replace(task, shuffles=shuffles[np.subtract(task.repeats, 1)])


def run(study: Study, task: Task) -> Outcome:
    """Predict a target and score the predictions. A target that defeats a method stops nothing."""
    target, outcome = study.datasets[task.trial.target], Outcome(task.trial)
    try:
        is_scored = splits.scored_rows(study, task.trial)
        for repeat, found in zip(task.repeats, _repeats(study, task), strict=True):
            rows = found.is_tested & is_scored
            scores, flags = found.scores[rows], found.flags[rows]
            if np.isnan(scores).any():
                raise DqError("the scores are not numbers, as happens with huge metric values")
            facts = target.effort[rows], target.bugs[rows]
            scored = measures.score(target.defective[rows], flags, scores, *facts)
            key = {"dataset": target.name, "method": task.trial.method, "repeat": repeat}
            outcome.results.append(key | scored | found.counts)
            predicted = {"row_id": target.row_ids[rows], "score": scores, "flagged": flags}
            outcome.predictions.append(pl.DataFrame(key | predicted))
    except (DqError, ValueError, ArithmeticError) as error:
        return Outcome(task.trial, failure=str(error).partition("\n")[0].rstrip("."))
    return outcome


def _repeats(study: Study, task: Task) -> Iterator[_Predicted]:
    # A seed depends on nothing else, so not on the other methods, datasets or workers.
    sequences = (np.random.SeedSequence([study.design.seed, r]) for r in task.repeats)
    seeds = [int(sequence.generate_state(1)[0]) for sequence in sequences]
    trial, unshuffled = task.trial, np.empty(0, np.int32)
    method = study.design.methods[trial.method]
    if task.shuffles is None:
        yield from _predict(study, trial, unshuffled, seeds)
    elif method.training == "folds":
        for shuffle, seed in zip(task.shuffles, seeds, strict=True):
            yield from _predict(study, trial, shuffle, [seed])
    else:
        # It learns nothing from a bootstrap sample, which only picks the rows to score it on.
        seeds = seeds if method.is_random else seeds[:1]
        wholes = _predict(study, replace(trial, split=None), unshuffled, seeds)
        for shuffle, whole in zip(task.shuffles, cycle(wholes)):
            [part] = splits.parts(study, trial, shuffle)
            yield replace(whole, is_tested=part.test)


def _predict(
    study: Study, trial: Trial, shuffle: splits.Shuffle, seeds: Sequence[int]
) -> Iterator[_Predicted]:
    """Each part of the target is predicted from its own pool, and all are scored as one."""
    method, target = study.design.methods[trial.method], study.datasets[trial.target]
    values, cost = target.matrix(trial.metrics), target.cost
    shape = len(seeds), len(values)
    scores, flags, is_tested = np.zeros(shape), np.zeros(shape, bool), np.zeros(len(values), bool)
    stack = None
    if trial.sources:
        stack = study.stack(trial.metrics)
    elif method.training:
        stack = pools.stack({trial.target: target}, trial.metrics)
    for part in splits.parts(study, trial, shuffle):
        pool, counts = _pool(method, trial, stack, part) if stack else (pools.empty(0), {})
        size = target.dataset.size
        size_column = trial.metrics.index(size) if size in trial.metrics else None
        case = Case(values[part.test], pool, size_column, cost[part.test])
        if study.design.select_metrics and len(pool):
            case = _on_selected_metrics(study, trial, case)
            equal = len(pool) - len(case.pool)
            counts = {
                name: n + (-equal if name == "pool_rows" else equal) for name, n in counts.items()
            }
        predictions = method.predict(method, case, seeds)
        for place, predicted in zip(range(len(seeds)), predictions, strict=True):
            scores[place, part.test], flags[place, part.test] = predicted
        is_tested |= part.test
    return (_Predicted(is_tested, *each, counts) for each in zip(scores, flags, strict=True))


def _pool(
    method: Method, trial: Trial, stack: pools.Stack, part: splits.TargetPart
) -> tuple[pools.Pool, dict[str, int]]:
    """The rows to learn from and, if they are of other datasets, how many were held out."""
    # Where equal rows may fall on both sides, stage 5 would let test labels pick training rows.
    may_part_equal_rows = method.allow_overlap and part.may_train is not None
    known = pool = part.training_rows(stack, trial, is_cleansed=not may_part_equal_rows)
    if not method.allow_overlap:
        pool = known.drawn(stack.is_unlike(trial.target, part.test))
    rows = len(pool)
    if not rows and len(known):
        raise DqError("every training row equals a row of the target")
    if not rows and not method.can_go_untrained:
        raise DqError(
            "cleansing leaves no row to learn from"
            if part.moment == np.inf
            else f"nothing to learn from is older than its first rows; {option('split', 'folds')} "
            "ignores time"
        )
    others = len(stack.vectors) - len(part.test)
    counts = {"pool_rows": rows, "overlap_rows": len(known) - rows, "held_out_rows": others - rows}
    return pool, counts if trial.sources else {}


def _on_selected_metrics(study: Study, trial: Trial, case: Case) -> Case:
    """The case on the metrics that its pool selects. On fewer metrics, more rows are equal."""
    assert study.design.select_metrics
    kept = list(study.design.select_metrics(case.pool.metrics)) or [0]
    pool, target = case.pool.with_metrics(case.pool.metrics[:, kept]), case.target[:, kept]
    if not study.design.methods[trial.method].allow_overlap:
        _, vectors = distinct(np.vstack([target, pool.metrics]))
        pool = pool.take(~np.isin(vectors[len(target) :], vectors[: len(target)]))
        if not len(pool):
            raise DqError("every training row equals a row of the target")
    size_column = kept.index(case.size_column) if case.size_column in kept else None
    return replace(case, target=target, pool=pool, size_column=size_column)
