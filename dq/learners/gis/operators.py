"""Selection, crossover (Algorithm 3 of the paper) and mutation (Algorithm 2).

A chromosome is a training set. Each of its genes is a pool row with a label, in one number: twice
the number of the row's metric vector, plus 1 if it is defective.
"""

import numpy as np
from numpy.typing import NDArray

from dq.learners.coding import scramble
from dq.learners.compiler import inline_step, lean_step

Genes = NDArray[np.uint32]
Votes = NDArray[np.int32]
"""A zero for each metric vector: room to count labels in."""
Random = NDArray[np.uint64]
"""The one word of state of a SplitMix64 generator."""


@lean_step
def tournament(population: int, size: int, random: Random) -> int:
    """The winner among `size` drawn at random, as its rank in the population, fittest first."""
    best = population
    for _ in range(size):
        best = min(best, below(population, random))
    return best


@lean_step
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


@lean_step
def mutation(chromosome: Genes, probability: float, count: int, random: Random) -> None:
    """With some probability, flip the labels of `count` distinct rows and of all their repeats."""
    if _uniform(random) >= probability:
        return
    flipped = 0  # Flipped genes move to the front, so that none is drawn again.
    while count and flipped < len(chromosome):
        count -= 1
        vector = chromosome[flipped + below(len(chromosome) - flipped, random)] >> 1
        for i in range(flipped, len(chromosome)):
            if chromosome[i] >> 1 == vector:
                chromosome[i], chromosome[flipped] = chromosome[flipped], chromosome[i] ^ 1
                flipped += 1


@lean_step
def _vote(chromosome: Genes, votes: Votes) -> None:
    """Give equal rows their majority label, which is defective on a tie."""
    for gene in chromosome:
        votes[gene >> 1] += 1 if gene & 1 else -1
    for i in range(len(chromosome)):
        vector = chromosome[i] >> 1
        chromosome[i] = 2 * vector + (votes[vector] >= 0)
    for gene in chromosome:
        votes[gene >> 1] = 0


@inline_step
def below(limit: int, random: Random) -> int:
    """A random whole number from 0 up to, but not including, `limit`."""
    return int(_uniform(random) * limit)


@inline_step
def _uniform(random: Random) -> float:
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    return float(np.int64(scramble(random[0]) >> np.uint64(11)) * 2.0**-53)
