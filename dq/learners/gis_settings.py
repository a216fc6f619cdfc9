"""The parameters of GIS. They stand apart from it, so that `--help` shows them without numba."""

from dataclasses import dataclass
from numbers import Integral, Real

from dq.errors import DqError, unknown


@dataclass(frozen=True)
class GisSettings:
    """The defaults are the paper's, or those of its authors' code where it gives none."""

    parts: int = 5
    """How many random parts the target is split into, each with a search of its own."""
    neighbours: int = 5
    """How many pool rows each target row adds to the validation set, under each distance."""
    distances: tuple[str, ...] = ("euclidean", "manhattan", "chebyshev")
    population: int = 30
    chromosome_share: float = 0.05
    """The length of a chromosome, as a share of the pool."""
    generations: int = 20
    elites: int = 2
    tournament_size: int = 2
    mutation_probability: float = 0.05
    mutation_count: int = 1
    """How many distinct rows one mutation relabels."""
    tolerance: float = 0.0001
    """A search stops once its mean fitness moves by less."""
    fitness: str = "f1_gmean"

    def __post_init__(self) -> None:
        from dq.learners import neighbours
        from dq.learners.gis.fitness import FITNESSES

        self._check("parts", Integral, 1, 1_000_000)
        self._check("neighbours", Integral, 1, 1_000)
        self._check("population", Integral, 2, 1_000)
        self._check("chromosome_share", Real, 1e-6, 1)
        self._check("generations", Integral, 0, 100_000)
        self._check("elites", Integral, 0, self.population - 1)
        self._check("tournament_size", Integral, 1, self.population)
        self._check("mutation_probability", Real, 0, 1)
        self._check("mutation_count", Integral, 0, 1_000_000)
        self._check("tolerance", Real, 0, 1)
        if self.fitness not in FITNESSES:
            raise unknown("GIS fitness", str(self.fitness), FITNESSES)
        if not isinstance(self.distances, tuple | list) or not self.distances:
            raise DqError(
                f"The GIS setting distances is {self.distances!r}. "
                f"Give a list of some of: {', '.join(neighbours.DISTANCES)}."
            )
        for distance in self.distances:
            neighbours.check(self.neighbours, distance)

    def _check(self, name: str, kind: type, least: float, most: float) -> None:
        value = getattr(self, name)
        if not (isinstance(value, kind) and least <= getattr(self, name) <= most):
            number = "a whole number" if kind is Integral else "a number"
            raise DqError(
                f"The GIS setting {name} is {value!r}. Give {number} from {least} to {most:,}."
            )
