"""`dq compare`: the methods of stored experiments, tested against each other."""

from collections.abc import Iterable
from dataclasses import asdict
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
    methods, overall = ranking(medians, measure)
    if len(methods) < 2:
        raise DqError(f"Fewer than two methods have a value of {measure}.")
    if ranks and not overall.datasets:
        raise DqError(f"On no dataset do all methods have a value of {measure}, to rank them by.")
    tested = groups(medians, measure) if ranks else pairs(medians, measure, against)
    notes.synthetic(sorted(set(medians.filter("is_synthetic")["dataset"])))
    for number, row in found.items():
        notes.out_of_date(number, row["stale_reason"])
    notes.ranks(list(found), measure, overall)
    shared = projects.join(means.by_dataset(medians, measure).drop_nulls(), "dataset", "semi")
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


def ranking(medians: pl.DataFrame, measure: str) -> tuple[list[str], comparison.Ranking]:
    """The methods, and their mean ranks in that order on the datasets where all have a value."""
    scores = means.by_dataset(medians, measure).drop("dataset")
    return scores.columns, comparison.ranking(means.sign(measure) * scores.to_numpy())


def groups(medians: pl.DataFrame, measure: str) -> pl.DataFrame:
    """The methods from the best mean down, on the datasets where all have a value."""
    methods, ranks = ranking(medians, measure)
    scores = means.by_dataset(medians, measure).drop("dataset").drop_nulls()
    table = pl.select(
        method=pl.Series(methods),
        mean=pl.Series(scores.mean().row(0)),
        scott_knott=pl.Series(comparison.scott_knott(means.sign(measure) * scores.to_numpy())),
        rank=pl.Series(ranks.mean_ranks),
        measure=pl.lit(measure),
        shared_datasets=ranks.datasets,
        is_synthetic=medians["is_synthetic"].any(),
    )
    return table.cast(RANKS_SCHEMA).sort(-means.sign(measure) * pl.col("mean"), maintain_order=True)


def pairs(medians: pl.DataFrame, measure: str, against: str | None = None) -> pl.DataFrame:
    """Each pair of methods, or each method against one, with Holm's correction over those tests.

    Differences and effect sizes are positive where `method` is the better. Ranks and means are
    over the `shared_datasets`, where all methods have a value.
    """
    methods, ranks = ranking(medians, measure)
    if against is not None and against not in methods:
        raise unknown("method of this experiment", against, methods)
    scores = means.by_dataset(medians, measure).drop("dataset")
    gains = {method: means.sign(measure) * scores[method].to_numpy() for method in methods}
    rank = dict(zip(methods, ranks.mean_ranks, strict=True))
    mean = scores.drop_nulls().mean().row(0, named=True)
    best_first = sorted(methods, key=rank.__getitem__)
    tested = [
        asdict(comparison.paired(gains[method], gains[other]))
        | {"method": method, "rank": rank[method], "mean": mean[method], "measure": measure}
        | {"against": other, "against_rank": rank[other], "against_mean": mean[other]}
        | {"shared_datasets": ranks.datasets, "is_synthetic": medians["is_synthetic"].any()}
        for method, other in (
            [(method, against) for method in best_first if method != against]
            if against
            else combinations(best_first, 2)
        )
    ]
    frame = pl.DataFrame(tested, SCHEMA)
    return frame.with_columns(p_holm=comparison.holm(frame["p_value"])).fill_nan(None)
