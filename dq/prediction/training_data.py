"""The datasets that a prediction learns from, and how well they predict one another."""

from collections.abc import Sequence

import polars as pl

from dq import database, measures
from dq.analysis import means
from dq.database import Connection, Location, catalog, scripts
from dq.experiments import copies, design, plan, pools, rows, workers
from dq.experiments.rows import DatasetRows
from dq.notes import prediction as notes
from dq.notes.experiments import RunNotes, because
from dq.prediction import same_code

_MOST_HELD_OUT = 40


def find(
    target: DatasetRows, names: Sequence[str], project: str | None, db: Location
) -> tuple[tuple[str, ...], list[DatasetRows]]:
    """The metrics to predict from, and the clean rows of the other projects that have them."""
    offered: list[DatasetRows] = []
    run = RunNotes()
    # A database that was asked for by name must be there.
    if db or database.locate(db).exists():
        with database.reading(db) as con:
            if project:
                known = con.sql("select distinct project from main.datasets").pl()["project"]
                notes.unknown_project(target.dataset.project, known.to_list())
            offered = _other_projects(con, target, names, run)
    else:
        notes.no_database(database.locate(db))
    mixed = [each for each in offered if 0 < each.defective.sum() < len(each.defective)]
    own = tuple(target.columns)
    metrics = pools.shared_metrics(own, (frozenset(each.columns) for each in mixed))
    able = [each for each in mixed if metrics and each.columns.keys() >= set(metrics)]
    if able:
        run.left_out((each.name, because("other_metrics")) for each in mixed if each not in able)
        able = copies.each_once(able, run)
        run.small_pools([("the file", sum(len(each.defective) for each in able))])
        run.gaps_filled({each.name: sum(each.gaps.get(m, 0) for m in metrics) for each in able})
    run.say()
    return metrics or own, able


def account_for(metrics: Sequence[str], sources: Sequence[DatasetRows]) -> None:
    """Say what was learned from, and how the method does on each project's latest release."""
    if not sources:
        notes.label_free()
        return
    oldest_first = sorted(enumerate(sources), key=lambda pair: pools.release_order(pair[1].name))
    latest = list({each.project: place for place, each in oldest_first}.values())[:_MOST_HELD_OUT]
    methods = design.choose_methods("recommended,manual_down")
    study = plan.Study(design.Design(methods, frozenset(methods), tuple(metrics)), sources)
    trials = [trial for trial in plan.trials(study, RunNotes()) if trial.target in latest]
    scores = pl.DataFrame(
        [row for outcome in workers.outcomes(study, trials) for row in outcome.results],
        {"dataset": pl.String, "method": pl.String} | dict.fromkeys(measures.NAMES, pl.Float64),
    )
    notes.learned_from([each.name for each in sources], metrics, means.by_method(scores))


def _other_projects(
    con: Connection, target: DatasetRows, names: Sequence[str], run: RunNotes
) -> list[DatasetRows]:
    query = scripts.text("prediction/datasets_with_metrics.sql")
    found = scripts.frame(con, query, list(target.columns))["dataset"]
    if found.is_empty():
        return []
    datasets = catalog.select(con, found)
    whole = rows.load(con, datasets, "prepared", target.columns)
    alike = same_code.related(target, whole) + [
        each
        for each in whole
        if same_code.have_namesakes(target, names, each, rows.names(con, each))
    ]
    own = {target.dataset.project, *(each.dataset.project for each in alike)}
    run.left_out((each.name, because("own_project")) for each in datasets if each.project in own)
    others = [each for each in datasets if each.project not in own]
    return rows.load(con, others, "clean", target.columns)
