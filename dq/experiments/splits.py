"""The parts in which a target is predicted, and the rows that each part may learn from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dq.database import Connection
from dq.errors import DqError
from dq.experiments.plan import Trial
from dq.experiments.pools import Draws, Pool, Stack
from dq.experiments.studies import Study
from dq.leakage import folds
from dq.learners.vectors import distinct
from dq.measures import Flags

Shuffle = NDArray[np.int32]
"""For each row of a target, its fold, or how often a bootstrap sample drew it."""


@dataclass(frozen=True)
class TargetPart:
    test: Flags
    """Among the target's rows."""
    may_train: Draws | None = None
    """Which of its own rows it may learn from, if time is not what decides that."""
    moment: float = np.inf
    """It learns only from what was known before this."""

    def training_rows(self, stack: Stack, trial: Trial, *, is_cleansed: bool) -> Pool:
        pool = stack.rows.of(trial.sources or [trial.target])
        if self.may_train is not None:
            pool = pool.drawn(self.may_train)
        return pool.drawn(stack.is_known_at(self.moment) if is_cleansed else stack.has_label)


def shuffles(con: Connection, study: Study, trial: Trial) -> Shuffle:
    """The target's shuffle in each repeat. They are made in SQL, which workers do not run.

    Methods that treat equal rows alike get the same shuffles, whichever metrics they read.
    """
    design, target = study.design, study.datasets[trial.target]
    leak_free = not design.methods[trial.method].allow_overlap
    metrics = target.matrix(study.own_metrics(trial.target))
    firsts, vectors = distinct(metrics)
    if trial.split == "bootstrap":
        groups = vectors if leak_free else np.arange(len(vectors))
        return folds.draw(con, groups, repeats=trial.repeats, seed=design.seed).astype(np.int32)
    if leak_free and len(firsts) < design.folds:
        return np.tile(vectors.astype(np.int32), (trial.repeats, 1))  # Each is a fold of its own.
    return folds.assign(
        con,
        metrics,
        target.defective,
        folds=design.folds,
        repeats=trial.repeats,
        seed=design.seed,
        leak_free=leak_free,
    ).astype(np.int32)


def parts(study: Study, trial: Trial, shuffle: Shuffle) -> list[TargetPart]:
    return list(_PARTS[trial.split](study, trial, shuffle))


def scored_rows(study: Study, trial: Trial) -> Flags:
    """Going forward, the first rows have no past. No method is scored on them."""
    everything = np.ones(len(study.datasets[trial.target].defective), bool)
    if not study.goes_forward(trial.target):
        return everything
    tests = [part.test for part in _forward(study, trial, np.empty(0, np.int32))]
    return np.asarray(np.any(tests, axis=0))


def _whole(study: Study, trial: Trial, _: Shuffle) -> Iterator[TargetPart]:
    yield TargetPart(np.ones(len(study.datasets[trial.target].defective), bool))


def _folds(study: Study, trial: Trial, fold_of: Shuffle) -> Iterator[TargetPart]:
    if not np.ptp(fold_of):
        raise DqError("one distinct row of metrics cannot be split into folds")
    return (TargetPart(fold_of == fold, fold_of != fold) for fold in np.unique(fold_of))


def _bootstrap(study: Study, trial: Trial, draws: Shuffle) -> Iterator[TargetPart]:
    if draws.all():
        raise DqError("a bootstrap sample drew every row, and left none to test")
    yield TargetPart(draws == 0, draws.astype(np.uint8))


def _forward(study: Study, trial: Trial, _: Shuffle) -> Iterator[TargetPart]:
    target, gap = study.datasets[trial.target], study.design.gap.total_seconds()
    blocks = (target.blocks == block for block in range(2, target.blocks.max() + 1))
    found = [TargetPart(test, moment=target.time[test].min() - gap) for test in blocks]
    if not (found := [part for part in found if part.moment > target.labelled_at.min()]):
        cause = "the wait for mined labels" if target.has_late_labels else "the gap"
        raise DqError(f"{cause} leaves no row to learn from")
    return iter(found)


_PARTS: dict[str | None, Callable[[Study, Trial, Shuffle], Iterator[TargetPart]]] = {
    None: _whole,
    "folds": _folds,
    "bootstrap": _bootstrap,
    "forward": _forward,
}
