"""GIS on one target: its parts, their validation sets and their predictions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dq.errors import DqError
from dq.learners import checks, naive_bayes, neighbours
from dq.learners.coding import Coded, Rows, encode
from dq.learners.gis.chromosomes import Genes, rows_and_labels
from dq.learners.gis.evolution import SearchRules, evolve
from dq.learners.gis.fitness import fitness_named
from dq.learners.gis_settings import GisSettings
from dq.learners.naive_bayes.training import train, trainer_for
from dq.learners.vectors import distinct
from dq.measures import Flags, Floats

MOST_PAIRS = 100_000_000
MOST_GENES = 250_000_000


@dataclass(frozen=True)
class Search:
    """All that depends neither on the part nor on the repeat. Threads may share it."""

    vectors: Coded  # The pool's distinct metric vectors.
    first_rows: Rows  # By vector, the first pool row that has it.
    pool: Genes
    target: Floats
    target_vectors: Rows  # By target row, the number of its vector among the target's.
    pairs: Rows  # Two rows: a target vector, and a pool row that is near it.
    parts: int
    rules: SearchRules


@dataclass(frozen=True)
class Selection:
    """The training set that GIS found for one part of the target."""

    target_rows: NDArray[np.intp]
    pool_rows: NDArray[np.intp]
    """With repeats. Rows that are equal in their metrics are named by the first of them."""
    defective: Flags
    """The label of each, which crossover and mutation may have changed."""
    model: naive_bayes.BayesModel


def prepare(
    pool_metrics: Floats, pool_defective: Flags, target_metrics: Floats, settings: GisSettings
) -> Search:
    """What `predict` needs for any number of repeats."""
    pool = checks.metrics(pool_metrics)
    target = checks.metrics(target_metrics, pool.shape[1])
    rules = _rules(settings, len(pool))
    first_rows, vectors = distinct(pool)
    genes = (2 * vectors + checks.labels(pool_defective, len(pool))).astype(np.uint32)
    target_firsts, target_vectors = distinct(target)
    pairs = _pairs(pool, target[target_firsts], settings)
    parts = min(settings.parts, len(target))
    table = encode(pool[first_rows])
    return Search(table, first_rows, genes, target, target_vectors, pairs, parts, rules)


def predict(search: Search, seed: int) -> Floats:
    """For each target row, the probability that it is defective, in the repeat of that seed."""
    probability = np.empty(len(search.target))
    for part in select(search, seed):
        rows = part.target_rows
        probability[rows] = naive_bayes.probability(part.model, search.target[rows])
    return probability


def select(search: Search, seed: int) -> Iterator[Selection]:
    """Split the target at random, and find a training set for each part."""
    generator = np.random.default_rng(seed)
    shuffled = generator.permutation(len(search.target))
    random = generator.integers(2**64, size=1, dtype=np.uint64)
    # Arrays arrive read-only on a worker, and would be compiled for anew.
    trainer, pool = trainer_for(Coded(*map(np.array, search.vectors))), search.pool.copy()
    for part in range(search.parts):
        rows = np.sort(shuffled[part :: search.parts])
        best = evolve(trainer, pool, _validation_set(search, rows), search.rules, random)
        vectors, defective = rows_and_labels(best)
        train(trainer, vectors, defective)
        model = naive_bayes.BayesModel(*map(np.array, trainer.model))
        yield Selection(rows, search.first_rows[vectors].astype(np.intp), defective, model)


def _validation_set(search: Search, target_rows: NDArray[np.intp]) -> Genes:
    is_asking, is_near = np.zeros(len(search.target), bool), np.zeros(len(search.pool), bool)
    is_asking[search.target_vectors[target_rows]] = True
    askers, near = search.pairs
    is_near[near.compress(is_asking.take(askers))] = True
    return search.pool.compress(is_near)


def _pairs(pool: Floats, target: Floats, settings: GisSettings) -> Rows:
    index = neighbours.index(pool)
    batches, count = [np.empty((2, 0), np.uint32)], 0
    for distance in dict.fromkeys(settings.distances):
        for batch in neighbours.pairs(index, target, settings.neighbours, distance):
            batches.append(np.stack(batch))
            count += len(batch[0])
            if count > MOST_PAIRS:
                raise DqError(
                    f"With ties, the target's rows have over {MOST_PAIRS:,} neighbours in all. "
                    f"Give GIS fewer neighbours, or leave out the {distance} distance."
                )
    return np.concatenate(batches, axis=1)


def _rules(settings: GisSettings, pool_rows: int) -> SearchRules:
    length = max(1, int(round(settings.chromosome_share * pool_rows, 6)))
    if settings.population * length > MOST_GENES:
        raise DqError(
            f"{settings.population:,} chromosomes of {length:,} rows exceed {MOST_GENES:,} rows in "
            "all. Give GIS a smaller population or chromosome_share."
        )
    return SearchRules(
        population=int(settings.population),
        length=length,
        generations=int(settings.generations),
        elites=int(settings.elites),
        tournament_size=int(settings.tournament_size),
        mutation_probability=float(settings.mutation_probability),
        mutation_count=int(settings.mutation_count),
        tolerance=float(settings.tolerance),
        fitness=fitness_named(settings.fitness),
    )
