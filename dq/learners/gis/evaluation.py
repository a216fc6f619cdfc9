"""Fitness: how well the model of a chromosome predicts the validation set."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dq import measures
from dq.learners import lanes
from dq.learners.coding import Coded, Rows, take
from dq.learners.compiler import lean_step, step
from dq.learners.gis.operators import Genes
from dq.learners.naive_bayes.prediction import Predictor, add_up, predictor_for, weigh
from dq.learners.naive_bayes.training import Trainer, train, trainer_for
from dq.measures import Flags, Floats

Ranking = NDArray[np.intp]

FITNESSES = ("f1_gmean", "mcc", "precision", "auc")
_F1_GMEAN, _MCC = 0, 1

f1, gmean, mcc = lean_step(measures.f1), lean_step(measures.gmean), lean_step(measures.mcc)
precision, auc = lean_step(measures.precision), step(measures.auc)


class Measure(NamedTuple):
    """A fitness, in a form that compiled code can read."""

    number: int  # Its place in FITNESSES.
    is_auc: bool | None  # None, not False: numba then skips AUC, which takes seconds to compile.


def measure_named(name: str) -> Measure:
    """One of FITNESSES."""
    return Measure(FITNESSES.index(name), name == "auc" or None)


class Trial(NamedTuple):
    """What chromosomes are judged on and by, and arrays to work in."""

    trainer: Trainer  # Of the pool's vectors.
    predictor: Predictor  # Of the validation set.
    defective: Flags  # The validation set's labels.
    measure: Measure
    rows: Rows
    labels: Flags
    confusion: Floats  # By count (tp, fp, tn, fn) and lane.


@step
def trial_for(vectors: Coded, validation: Genes, length: int, measure: Measure) -> Trial:
    """What `evaluate` needs for chromosomes of some length."""
    rows, defective = np.empty(len(validation), np.uint32), np.empty(len(validation), np.bool_)
    _decode(validation, rows, defective)
    return Trial(
        trainer_for(vectors),
        predictor_for(take(vectors, rows)),
        defective,
        measure,
        rows=np.empty(length, np.uint32),
        labels=np.empty(length, np.bool_),
        confusion=np.zeros((4, lanes.WIDTH), np.float64),
    )


@lean_step
def evaluate(genes: Genes, rows: Ranking, scores: Floats, trial: Trial) -> None:
    """Put the fitness of some rows of `genes` in `scores`. They are tried together, a lane each."""
    for first in range(0, len(rows), lanes.WIDTH):
        batch = rows[first : first + lanes.WIDTH]
        for lane, row in enumerate(batch):
            learn(genes[row], trial)
            weigh(trial.predictor, trial.trainer.model, lane)
        add_up(trial.predictor)
        _count(trial.predictor.odds, trial.defective, trial.confusion)
        for lane, row in enumerate(batch):
            scores[row] = fitness(trial, lane, trial.measure.is_auc)


@lean_step
def fitness(trial: Trial, lane: int, is_auc: bool | None) -> float:
    """The score of the predictions in a lane, or 0 where it is undefined."""
    tp, fp, tn, fn = trial.confusion[:, lane]
    if is_auc is not None:
        score = auc(trial.defective, trial.predictor.odds[:, lane])
    elif trial.measure.number == _F1_GMEAN:
        score = f1(tp, fp, tn, fn) * gmean(tp, fp, tn, fn)
    elif trial.measure.number == _MCC:
        score = mcc(tp, fp, tn, fn)
    else:
        score = precision(tp, fp, tn, fn)
    return 0.0 if math.isnan(score) else score


@lean_step
def learn(chromosome: Genes, trial: Trial) -> None:
    """Fit the model of the trial's trainer to a chromosome."""
    _decode(chromosome, trial.rows, trial.labels)
    train(trial.trainer, trial.rows, trial.labels)


@lean_step
def _decode(genes: Genes, rows: Rows, labels: Flags) -> None:
    for i in range(len(genes)):
        rows[i], labels[i] = genes[i] >> 1, genes[i] & 1


@lean_step
def _count(odds: Floats, defective: Flags, confusion: Floats) -> None:
    """Fill in each lane's confusion matrix."""
    tp = flagged = lanes.fill(0.0)
    faulty = 0
    for i in range(len(odds)):
        flags = lanes.at_least_zero(lanes.load(odds[i]))
        tp, flagged = tp + flags * lanes.fill(defective[i]), flagged + flags
        faulty += defective[i]
    fp = flagged - tp
    tn, fn = lanes.fill(len(odds) - faulty) - fp, lanes.fill(faulty) - tp
    for i, counts in enumerate((tp, fp, tn, fn)):
        lanes.store(confusion[i], counts)
