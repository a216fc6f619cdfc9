"""Results as a reader wants them: short tables by their titles, with headings and rounding."""

import math
from typing import Any

from dq.experiments import summary
from dq.phrases import counted, listed
from dq.table import Table
from dq.wording import heading, readable

Titled = dict[str, Table]

_OF_EFFORT = ("recall_at_20", "popt")
_LEAST_P = 0.001


def by_dataset(medians: Table, measure: str) -> Table:
    """One measure, with datasets down and methods across, at full precision."""
    values = summary.by_method(medians, measure)
    datasets = sorted({name for (name,) in medians.select("dataset").rows()})
    columns = (
        [None if math.isnan(v) else v for v in column.tolist()] for column in values.values()
    )
    return Table(["dataset", *values], list(zip(datasets, *columns, strict=True)))


def means(medians: Table, *, narrow: bool = False) -> Titled:
    """Means at full precision. All the methods in one table are averaged over the same datasets.

    A method that lacks a result somewhere is in a further table, with the others beside it.
    """
    covered = summary.coverage(medians)
    everywhere = frozenset().union(*covered.values())
    titled = {}
    for datasets in sorted(dict.fromkeys(covered.values()), key=len, reverse=True):
        rows = [
            row
            for row in medians.records()
            if row["dataset"] in datasets and datasets <= covered[row["method"]]
        ]
        title = f"Means over {counted(len(datasets), 'dataset')}"
        if datasets != everywhere:
            own = [method for method, its in covered.items() if its == datasets]
            title = (
                f"Means over only the {counted(len(datasets), 'dataset')} with a result for "
                f"{listed(own)} (not {listed(sorted(everywhere - datasets), most=3)})"
            )
        effort = [m for m in _OF_EFFORT if not narrow and all(r[m] is not None for r in rows)]
        averaged = summary.means(Table.of_records(rows))
        titled[title] = averaged.select("method", *summary.MAIN_MEASURES, *effort)
    return titled


def of_experiment(medians: Table, measure: str, *, narrow: bool) -> Titled:
    """One measure on each dataset, then the means. `narrow` is the means alone, to fit a page."""
    averaged = {title: readable(table) for title, table in means(medians, narrow=narrow).items()}
    if narrow and averaged:
        return averaged
    scores = by_dataset(medians, measure)
    title = f"{heading(measure)} on each dataset, as the median over the repeats"
    return {title: readable(scores, ["Dataset", *scores.columns[1:]])} | averaged


def of_comparison(pairs: Table, against: str | None, *, narrow: bool) -> Titled:
    """Each method's mean and the tests: in one table if all are `against` one method, else two."""
    rows = pairs.records()
    measure, shared = heading(rows[0]["measure"]), rows[0]["shared_datasets"]
    standings = {
        row[method]: {"method": row[method], "mean": row[mean], "rank": row[rank]}
        for row in rows
        for method, mean, rank in (
            ("method", "mean", "rank"),
            ("against", "against_mean", "against_rank"),
        )
    }
    tests = [row | _spelt(row) for row in rows]
    title = f"Mean {measure} over {counted(shared, 'dataset')}"
    tested = "Wilcoxon's test of wins, ties and losses (W/T/L)"
    if any(row["datasets"] != shared for row in rows):
        title += " where all methods have it"
        tested += " on all datasets that a pair has"
    results = ("diff.", "W/T/L", "p_holm")
    effects = () if narrow else ("cohens_d", "cliffs_delta")
    if against:
        table = Table.of_records([*tests, standings[against]])
        shown = (
            ("mean", *results, "cliffs_delta") if narrow else ("mean", "rank", *results, *effects)
        )
        return {f"{title}. Against {against}: {tested}": readable(table.select("method", *shown))}
    return {
        title: readable(Table.of_records(list(standings.values()))),
        tested: readable(Table.of_records(tests).select("method", "against", *results, *effects)),
    }


def of_leak_cost(costs: Table) -> Titled:
    """A table for each measure, narrow enough for a page."""
    rows = costs.records()
    return {
        f"{heading(measure)} under plain and leak-free folds": readable(
            Table.of_records([row for row in rows if row["measure"] == measure]).select(
                "dataset", "plain", "leak_free", "difference", "low", "high"
            )
        )
        for measure in dict.fromkeys(row["measure"] for row in rows)
    }


def _spelt(pair: dict[str, Any]) -> dict[str, Any]:
    p = pair["p_holm"]
    return {
        "diff.": pair["mean_difference"],
        "W/T/L": "{wins}/{ties}/{losses}".format(**pair),
        "p_holm": p if p is None or p >= _LEAST_P else f"<{_LEAST_P}",
    }
