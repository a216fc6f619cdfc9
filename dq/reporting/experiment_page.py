"""The page of one stored experiment, in a folder with its tables and figures."""

import json
from pathlib import Path
from typing import Any

from dq import comparison
from dq.experiments import summary, tables
from dq.reporting import exhibits, pages, score_figures
from dq.reporting.findings import Finding
from dq.table import Table
from dq.wording import heading

_JUDGED = ("mcc", "auc", "f1")
_TESTS = ("method", "against", "wins", "ties", "losses", "mean_difference", "p_value", "p_holm")


def write(site: Path, experiment: dict[str, Any], found: Finding, stored: set[str]) -> None:
    """`found` holds its medians. Of its datasets, those that are still `stored` get a link."""
    path = f"experiments/{experiment['experiment']}"
    folder, medians = site / path, found.table
    means = {
        title: exhibits.save_table(folder, f"means_{number}" if number > 1 else "means", table)
        for number, (title, table) in enumerate(tables.means(medians).items(), start=1)
    }
    panels = {heading(measure): summary.by_method(medians, measure) for measure in _JUDGED}
    others = [measure for measure in summary.MAIN_MEASURES if measure not in _JUDGED]
    pages.write(
        site,
        f"{path}/index.html",
        "experiment.html",
        experiment=experiment,
        gis=json.loads(experiment["gis"] or "{}"),
        estimators=json.loads(experiment["estimators"] or "{}"),
        verdict=summary.verdict(medians),
        sql=found.sql,
        stored=stored,
        medians=exhibits.save_table(folder, "medians", medians),
        means=means,
        violins=exhibits.save_figure(folder, "violins", score_figures.violins(panels), ["PDF"]),
        scores={measure: _scores(folder, medians, measure) for measure in (*_JUDGED, *others)},
        **_statistics(folder, medians),
    )


def _scores(folder: Path, medians: Table, measure: str) -> exhibits.SavedTable:
    table = tables.by_dataset(medians, measure)
    return exhibits.save_table(folder, measure, table, ["Dataset", *table.columns[1:]])


def _statistics(folder: Path, medians: Table) -> dict[str, Any]:
    """Nothing can be tested on one dataset, or of one method."""
    methods, ranking = summary.ranking(medians, "mcc")
    if len(methods) < 2 or ranking.datasets < 2:
        return {"ranking": None}
    diagram = score_figures.critical_difference(methods, ranking, "MCC")
    tests = {
        measure: summary.pairs(medians, measure).select(*_TESTS, "cohens_d", "cliffs_delta")
        for measure in _JUDGED
    }
    return {
        "ranking": ranking,
        "alpha": comparison.ALPHA,
        "diagram": exhibits.save_figure(folder, "critical_difference", diagram, ["PDF"]),
        "tests": {m: exhibits.save_table(folder, f"tests_{m}", t) for m, t in tests.items()},
    }
