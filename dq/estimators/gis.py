"""Genetic Instance Selection as an estimator."""

from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_random_state

from dq.estimators.base import DefectClassifier
from dq.learners import gis
from dq.learners.gis import GisSettings
from dq.measures import Flags, Floats


class GIS(DefectClassifier):
    """Naive Bayes on training sets evolved for the target (Hosseini, Turhan and Mäntylä 2016).

    The parameters are those of `dq.learners.gis.GisSettings`. The search needs the whole target, so
    it runs in `predict`; `fit` fixes its seed, and every later call sees the same repeat.

    >>> pool, labels = [[n] for n in range(200)], [n >= 100 for n in range(200)]
    >>> GIS(parts=1, random_state=0).fit(pool, labels).predict([[10], [190]])
    array([False,  True])
    """

    def __init__(
        self,
        *,
        parts: int = GisSettings.parts,
        neighbours: int = GisSettings.neighbours,
        distances: tuple[str, ...] = GisSettings.distances,
        population: int = GisSettings.population,
        chromosome_share: float = GisSettings.chromosome_share,
        generations: int = GisSettings.generations,
        elites: int = GisSettings.elites,
        tournament_size: int = GisSettings.tournament_size,
        mutation_probability: float = GisSettings.mutation_probability,
        mutation_count: int = GisSettings.mutation_count,
        tolerance: float = GisSettings.tolerance,
        fitness: str = GisSettings.fitness,
        random_state: Any = 0,
    ) -> None:
        self.parts = parts
        self.neighbours = neighbours
        self.distances = distances
        self.population = population
        self.chromosome_share = chromosome_share
        self.generations = generations
        self.elites = elites
        self.tournament_size = tournament_size
        self.mutation_probability = mutation_probability
        self.mutation_count = mutation_count
        self.tolerance = tolerance
        self.fitness = fitness
        self.random_state = random_state

    def selections(self, X: ArrayLike) -> list[gis.Selection]:
        """For each part of the target `X`: its rows, and the pool rows and labels found for it."""
        return list(gis.select(self._search(self._target(X)), self.seed_))

    def sample_indices(self, X: ArrayLike) -> NDArray[np.intp]:
        """The pool rows, rising, that the model of any part of the target `X` learns from."""
        return np.unique(np.concatenate([part.pool_rows for part in self.selections(X)]))

    def _fit(self, metrics: Floats, defective: Flags) -> None:
        self.settings_ = GisSettings(**{f.name: getattr(self, f.name) for f in fields(GisSettings)})
        self.seed_ = int(check_random_state(self.random_state).randint(2**31 - 1))
        self.pool_, self.defective_ = metrics, defective

    def _probability(self, target: Floats) -> Floats:
        return gis.predict(self._search(target), self.seed_)

    def _search(self, target: Floats) -> gis.Search:
        return gis.prepare(self.pool_, self.defective_, target, self.settings_)
