"""Crossover: Algorithm 3 of Hosseini et al. (2016).

A gene is twice the number of a metric vector, plus its label (see `chromosomes`).
"""

import numpy as np
from numpy.typing import NDArray

from dq.learners.compiler import step
from dq.learners.gis.chromosomes import Genes, Random, below

Votes = NDArray[np.int32]
"""A zero for each metric vector: room to count labels in."""


@step
def crossover(one: Genes, other: Genes, votes: Votes, random: Random) -> None:
    """Shuffle both, cut them at one point and swap tails. Equal rows then take one label."""
    point = below(len(one), random)
    # Swapping heads gives the same two children, so only the shorter end is shuffled and swapped.
    for i in range(min(point, len(one) - point)):
        a, b = i + below(len(one) - i, random), i + below(len(one) - i, random)
        from_one, from_other = one[a], other[b]
        one[a], other[b] = one[i], other[i]
        one[i], other[i] = from_other, from_one
    _vote(one, votes)
    _vote(other, votes)


@step
def _vote(chromosome: Genes, votes: Votes) -> None:
    """Give equal rows their majority label, which is defective on a tie."""
    for gene in chromosome:
        votes[gene >> 1] += 1 if gene & 1 else -1
    for i in range(len(chromosome)):
        vector = chromosome[i] >> 1
        chromosome[i] = 2 * vector + (votes[vector] >= 0)
    for gene in chromosome:
        votes[gene >> 1] = 0
