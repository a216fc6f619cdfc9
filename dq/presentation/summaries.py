"""The part of a command's result that a terminal has room for. CSV and JSON hold all of it."""

import polars as pl

from dq.presentation import cells
from dq.presentation.cells import Cells
from dq.progress import closing_log as log

_MOST_RULES = 40
_FEWEST_MODULES = 20
_LONGEST_NAME = 44
_STAGES = {
    "dataset": "dataset",
    "metrics": "metrics",
    "rows": "rows",
    "constant_metrics": "1 constant metrics",
    "repeated_metrics": "2 repeated metrics",
    "missing_filled": "3 gaps filled",
    "stage4_removed": "4 broken rows",
    "repeated_rows": "5 repeated rows",
    "inconsistent_rows": "5 mixed labels",
    "clean_rows": "clean rows",
    "values_removed_percent": "values removed percent",
}


def of_ingest(made: pl.DataFrame) -> Cells:
    return cells.plain(made.select("dataset", "project", "metrics", "rows", "defective", "status"))


def of_cleansing(counts: pl.DataFrame) -> Cells:
    if _STAGES.keys() <= set(counts.columns):
        return cells.plain(counts.select(*_STAGES), [*_STAGES.values()])
    return cells.plain(counts)


def of_validation(results: pl.DataFrame) -> Cells:
    if len(results) > _MOST_RULES:
        log.info("Rules that passed or were skipped are left out; --format csv lists them all.")
        results = results.filter(~pl.col("status").is_in(["pass", "skipped"]))
    return cells.plain(
        results.select("dataset", "rule", "status", "violations", "percent", "detail")
    )


def of_overlap(shares: pl.DataFrame) -> Cells:
    if "expected_percent" in shares:
        log.info(
            "seen: test rows that have a training row with the same metrics and label, under "
            "plain folds.\nexpected: the exact expectation of that. seen_metrics: the same "
            "metrics, whatever the label."
        )
        if not shares["stored_folds_percent"].count():
            shares = shares.drop("stored_folds_percent")
    return cells.plain(shares)


def of_leak_cost(costs: pl.DataFrame) -> Cells:
    timeless = ["from_time"] * (not costs["from_time"].count())
    return cells.plain(costs.drop("is_synthetic", *timeless))


def of_ranking(ranked: pl.DataFrame, *, has_budget: bool) -> Cells:
    """The first modules, or all within the budget. A long name keeps its end: the class."""
    top = ranked.head(max(_FEWEST_MODULES, len(ranked.filter("flagged")) if has_budget else 0))
    if len(top) < len(ranked):
        log.info("The table has the first %d modules. --format csv gives them all.", len(top))
    name = pl.col("module")
    tail = pl.format("…{}", name.str.tail(_LONGEST_NAME - 1))
    shortened = pl.when(name.str.len_chars() <= _LONGEST_NAME).then(name).otherwise(tail)
    return cells.plain(top.with_columns(shortened).drop("row_id"))
