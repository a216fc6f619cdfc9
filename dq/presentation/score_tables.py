"""Scores as a reader wants them: short tables by their titles."""

from collections.abc import Sequence

import polars as pl

from dq import defaults, measures
from dq.analysis import means
from dq.phrases import counted, heading, listed
from dq.presentation.cells import Cells, Places, readable

_UNDER_A_BUDGET = ("recall_at_20", "popt", "initial_false_alarms")


def mean_scores(
    medians: pl.DataFrame, measure: str = defaults.MEASURE, *, narrow: bool = False
) -> dict[str, pl.DataFrame]:
    """Means at full precision. All the methods in one table are averaged over the same datasets.

    A method that lacks a result somewhere is in a further table, with the others beside it.
    """
    return {
        title: means.by_method(rows).select("method", *_shown(rows, measure, narrow))
        for title, rows in _on_equal_terms(medians, measure).items()
    }


def ranked_means(medians: pl.DataFrame, shown: Sequence[str]) -> dict[str, pl.DataFrame]:
    """As `mean_scores`, of these measures and from the best in the first of them down."""
    titled = {}
    for title, rows in _on_equal_terms(medians, shown[0]).items():
        whole = [m for m in shown if m not in measures.OF_EFFORT or not rows[m].has_nulls()]
        table = means.by_method(rows).select("method", *whole)
        titled[title] = table.sort(-means.sign(shown[0]) * pl.col(shown[0]), maintain_order=True)
    return titled


def best_of_columns(averaged: pl.DataFrame) -> Places:
    """The best value of each measure, where methods go down and measures across."""
    return frozenset(
        (row, column)
        for column, measure in enumerate(averaged.columns[1:], start=1)
        for row in _best(averaged[measure].to_list(), measure)
    )


def best_of_rows(scores: pl.DataFrame, measure: str) -> Places:
    """The best value on each dataset, where datasets go down and methods across."""
    return frozenset(
        (row, 1 + column)
        for row, (_, *values) in enumerate(scores.rows())
        for column in _best(values, measure)
    )


def _best(values: list[float | None], measure: str) -> list[int]:
    """Values that print alike are equally good."""
    gains = {i: round(means.sign(measure) * v, 3) for i, v in enumerate(values) if v is not None}
    return [place for place, gain in gains.items() if gain == max(gains.values())]


def _on_equal_terms(medians: pl.DataFrame, measure: str) -> dict[str, pl.DataFrame]:
    """Under a title, the rows of each set of datasets that some methods all have.

    Baselines are there to be compared with, so they get no table to themselves if there is more.
    """
    if measure in measures.OF_EFFORT and medians[measure].count():
        medians = medians.drop_nulls(measure)
    covered = means.coverage(medians)
    everywhere = frozenset().union(*covered.values())
    rivals, titled = set(covered).difference(means.BASELINES), {}
    for datasets in sorted(dict.fromkeys(covered.values()), key=len, reverse=True):
        having = [method for method, its in covered.items() if datasets <= its]
        if rivals and rivals.isdisjoint(having):
            continue
        rows = medians.filter(pl.col("dataset").is_in(datasets), pl.col("method").is_in(having))
        title = f"Means over {counted(len(datasets), 'dataset')}"
        if datasets != everywhere:
            own = [method for method, its in covered.items() if its == datasets]
            title = (
                f"Means over only the {counted(len(datasets), 'dataset')} with a result for "
                f"{listed(own)} (not {listed(sorted(everywhere - datasets), most=3)})"
            )
        titled[title] = rows
    return titled


def of_experiment(medians: pl.DataFrame, measure: str, *, narrow: bool) -> dict[str, Cells]:
    """One measure on each dataset, then the means. `narrow` is the means alone, to fit a page."""
    averaged = {
        k: readable(table) for k, table in mean_scores(medians, measure, narrow=narrow).items()
    }
    if narrow and averaged:
        return averaged
    scores = means.by_dataset(medians, measure)
    title = f"{heading(measure)} on each dataset, as the median over the repeats"
    return {title: readable(scores, ["Dataset", *scores.columns[1:]])} | averaged


def pools(medians: pl.DataFrame) -> pl.DataFrame:
    """What each target's pool was made of. Methods that share a pool share a row."""
    pool = ("pool_rows", "held_out_rows", "overlap_rows", "learned_from")
    pooled = medians.drop_nulls("pool_rows").group_by("dataset", *pool, maintain_order=True)
    return pooled.agg(methods="method").select("dataset", "methods", *pool)


def of_sources(medians: pl.DataFrame) -> dict[str, Cells]:
    return {"What each method learned from, in order": readable(pools(medians))}


def of_comparison(pairs: pl.DataFrame, against: str | None, *, narrow: bool) -> dict[str, Cells]:
    """Each method's mean and the tests: in one table if all are `against` one method, else two."""
    measure, shared = pairs.select("measure", "shared_datasets").row(0)
    title = f"Mean {heading(measure)} over {counted(shared, 'dataset')}"
    tested = "Wilcoxon's signed-rank test, beside wins, ties and losses (W/T/L)"
    if (pairs["datasets"] != shared).any():
        title += " where all methods have it"
        tested += " on all datasets that a pair has"
    tests = pairs.with_columns(
        pl.col("mean_difference").alias("diff."),
        pl.format("{}/{}/{}", "wins", "ties", "losses").alias("W/T/L"),
    )
    others = pairs.select(method="against", mean="against_mean", rank="against_rank")
    everyone = pl.concat([tests, others], how="diagonal").unique(
        "method", keep="first", maintain_order=True
    )
    results = ("diff.", "W/T/L", "p_holm")
    effects = () if narrow else ("cohens_d", "cliffs_delta")
    if against:
        shown = (*results, "cliffs_delta") if narrow else ("rank", *results, *effects)
        table = everyone.select("method", "mean", *shown)
        return {f"{title}. Against {against}: {tested}": readable(table)}
    return {
        title: readable(everyone.select("method", "mean", "rank")),
        tested: readable(tests.select("method", "against", *results, *effects)),
    }


def of_ranks(groups: pl.DataFrame) -> dict[str, Cells]:
    measure, shared = groups.select("measure", "shared_datasets").row(0)
    title = f"Mean {heading(measure)} over {counted(shared, 'dataset')}, in Scott-Knott ESD groups"
    return {title: readable(groups.select("method", "mean", "scott_knott"))}


def of_leak_cost(costs: pl.DataFrame) -> dict[str, Cells]:
    """A table for each measure, narrow enough for a page."""
    columns = ["dataset", "plain", "leak_free", "difference", "low", "high"]
    columns += ["from_time"] * bool(costs["from_time"].count())
    return {
        f"{heading(measure)} under plain and leak-free folds": readable(
            costs.filter(measure=measure).select(*columns)
        )
        for measure in costs["measure"].unique(maintain_order=True)
    }


def _shown(rows: pl.DataFrame, measure: str, narrow: bool) -> list[str]:
    """A narrow table has the measures of the same kind as the one that was asked for."""
    has_effort = not rows["popt"].has_nulls()
    if measure in measures.OF_EFFORT and narrow:
        return [*dict.fromkeys(("mcc", "recall_at_20", measure, "initial_false_alarms"))]
    effort = _UNDER_A_BUDGET if has_effort and not narrow else ()
    return [*dict.fromkeys((*means.MAIN_MEASURES, *effort, measure))]
