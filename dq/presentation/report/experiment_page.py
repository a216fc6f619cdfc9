"""The page of one stored experiment, in a folder with its tables and figures."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from dq import comparison
from dq.analysis import comparing, means
from dq.notes.analysis import verdict_sentences
from dq.phrases import heading
from dq.presentation import pages, paper_files, score_tables
from dq.presentation.figures import scores
from dq.presentation.report.queries import Answer

_SHOWN_FIRST = ("mcc", "auc", "f1")
_TESTS = ("method", "against", "wins", "ties", "losses", "mean_difference", "p_value", "p_holm")


def write(site: Path, experiment: dict[str, Any], found: Answer, stored: set[str]) -> None:
    """`found` holds its medians. Of its datasets, those that are still `stored` get a link."""
    path = f"experiments/{experiment['experiment']}"
    folder, medians = site / path, found.table
    averaged = {
        title: paper_files.save_table(folder, f"means_{number}" if number > 1 else "means", table)
        for number, (title, table) in enumerate(score_tables.mean_scores(medians).items(), start=1)
    }
    panels = {heading(m): means.by_dataset(medians, m).drop("dataset") for m in _SHOWN_FIRST}
    others = [measure for measure in means.MAIN_MEASURES if measure not in _SHOWN_FIRST]
    pages.write(
        site,
        f"{path}/index.html",
        "experiment.html",
        experiment=experiment,
        gis=json.loads(experiment["gis"] or "{}"),
        estimators=json.loads(experiment["estimators"] or "{}"),
        verdict=verdict_sentences(medians, means.against_baselines(medians)),
        sql=found.sql,
        stored=stored,
        medians=paper_files.save_table(folder, "medians", medians),
        means=averaged,
        violins=paper_files.save_figure(folder, "violins", scores.violins(panels), ["PDF"]),
        scores={measure: _scores(folder, medians, measure) for measure in (*_SHOWN_FIRST, *others)},
        **_statistics(folder, medians),
    )


def _scores(folder: Path, medians: pl.DataFrame, measure: str) -> paper_files.SavedTable:
    table = means.by_dataset(medians, measure)
    return paper_files.save_table(folder, measure, table, ["Dataset", *table.columns[1:]])


def _statistics(folder: Path, medians: pl.DataFrame) -> dict[str, Any]:
    """Nothing can be tested on one dataset, or of one method."""
    methods, ranking = comparing.ranking(medians, "mcc")
    if len(methods) < 2 or ranking.datasets < 2:
        return {"ranking": None}
    diagram = scores.critical_difference(methods, ranking, "MCC")
    tests = {
        measure: comparing.pairs(medians, measure).select(*_TESTS, "cohens_d", "cliffs_delta")
        for measure in _SHOWN_FIRST
    }
    return {
        "ranking": ranking,
        "alpha": comparison.ALPHA,
        "diagram": paper_files.save_figure(folder, "critical_difference", diagram, ["PDF"]),
        "tests": {m: paper_files.save_table(folder, f"tests_{m}", t) for m, t in tests.items()},
    }
