"""`dq compare`: the methods of stored experiments, tested against each other."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import combinations

import polars as pl

from dq import comparison, database, defaults, measures
from dq.analysis import means, merging, stored
from dq.database import Location, scripts
from dq.errors import DqError, unknown
from dq.notes import analysis as notes
from dq.phrases import heading
from dq.spelling import option

SCHEMA = pl.Schema(
    dict.fromkeys(("method", "against", "measure"), pl.String)
    | dict.fromkeys(("datasets", "wins", "ties", "losses"), pl.Int64)
    | dict.fromkeys(("mean_difference", "p_value", "cohens_d", "cliffs_delta"), pl.Float64)
    | dict.fromkeys(("p_holm", "rank", "against_rank", "mean", "against_mean"), pl.Float64)
    | {"shared_datasets": pl.Int64, "is_synthetic": pl.Boolean}
)
RANKS_SCHEMA = pl.Schema(
    {"method": pl.String, "mean": pl.Float64, "scott_knott": pl.Int64, "rank": pl.Float64}
    | {"measure": pl.String, "shared_datasets": pl.Int64, "is_synthetic": pl.Boolean}
)


@dataclass(frozen=True)
class Standings:
    """The methods on one measure."""

    measure: str
    scores: pl.DataFrame
    """With datasets down, by name, and methods across."""
    ranking: comparison.Ranking
    """In the order of `methods`, on the datasets where all have a value."""
    is_synthetic: bool

    @property
    def methods(self) -> list[str]:
        return self.scores.columns[1:]

    @property
    def shared(self) -> pl.DataFrame:
        """The scores on the datasets where all methods have one."""
        return self.scores.drop_nulls()


def compare(
    experiment: int | Iterable[int] | None = None,
    *,
    measure: str = defaults.MEASURE,
    against: str | None = None,
    ranks: bool = False,
    db: Location = None,
) -> pl.DataFrame:
    """Test the methods of a stored experiment, by default the last, against each other.

    A row for each pair, with one value per dataset: Wilcoxon's signed-rank test with Holm's
    correction, Cohen's d, Cliff's delta, and both methods' means and mean ranks. With `ranks`,
    a row for each method instead, best first, with its mean and its Scott-Knott ESD group.

    Several experiments must have scored the same rows. Methods of one name whose scores differ
    are then known by their experiment, as `naive@1` and `naive@2`.
    """
    measure = choose_measure(measure)
    if ranks and against:
        raise DqError(f"Give {option('ranks', True)} or {option('against')}, not both.")
    with database.reading(db) as con:
        chosen = experiment if isinstance(experiment, Iterable) else [experiment]
        found = {row["experiment"]: row for row in (stored.experiment(con, n) for n in chosen)}
        if not found:
            raise DqError("The selection of experiments is empty. Give None for the last one.")
        for number in (number for number, row in found.items() if not row["is_finished"]):
            raise DqError(
                f"Experiment {number} was interrupted. Run its command again to finish it."
            )
        medians = merging.medians(con, list(found))
        query = (
            "select distinct dataset, project from main.experiment_datasets where experiment in ?"
        )
        projects = scripts.frame(con, query, list(found))
    table = standings(medians, measure)
    overall = table.ranking
    if len(table.methods) < 2:
        raise DqError(f"Fewer than two methods have a value of {measure}.")
    if ranks and not overall.datasets:
        raise DqError(f"On no dataset do all methods have a value of {measure}, to rank them by.")
    tested = groups(table) if ranks else pairs(table, against)
    notes.synthetic(sorted(set(medians.filter("is_synthetic")["dataset"])))
    for number, row in found.items():
        notes.out_of_date(number, row["stale_reason"])
    notes.ranks(list(found), measure, overall)
    shared = projects.join(table.shared, "dataset", "semi")
    notes.dependent_releases(overall.datasets, shared["project"].n_unique())
    return tested


def choose_measure(name: str) -> str:
    """A measure by its name or its heading.

    >>> choose_measure("F1"), choose_measure("G-measure")
    ('f1', 'g_measure')
    """
    spellings = {spelt.lower(): m for m in measures.NAMES for spelt in (m, heading(m))}
    if name.lower() not in spellings:
        raise unknown("measure", name, measures.NAMES)
    return spellings[name.lower()]


def standings(medians: pl.DataFrame, measure: str) -> Standings:
    scores = means.by_dataset(medians, measure)
    ranking = comparison.ranking(means.sign(measure) * scores.drop("dataset").to_numpy())
    return Standings(measure, scores, ranking, medians["is_synthetic"].any())


def groups(table: Standings) -> pl.DataFrame:
    """The methods from the best mean down, on the datasets where all have a value."""
    scores, sign = table.shared.drop("dataset"), means.sign(table.measure)
    grouped = pl.select(
        method=pl.Series(table.methods),
        mean=pl.Series(scores.mean().row(0)),
        scott_knott=pl.Series(comparison.scott_knott(sign * scores.to_numpy())),
        rank=pl.Series(table.ranking.mean_ranks),
        measure=pl.lit(table.measure),
        shared_datasets=table.ranking.datasets,
        is_synthetic=table.is_synthetic,
    )
    return grouped.cast(RANKS_SCHEMA).sort(-sign * pl.col("mean"), maintain_order=True)


def pairs(table: Standings, against: str | None = None) -> pl.DataFrame:
    """Each pair of methods, or each method against one, with Holm's correction over those tests.

    Differences and effect sizes are positive where `method` is the better. Ranks and means are
    over the `shared_datasets`, where all methods have a value.
    """
    methods, ranks, measure = table.methods, table.ranking, table.measure
    if against is not None and against not in methods:
        raise unknown("method of this experiment", against, methods)
    gains = {method: means.sign(measure) * table.scores[method].to_numpy() for method in methods}
    rank = dict(zip(methods, ranks.mean_ranks, strict=True))
    mean = table.shared.mean().row(0, named=True)
    best_first = sorted(methods, key=rank.__getitem__)
    tested = [
        asdict(comparison.paired(gains[method], gains[other]))
        | {"method": method, "rank": rank[method], "mean": mean[method], "measure": measure}
        | {"against": other, "against_rank": rank[other], "against_mean": mean[other]}
        | {"shared_datasets": ranks.datasets, "is_synthetic": table.is_synthetic}
        for method, other in (
            [(method, against) for method in best_first if method != against]
            if against
            else combinations(best_first, 2)
        )
    ]
    frame = pl.DataFrame(tested, SCHEMA)
    return frame.with_columns(p_holm=comparison.holm(frame["p_value"])).fill_nan(None)
