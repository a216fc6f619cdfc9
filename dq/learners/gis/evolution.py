"""The genetic algorithm for one part of the target: lines 15 to 25 of the paper's Algorithm 1."""

from typing import NamedTuple

import numpy as np

from dq.learners.compiler import kernel, step
from dq.learners.gis.chromosomes import Genes, Random, below
from dq.learners.gis.crossover import Votes, crossover
from dq.learners.gis.fitness import Evaluator, Fitness, Ranking, evaluate, evaluator_for
from dq.learners.gis.mutation import mutation
from dq.learners.naive_bayes.training import Trainer
from dq.measures import Floats


class SearchRules(NamedTuple):
    """The settings that a search needs, in a form that compiled code can read."""

    population: int
    length: int
    generations: int
    elites: int
    tournament_size: int
    mutation_probability: float
    mutation_count: int
    tolerance: float
    fitness: Fitness


class Population(NamedTuple):
    """The chromosomes of two generations, one a row, and the fitness of each."""

    genes: Genes
    scores: Floats
    old: Ranking  # The rows of the current generation, fittest first.
    new: Ranking  # The other rows. The last is spare, for a twin too many.


def evolve(
    trainer: Trainer, pool: Genes, validation: Genes, rules: SearchRules, random: Random
) -> Genes:
    """The fittest chromosome found. The trainer is of the pool's vectors."""
    size = rules.population
    evaluator = evaluator_for(trainer, validation, rules.length, rules.fitness)
    votes = np.zeros(len(trainer.metrics), np.int32)
    ranking = np.arange(2 * size + 1)
    genes = np.empty((len(ranking), rules.length), np.uint32)
    population = Population(genes, np.empty(len(ranking)), ranking[:size], ranking[size:])
    _generations(population, ranking[: 2 * size], pool, evaluator, rules, votes, random)
    return np.array(genes[ranking[0]])


@kernel
def _generations(
    population: Population,
    both: Ranking,
    pool: Genes,
    evaluator: Evaluator,
    rules: SearchRules,
    votes: Votes,
    random: Random,
) -> None:
    """Fill the population and evolve it. `both` is its old generation and then its new, as one."""
    genes, scores, size = population.genes, population.scores, rules.population
    for row in population.old:
        for i in range(rules.length):
            genes[row, i] = pool[below(len(pool), random)]
    evaluate(genes, population.old, scores, evaluator)
    mean = _rank(population.old, scores, size)

    for _ in range(rules.generations):
        children = population.new[rules.elites : size]
        _breed(population, rules, votes, random)
        for child in children:
            mutation(genes[child], rules.mutation_probability, rules.mutation_count, random)
        evaluate(genes, children, scores, evaluator)
        previous, mean = mean, _rank(both, scores, size)
        if abs(mean - previous) < rules.tolerance and scores[both[0]] > 0:
            break


@step
def _breed(population: Population, rules: SearchRules, votes: Votes, random: Random) -> None:
    """Fill the new generation with the elites of the old, and with children."""
    genes, _, old, new = population
    for elite in range(rules.elites):
        _copy(population, old[elite], new[elite])
    for child in range(rules.elites, len(old), 2):
        mother = father = tournament(len(old), rules.tournament_size, random)
        while father == mother:
            father = tournament(len(old), rules.tournament_size, random)
        _copy(population, old[mother], new[child])
        _copy(population, old[father], new[child + 1])
        crossover(genes[new[child]], genes[new[child + 1]], votes, random)


@step
def tournament(population: int, size: int, random: Random) -> int:
    """The winner among `size` drawn at random, as its rank in the population, fittest first."""
    best = population
    for _ in range(size):
        best = min(best, below(population, random))
    return best


@step
def _rank(ranking: Ranking, scores: Floats, survivors: int) -> float:
    """Sort rows by fitness and then by age; give the mean fitness of the first `survivors`."""
    for i in range(1, len(ranking)):
        while i and scores[ranking[i]] > scores[ranking[i - 1]]:
            ranking[i], ranking[i - 1] = ranking[i - 1], ranking[i]
            i -= 1
    total = 0.0
    for row in ranking[:survivors]:
        total += scores[row]
    return total / survivors


@step
def _copy(population: Population, source: int, row: int) -> None:
    population.scores[row] = population.scores[source]
    for i in range(population.genes.shape[1]):
        population.genes[row, i] = population.genes[source, i]
