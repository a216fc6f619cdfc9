"""The genetic algorithm: Algorithms 1 to 3 of the paper.

A chromosome is a training set. Each of its genes is a pool row with a label, in one number:
twice the number of the row's metric vector, plus 1 if defective.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dq import measures
from dq.learners import naive_bayes
from dq.learners.coding import Coded, Rows, scramble, take
from dq.learners.compiler import kernel, step
from dq.measures import Flags, Floats

Genes = NDArray[np.uint32]
Random = NDArray[np.uint64]
"""The one word of state of a SplitMix64 generator."""

_F1_GMEAN, _MCC, _PRECISION, _AUC = range(4)
f1, gmean, mcc, precision = map(
    step, (measures.f1, measures.gmean, measures.mcc, measures.precision)
)


class Rules(NamedTuple):
    """The settings that a search needs, in a form that compiled code can read."""

    population: int
    length: int
    generations: int
    elites: int
    tournament_size: int
    mutation_probability: float
    mutation_count: int
    tolerance: float
    fitness: int


@kernel
def evolve(
    vectors: Coded, pool: Genes, validation: Genes, rules: Rules, random: Random
) -> tuple[Genes, naive_bayes.Model]:
    """The fittest chromosome found, and its model."""
    size = rules.population
    rows, defective = np.empty(len(validation), np.uint32), np.empty(len(validation), np.bool_)
    for i in range(len(validation)):
        rows[i], defective[i] = validation[i] >> 1, validation[i] & 1
    table = take(vectors, rows)
    votes = np.zeros(vectors.codes.shape[1], np.int32)
    genes = np.empty((2 * size + 1, rules.length), np.uint32)
    scores = np.empty(len(genes), np.float64)
    ranking = np.arange(len(genes))
    for c in range(size):
        for i in range(rules.length):
            genes[c, i] = pool[_below(len(pool), random)]
        scores[c] = fitness(genes[c], vectors, table, defective, rules.fitness)
    mean = _rank(ranking[:size], scores, size)
    for _ in range(rules.generations):
        old, new = ranking[:size], ranking[size:]
        for c in range(rules.elites):
            _copy(genes[old[c]], genes[new[c]])
            scores[new[c]] = scores[old[c]]
        for c in range(rules.elites, size, 2):
            mother = father = tournament(size, rules.tournament_size, random)
            while father == mother:
                father = tournament(size, rules.tournament_size, random)
            _copy(genes[old[mother]], genes[new[c]])
            _copy(genes[old[father]], genes[new[c + 1]])
            crossover(genes[new[c]], genes[new[c + 1]], votes, random)
        for child in new[rules.elites : size]:
            mutation(genes[child], rules.mutation_probability, rules.mutation_count, random)
            scores[child] = fitness(genes[child], vectors, table, defective, rules.fitness)
        previous, mean = mean, _rank(ranking[: 2 * size], scores, size)
        if abs(mean - previous) < rules.tolerance and scores[ranking[0]] > 0:
            break
    return genes[ranking[0]], _train(genes[ranking[0]], vectors)


@step
def fitness(chromosome: Genes, vectors: Coded, table: Coded, defective: Flags, kind: int) -> float:
    """How well a chromosome's model predicts the validation set; 0 where that is undefined."""
    odds = naive_bayes.log_odds(_train(chromosome, vectors), table)
    tp = flagged = actual = 0
    for i in range(len(odds)):
        tp += (odds[i] >= 0) & defective[i]
        flagged += odds[i] >= 0
        actual += defective[i]
    counts = tp, flagged - tp, len(odds) - flagged - actual + tp, actual - tp
    if kind == _F1_GMEAN:
        score = f1(*counts) * gmean(*counts)
    else:
        score = mcc(*counts) if kind == _MCC else precision(*counts)
    return 0.0 if np.isnan(score) else score


@step
def tournament(population: int, size: int, random: Random) -> int:
    """The best rank among `size` drawn at random."""
    best = population
    for _ in range(size):
        best = min(best, _below(population, random))
    return best


@step
def crossover(one: Genes, other: Genes, votes: NDArray[np.int32], random: Random) -> None:
    """Shuffle both, cut them at one point and swap tails. Equal rows then take one label."""
    point = _below(len(one), random)
    # Swapping heads gives the same two children, so only the shorter end is shuffled and swapped.
    for i in range(min(point, len(one) - point)):
        a, b = i + _below(len(one) - i, random), i + _below(len(one) - i, random)
        from_one, from_other = one[a], other[b]
        one[a], other[b] = one[i], other[i]
        one[i], other[i] = from_other, from_one
    _vote(one, votes)
    _vote(other, votes)


@step
def mutation(chromosome: Genes, probability: float, count: int, random: Random) -> None:
    """With some probability, flip the labels of `count` distinct rows and of all their repeats."""
    if _uniform(random) >= probability:
        return
    done = 0
    for _ in range(count):
        if done == len(chromosome):
            break
        vector = chromosome[done + _below(len(chromosome) - done, random)] >> 1
        for i in range(done, len(chromosome)):
            gene = chromosome[i]
            if gene >> 1 == vector:
                chromosome[i] = chromosome[done]
                chromosome[done] = gene ^ 1
                done += 1


@step
def _vote(chromosome: Genes, votes: NDArray[np.int32]) -> None:
    """Give equal rows their majority label, or defective on a tie. `votes` is zero, and stays so."""
    for gene in chromosome:
        votes[gene >> 1] += 2 * (gene & 1) - 1
    for i in range(len(chromosome)):
        vector = chromosome[i] >> 1
        chromosome[i] = 2 * vector + (votes[vector] >= 0)
    for gene in chromosome:
        votes[gene >> 1] = 0


@step
def _train(chromosome: Genes, vectors: Coded) -> naive_bayes.Model:
    rows = np.empty(len(chromosome), np.uint32)
    clean, last = 0, len(rows) - 1
    for gene in chromosome:
        # Writing at both ends and keeping one is faster than a branch that cannot be predicted.
        rows[np.uint64(clean)] = rows[np.uint64(last)] = gene >> 1
        clean += 1 - (gene & 1)
        last -= gene & 1
    return naive_bayes.train(vectors, rows, clean)


@step
def _rank(ranking: NDArray[np.intp], scores: Floats, survivors: int) -> float:
    """Sort chromosome numbers, fittest then oldest first; give the survivors' mean fitness."""
    for i in range(1, len(ranking)):
        while i and scores[ranking[i]] > scores[ranking[i - 1]]:
            ranking[i], ranking[i - 1] = ranking[i - 1], ranking[i]
            i -= 1
    total = 0.0
    for i in range(survivors):
        total += scores[ranking[i]]
    return total / survivors


@step
def _copy(source: Genes, copy: Genes) -> None:
    for i in range(len(source)):
        copy[i] = source[i]


@step
def _uniform(random: Random) -> float:
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    return float(np.int64(scramble(random[0]) >> np.uint64(11)) * 2.0**-53)


@step
def _below(limit: int, random: Random) -> int:
    return int(_uniform(random) * limit)
