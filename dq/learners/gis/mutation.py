"""Mutation: Algorithm 2 of the paper."""

from dq.learners.compiler import step
from dq.learners.gis.chromosomes import Genes, Random, below, uniform


@step
def mutation(chromosome: Genes, probability: float, count: int, random: Random) -> None:
    """With some probability, flip the labels of `count` distinct rows and of all their repeats."""
    if uniform(random) >= probability:
        return
    flipped = 0  # Flipped genes move to the front, so that none is drawn again.
    while count and flipped < len(chromosome):
        count -= 1
        vector = chromosome[flipped + below(len(chromosome) - flipped, random)] >> 1
        for i in range(flipped, len(chromosome)):
            if chromosome[i] >> 1 == vector:
                chromosome[i], chromosome[flipped] = chromosome[flipped], chromosome[i] ^ 1
                flipped += 1
