"""Fitness: how well the model of a chromosome predicts the validation set."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dq import measures
from dq.learners import simd
from dq.learners.coding import Rows, take
from dq.learners.compiler import look_up, step
from dq.learners.gis.chromosomes import Genes, rows_and_labels
from dq.learners.naive_bayes.prediction import Predictor, add_up, predictor_for, weigh
from dq.learners.naive_bayes.training import Trainer, train
from dq.measures import Flags, Floats

Ranking = NDArray[np.intp]

f1, gmean = step(measures.f1), step(measures.gmean)


def f1_gmean(tp: float, fp: float, tn: float, fn: float) -> float:
    """The paper's fitness."""
    return f1(tp, fp, tn, fn) * gmean(tp, fp, tn, fn)


OF_COUNTS = {"f1_gmean": f1_gmean, "mcc": measures.mcc, "precision": measures.precision}
OF_SCORES = {"auc": measures.auc}
FITNESSES = (*OF_COUNTS, *OF_SCORES)

_of_counts = look_up(map(step, OF_COUNTS.values()), step)
_of_scores = look_up(map(step, OF_SCORES.values()), step)


class Fitness(NamedTuple):
    """A place in one of the two tables, and None for the other, which numba does not compile."""

    of_counts: int | None
    of_scores: int | None


def fitness_named(name: str) -> Fitness:
    """One of FITNESSES, in a form that compiled code can read."""
    tables = [*OF_COUNTS], [*OF_SCORES]
    return Fitness(*(names.index(name) if name in names else None for names in tables))


class Evaluator(NamedTuple):
    """What chromosomes are judged on and by, and arrays to work in."""

    trainer: Trainer  # Of the pool's vectors.
    predictor: Predictor  # Of the validation set.
    defective: Flags  # The validation set's labels.
    measure: Fitness
    rows: Rows
    labels: Flags
    confusion: Floats  # By count (tp, fp, tn, fn) and lane.


def evaluator_for(trainer: Trainer, validation: Genes, length: int, measure: Fitness) -> Evaluator:
    """What `evaluate` needs for chromosomes of some length."""
    rows, defective = rows_and_labels(validation)
    return Evaluator(
        trainer,
        predictor_for(take(trainer.table, rows)),
        defective,
        measure,
        rows=np.empty(length, np.uint32),
        labels=np.empty(length, bool),
        confusion=np.zeros((4, simd.WIDTH)),
    )


@step
def evaluate(genes: Genes, rows: Ranking, scores: Floats, evaluator: Evaluator) -> None:
    """Put the fitness of some rows of `genes` in `scores`. They are tried together, a lane each."""
    measure = evaluator.measure
    for first in range(0, len(rows), simd.WIDTH):
        batch = rows[first : first + simd.WIDTH]
        for lane, row in enumerate(batch):
            _decode(genes[row], evaluator.rows, evaluator.labels)
            train(evaluator.trainer, evaluator.rows, evaluator.labels)
            weigh(evaluator.predictor, evaluator.trainer.model, lane)
        add_up(evaluator.predictor)
        _count(evaluator.predictor.odds, evaluator.defective, evaluator.confusion)
        for lane, row in enumerate(batch):
            scores[row] = fitness(evaluator, lane, measure.of_counts, measure.of_scores)


@step
def fitness(evaluator: Evaluator, lane: int, of_counts: int | None, of_scores: int | None) -> float:
    """The score of the predictions in a lane, or 0 where it is undefined."""
    if of_counts is not None:
        tp, fp, tn, fn = evaluator.confusion[:, lane]
        score = _of_counts(of_counts, tp, fp, tn, fn)
    if of_scores is not None:
        score = _of_scores(of_scores, evaluator.defective, evaluator.predictor.odds[:, lane])
    return 0.0 if math.isnan(score) else score


@step
def _decode(genes: Genes, rows: Rows, labels: Flags) -> None:
    for i in range(len(genes)):
        rows[i], labels[i] = genes[i] >> 1, genes[i] & 1


@step
def _count(odds: Floats, defective: Flags, confusion: Floats) -> None:
    """Fill in each lane's confusion matrix."""
    tp = flagged = simd.fill(0.0)
    faulty = 0
    for i in range(len(odds)):
        flags = simd.at_least_zero(simd.load(odds[i]))
        tp, flagged = tp + flags * simd.fill(defective[i]), flagged + flags
        faulty += defective[i]
    fp = flagged - tp
    tn, fn = simd.fill(len(odds) - faulty) - fp, simd.fill(faulty) - tp
    for i, counts in enumerate((tp, fp, tn, fn)):
        simd.store(confusion[i], counts)
