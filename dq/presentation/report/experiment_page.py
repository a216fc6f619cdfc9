"""The page of one stored experiment, in a folder with its tables, figures and script."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
from matplotlib.figure import Figure

from dq import comparison, measures
from dq.analysis import comparing, means
from dq.database import Connection, scripts
from dq.experiments.provenance import without_folders
from dq.notes import analysis as notes
from dq.phrases import heading, in_order
from dq.presentation import pages, paper_files, score_tables
from dq.presentation.figures import scores
from dq.presentation.paper_files import SavedFigure, SavedTable
from dq.presentation.report import replication
from dq.presentation.report.queries import Answer

_FAMILIES = {
    "": ("mcc", "auc", "f1", "recall", "precision", "gmean"),
    "_effort": ("recall_at_20", "popt", "initial_false_alarms", "bugs_at_20", "popt_bugs"),
}
"""By what their files' names end in. The first of each sorts its tables."""
_UNTESTED = ("recall", "precision", "gmean")
_DRAWN = 3


@dataclass(frozen=True)
class _Files:
    folder: Path
    is_synthetic: bool

    def table(self, name: str, table: pl.DataFrame, *headings: str, **look: Any) -> SavedTable:
        return paper_files.save_table(
            self.folder, name, table, headings, is_synthetic=self.is_synthetic, **look
        )

    def figure(self, name: str, figure: Figure) -> SavedFigure:
        return paper_files.save_figure(
            self.folder, name, figure, ["PDF"], is_synthetic=self.is_synthetic
        )


def write(
    con: Connection, site: Path, experiment: dict[str, Any], found: Answer, stored: Collection[str]
) -> None:
    """`found` holds its medians. Of its datasets, those that are still `stored` get a link."""
    number, medians = experiment["experiment"], found.table
    files = _Files(site / f"experiments/{number}", experiment["is_synthetic"])
    saved = files.table("medians", medians, kinds=["CSV"])
    scored = means.with_both_classes(medians)
    families = {
        ending: _family(files, ending, medians, [m for m in shown if scored[m].count()] or shown)
        for ending, shown in _FAMILIES.items()
        if not ending or scored[shown[0]].count()
    }
    estimators = json.loads(experiment["estimators"] or "{}")
    pages.write(
        site,
        f"experiments/{number}/index.html",
        "experiment.html",
        experiment=experiment,
        options=json.loads(experiment["options"] or "{}"),
        settings=json.loads(experiment["settings"] or "{}"),
        estimators={name: without_folders(text) for name, text in estimators.items()},
        sql=found.sql,
        links={name: f"../../datasets/{pages.slug(name)}.html" for name in stored},
        # Where all are synthetic, the head of the page says so.
        synthetic=set(medians.filter("is_synthetic", ~pl.col("is_synthetic").all())["dataset"]),
        medians=saved,
        families=families,
        alpha=comparison.ALPHA,
        methods=scripts.frame(con, scripts.text("report/methods.sql"), number).to_dicts(),
        pools=files.table("pools", _by_name(score_tables.pools(medians)), kinds=["CSV"]),
        package=replication.write(con, files.folder, experiment, medians),
    )


def _family(
    files: _Files, ending: str, medians: pl.DataFrame, shown: Sequence[str]
) -> dict[str, Any]:
    """The means, verdict, figures, tests and scores of some measures."""
    measure, tested = shown[0], [m for m in shown if m not in _UNTESTED]
    averaged = {}
    for number, (title, table) in enumerate(score_tables.ranked_means(medians, shown).items(), 1):
        name = f"means{ending}{f'_{number}' * (number > 1)}"
        averaged[title] = files.table(name, table, best=score_tables.best_of_columns(table))
    order = [*dict.fromkeys(m for saved in averaged.values() for m in saved.table["method"])]
    judged = [m for m in shown[:_DRAWN] if m in measures.OF_EFFORT] or [measure]
    margins = pl.concat(means.against_baselines(medians, m) for m in judged)
    standings = {m: comparing.standings(medians, m) for m in dict.fromkeys((measure, *tested))}
    methods, ranking = standings[measure].methods, standings[measure].ranking
    family = {
        "measure": measure,
        "means": averaged,
        "verdict": [*notes.verdict_sentences(medians, margins)],
        "scores": {m: _scores(files, medians, m, order) for m in shown},
        "ranking": ranking,
        "too_few": notes.too_few(ranking.datasets),
        "tests": {},
    }
    if len(methods) < 2 or ranking.datasets < 2:
        return family
    groups = comparing.groups(standings[measure])
    ranks = groups.select("method", "mean", "scott_knott", "rank")
    shared = {m: standings[m].shared for m in tested[:_DRAWN]}
    panels = {heading(m): table.select(*groups["method"]) for m, table in shared.items()}
    diagram = scores.critical_difference(methods, ranking, heading(measure))
    pairs = {m: comparing.pairs(standings[m]) for m in tested}
    return family | {
        "lead": pairs[measure].filter(
            pl.all_horizontal(pl.col("method", "against").is_in(order[:2]))
        ),
        "ranks": files.table(f"scott_knott{ending}", ranks),
        "groups": files.figure(f"scott_knott{ending}", scores.groups(groups)),
        "violins": files.figure(f"violins{ending}", scores.violins(panels)),
        "diagram": files.figure(f"critical_difference{ending}", diagram),
        "tests": {m: _tests(files, m, table) for m, table in pairs.items()},
    }


def _scores(files: _Files, medians: pl.DataFrame, measure: str, order: list[str]) -> SavedTable:
    table = _by_name(means.by_dataset(medians, measure))
    table = table.select(*dict.fromkeys(["dataset", *order, *table.columns]))
    best = score_tables.best_of_rows(table, measure)
    return files.table(measure, table, "Dataset", *table.columns[1:], best=best)


def _by_name(table: pl.DataFrame) -> pl.DataFrame:
    names = pl.Enum(in_order(table["dataset"].unique()))
    return table.sort(pl.col("dataset").cast(names), maintain_order=True)


def _tests(files: _Files, measure: str, pairs: pl.DataFrame) -> SavedTable:
    """A p that holds after the correction is in bold."""
    results = ("wins", "ties", "losses", "mean_difference", "p_value", "p_holm")
    table = pairs.select("method", "against", *results, "cohens_d", "cliffs_delta")
    holding = (table["p_holm"] < comparison.ALPHA).arg_true()
    best = frozenset((row, table.get_column_index("p_holm")) for row in holding)
    return files.table(f"tests_{measure}", table, best=best)
