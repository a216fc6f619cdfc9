"""GIS on one target: its parts, their validation sets and their predictions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dq.learners import naive_bayes, neighbours
from dq.learners.coding import Coded, Rows, distinct, encode
from dq.learners.gis.evolution import Genes, Rules, evolve
from dq.learners.gis.settings import FITNESSES, Settings
from dq.measures import Flags, Floats


@dataclass(frozen=True)
class Search:
    """All that depends neither on the part nor on the repeat. Threads may share it."""

    vectors: Coded
    firsts: Rows
    pool: Genes
    target: Floats
    askers: NDArray[np.intp]
    near: Rows
    parts: int
    rules: Rules


def prepare(
    pool_metrics: Floats, pool_defective: Flags, target_metrics: Floats, settings: Settings
) -> Search:
    """What `predict` needs for any number of repeats."""
    firsts, vectors = distinct(pool_metrics)
    index = neighbours.index(pool_metrics)
    pairs = [
        pair
        for distance in settings.distances
        for pair in neighbours.neighbours(index, target_metrics, settings.neighbours, distance)
    ]
    askers, near = map(np.concatenate, zip(*pairs, strict=True))
    rules = Rules(
        int(settings.population),
        max(1, int(settings.chromosome_share * len(pool_metrics))),
        int(settings.generations),
        int(settings.elites),
        int(settings.tournament_size),
        float(settings.mutation_probability),
        int(settings.mutation_count),
        float(settings.tolerance),
        FITNESSES.index(settings.fitness),
    )
    pool = (2 * vectors + np.asarray(pool_defective, bool)).astype(np.uint32)
    return Search(
        encode(pool_metrics[firsts]),
        firsts,
        pool,
        target_metrics,
        askers,
        near,
        settings.parts,
        rules,
    )


def predict(search: Search, seed: int) -> Floats:
    """For each target row, the probability that it is defective, in the repeat that `seed` names."""
    generator = np.random.default_rng(seed)
    part_of = generator.permutation(len(search.target)) % search.parts
    random = generator.integers(2**64, size=1, dtype=np.uint64)
    probability = np.empty(len(part_of))
    for part in range(min(search.parts, len(part_of))):
        is_in = part_of == part
        is_near = np.zeros(len(search.pool), bool)
        is_near[search.near[is_in[search.askers]]] = True
        _, model = evolve(search.vectors, search.pool, search.pool[is_near], search.rules, random)
        probability[is_in] = naive_bayes.probability(model, search.target[is_in])
    return probability
