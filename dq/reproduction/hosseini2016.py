"""Hosseini, Turhan and Mäntylä (2016): genetic instance selection (GIS) across projects."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from dq import comparison, database
from dq.database import catalog
from dq.experiments import stored, study, summary
from dq.measures import Floats
from dq.reporting import score_figures
from dq.reporting.findings import find
from dq.reproduction import hosseini2016_figures
from dq.reproduction.published import Reproduction, beside, without
from dq.table import Table
from dq.wording import heading

COLLECTION = "hosseini2016"
REPEATS = 30

_RIVALS = ("within_project", "nn_filter", "naive")
_METHODS = ("gis", *_RIVALS)
_LATER = ("cla", "recommended")
_MEASURES = ("recall", "precision", "f1", "gmean")
_TABLES = {
    "gis": "table3_gis",
    "nn_filter": "table3_nn_filter",
    "naive": "table3_naive",
    "within_project": "table4_within_project",
}
_ERRATA = (
    "Table 1 gives tomcat 885 classes. It has 858.",
    "Table 1's line for xalan-2.7 holds the counts of xalan-2.6. The paper's results were made "
    "with the real xalan-2.7, which has 909 classes, 898 of them defective.",
    "The tests over all releases in Tables 5 and 6 pool 13 x 30 runs that are not independent, so "
    "their p-values are far too small. dq's own comparisons take one value per release.",
)


def reproduce(db: Path, repeats: int, seed: int) -> Reproduction:
    """The paper's results, from a database of its 13 releases."""
    medians = study.experiment(
        method=[*_METHODS, *_LATER],
        metrics="ck_loc",
        view="prepared",
        allow_overlap=True,
        repeats=repeats,
        seed=seed,
        db=db,
    )
    with database.reading(db) as con:
        results = stored.results(con, stored.experiment(con)["experiment"])
        releases = catalog.names(con)
        sizes = [find(con, "report/hosseini2016_table1.sql", schema=name) for name in releases]
    runs = {measure: _runs(results, measure, repeats) for measure in ("f1", "gmean")}

    tables = {
        "table1": beside("hosseini2016_table1", [s.table.records()[0] for s in sizes], "dataset"),
        **{name: _scores(medians, method, releases) for method, name in _TABLES.items()},
        "table5": _tests("table5", runs["f1"], releases),
        "table6": _tests("table6", runs["gmean"], releases),
        "hidden": _hidden(medians),
    }
    panels = {
        heading(measure): {method: by_method[method].ravel() for method in _METHODS}
        for measure, by_method in runs.items()
    }
    figures = {
        "figure2": score_figures.violins(panels),
        "hidden": hosseini2016_figures.hidden(tables["hidden"]),
    }
    headlines = {
        "Table 1: the releases": without(tables["table1"], "defective_percent"),
        **{
            f"Tables 3 and 4: {method}": without(tables[name], "recall", "precision")
            for method, name in _TABLES.items()
        },
        "Table 5: F1 of GIS against the others": _pooled(tables["table5"]),
        "Table 6: GMean of GIS against the others": _pooled(tables["table6"]),
        "What the F1 of GIS hides: means over the releases": tables["hidden"],
    }
    return Reproduction(tables, figures, headlines, _ERRATA)


def _scores(medians: Table, method: str, releases: list[str]) -> Table:
    """Tables 3 and 4 for one method: a row for each release, then their median and mean."""
    columns = [summary.by_method(medians, measure)[method] for measure in _MEASURES]
    values = np.column_stack(columns)
    values = np.vstack([values, np.median(values, axis=0), values.mean(axis=0)])
    records = [
        {"method": method, "dataset": name, **dict(zip(_MEASURES, row, strict=True))}
        for name, row in zip([*releases, "median", "mean"], values.tolist(), strict=True)
    ]
    table = beside("hosseini2016_scores", records, "method", "dataset")
    return table.select(*table.columns[1:])


def _runs(results: Table, measure: str, repeats: int) -> dict[str, Floats]:
    """For each method, releases by repeats. A method without chance gives the same each time."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for method, dataset, value in results.select("method", "dataset", measure).rows():
        values[method][dataset].append(value)
    return {
        method: np.array([np.resize(found, repeats) for found in values[method].values()])
        for method in _METHODS
    }


def _tests(name: str, runs: dict[str, Floats], releases: list[str]) -> Table:
    """Tables 5 and 6: GIS against each rival, on each release and on all runs pooled."""
    records: list[dict[str, Any]] = []
    for rival in _RIVALS:
        pairs = [*zip(runs["gis"], runs[rival], strict=True)]
        pairs.append((runs["gis"].ravel(), runs[rival].ravel()))
        for dataset, (gis, other) in zip([*releases, "all"], pairs, strict=True):
            test = comparison.paired(gis, other)
            d = None if np.isnan(test.cohens_d) else test.cohens_d
            records.append(
                {"against": rival, "dataset": dataset, "p_value": test.p_value, "cohens_d": d}
            )
    return beside(f"hosseini2016_{name}", records, "against", "dataset")


def _pooled(tests: Table) -> Table:
    return Table.of_records([row for row in tests.records() if row["dataset"] == "all"])


def _hidden(medians: Table) -> Table:
    """The measures that the paper leaves out, and methods that need no search."""
    flagged = defaultdict(list)
    for method, tp, fp, tn, fn in medians.select("method", "tp", "fp", "tn", "fn").rows():
        flagged[method].append(100 * (tp + fp) / (tp + fp + tn + fn))
    means = summary.means(medians).select("method", "f1", "gmean", "mcc", "auc").records()
    return Table.of_records(
        [
            row | {"flagged_percent": float(np.mean(flagged[row["method"]]))}
            for row in sorted(means, key=lambda row: -row["f1"])
        ]
    )
