"""Hosseini, Turhan and Mäntylä (2016): genetic instance selection (GIS) across projects."""

from pathlib import Path

import polars as pl

from dq import comparison, database
from dq.analysis import means, stored
from dq.database import catalog, scripts
from dq.experiments.experiment import experiment
from dq.reproduction.published import beside

COLLECTION = "hosseini2016"
REPEATS = 30

SCORE_TABLES = {
    "gis": "table3_gis",
    "nn_filter": "table3_nn_filter",
    "naive": "table3_naive",
    "within_project": "table4_within_project",
}
METHODS = ("gis", "within_project", "nn_filter", "naive")
_LATER = ("cla", "recommended")
_MEASURES = ("recall", "precision", "f1", "gmean")


def tables(db: Path, repeats: int, seed: int) -> dict[str, pl.DataFrame]:
    """The paper's results from a database of its 13 releases, and the `runs` behind them."""
    medians = experiment(
        method=[*METHODS, *_LATER],
        metrics="ck_loc",
        view="prepared",
        allow_overlap=True,
        repeats=repeats,
        seed=seed,
        db=db,
    )
    sizes = []
    with database.reading(db) as con:
        runs = _runs(stored.results(con, stored.experiment(con)["experiment"]), repeats)
        for release in catalog.names(con):
            with scripts.using(con, release):
                sizes.append(
                    scripts.frame(con, scripts.text("reproduction/hosseini2016_table1.sql"))
                )
    return {
        "table1": beside("hosseini2016_table1", pl.concat(sizes), "dataset"),
        **{name: _scores(medians, method) for method, name in SCORE_TABLES.items()},
        "table5": _judged("hosseini2016_table5", _tests(runs, "f1")),
        "table6": _judged("hosseini2016_table6", _tests(runs, "gmean")),
        "hidden": _hidden(medians),
        "runs": runs,
    }


def _scores(medians: pl.DataFrame, method: str) -> pl.DataFrame:
    """Tables 3 and 4 for one method: a row for each release, then their median and mean."""
    scores = medians.filter(method=method).select("dataset", *_MEASURES)
    totals = {"median": scores.median(), "mean": scores.mean()}
    rows = pl.concat([scores, *(row.with_columns(dataset=pl.lit(k)) for k, row in totals.items())])
    named = rows.with_columns(method=pl.lit(method))
    return beside("hosseini2016_scores", named, "method", "dataset").drop("method")


def _runs(results: pl.DataFrame, repeats: int) -> pl.DataFrame:
    """Each repeat of the paper's methods. One without chance gives the same each time."""
    last = pl.when(pl.len().over("method", "dataset") == 1).then(repeats).otherwise("repeat")
    runs = results.filter(pl.col("method").is_in(METHODS))
    return runs.with_columns(pl.int_ranges("repeat", last + 1)).explode("repeat")


def _tests(runs: pl.DataFrame, measure: str) -> pl.DataFrame:
    """Tables 5 and 6: GIS against each rival, on each release and on all runs pooled."""
    scores = runs.pivot("method", index=["dataset", "repeat"], values=measure)
    parts = {**scores.partition_by("dataset", as_dict=True), ("all",): scores}
    tests = [
        (rival, dataset, test.p_value, test.cohens_d)
        for rival in METHODS[1:]
        for (dataset,), part in parts.items()
        for test in [comparison.paired(part["gis"], part[rival])]
    ]
    columns = ["against", "dataset", "p_value", "cohens_d"]
    return pl.DataFrame(tests, columns, orient="row").fill_nan(None)


def _judged(file: str, tests: pl.DataFrame) -> pl.DataFrame:
    """The tests beside the paper's. An outcome is a win, a loss or no significant difference."""

    def outcome(p_value: pl.Expr, effect: str) -> pl.Expr:
        return pl.when(p_value < comparison.ALPHA).then(pl.col(effect).sign()).otherwise(0)

    printed = pl.col("published_p_value").str.strip_chars("< ").cast(pl.Float64)
    ours, theirs = outcome(pl.col("p_value"), "cohens_d"), outcome(printed, "published_cohens_d")
    both = beside(file, tests, "against", "dataset")
    return both.with_columns(outcome_differs=ours.ne_missing(theirs))


def _hidden(medians: pl.DataFrame) -> pl.DataFrame:
    """The measures that the paper leaves out, and methods that need no search."""
    share = pl.sum_horizontal("tp", "fp") / pl.sum_horizontal("tp", "fp", "tn", "fn")
    flagged = medians.group_by("method").agg(flagged_percent=100 * share.mean())
    scores = means.by_method(medians).select("method", "f1", "gmean", "mcc", "auc")
    return scores.join(flagged, "method").sort("f1", descending=True)
