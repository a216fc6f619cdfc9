"""The datasets that a prediction learns from, and how well they predict one another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from dq import database, measures
from dq.analysis import means
from dq.database import Connection, Location, catalog, scripts
from dq.experiments import loading, plan, pools, relations, studies, workers
from dq.experiments.design import Design
from dq.experiments.methods import Method
from dq.experiments.rows import DatasetRows
from dq.notes import prediction as notes
from dq.notes.experiments import RunNotes, because

FILE = "the file"
"""What the file is called among the datasets, none of which can have that name."""
EVERY_METRIC = Design({}, frozenset())

_MOST_HELD_OUT = 40


def find(
    scratch: Connection, target: DatasetRows, is_project_given: bool, db: Location
) -> tuple[tuple[str, ...], list[DatasetRows]]:
    """The metrics to predict from, and the datasets of other projects that have them.

    `scratch` holds the file as its only dataset.
    """
    offered, pairs, run = [], pl.DataFrame(), RunNotes()
    # A database that was asked for by name must be there.
    if db or database.locate(db).exists():
        with database.reading(db) as con:
            if is_project_given:
                known = scripts.frame(con, "select distinct project from main.datasets")
                notes.unknown_project(target.dataset.project, known["project"].to_list())
            pairs = _relations(con, scratch)
            offered = _other_projects(con, target, pairs, run)
    else:
        notes.no_database(database.locate(db))
    mixed = [each for each in offered if 0 < each.defective.sum() < len(each.defective)]
    own = tuple(target.columns)
    metrics = pools.shared_metrics(own, (frozenset(each.columns) for each in mixed))
    able = [each for each in mixed if metrics and each.columns.keys() >= set(metrics)]
    if able:
        run.left_out((each.name, because("other_metrics")) for each in mixed if each not in able)
        able = relations.linked(scratch, relations.each_once(able, pairs, run), pairs)
        run.small_pools([(FILE, sum(len(each.defective) for each in able))])
        run.gaps_filled({each.name: sum(each.gaps.get(m, 0) for m in metrics) for each in able})
    run.say()
    return metrics or own, able


def pool(metrics: Sequence[str], sources: Sequence[DatasetRows]) -> pools.Pool:
    """The clean rows of the sources."""
    if not sources:
        return pools.empty(len(metrics))
    stack = pools.stack(dict(enumerate(sources)), metrics)
    return stack.rows.drawn(stack.is_known_at(np.inf))


def held_out(
    methods: Mapping[str, Method], metrics: Sequence[str], sources: Sequence[DatasetRows]
) -> pl.DataFrame:
    """Each method's means over the latest release of each project, predicted from the others.

    A release counts only if each method has a result on it.
    """
    oldest_first = sorted(sources, key=lambda each: len(each.earlier))
    latest = tuple({each.dataset.project: each.name for each in oldest_first}.values())
    design = replace(
        EVERY_METRIC, methods=methods, metrics=tuple(metrics), test=latest[:_MOST_HELD_OUT]
    )
    study = studies.Study(design, sources)
    outcomes = workers.outcomes(study, plan.trials(study, RunNotes()))
    scores = pl.DataFrame(
        [row for outcome in outcomes for row in outcome.results],
        {"dataset": pl.String, "method": pl.String} | dict.fromkeys(measures.NAMES, pl.Float64),
    )
    scored = means.with_both_classes(scores)
    return means.by_method(scored.filter(pl.len().over("dataset") == scored["method"].n_unique()))


def _relations(con: Connection, scratch: Connection) -> pl.DataFrame:
    """`related_datasets` as it would be if the file were ingested."""
    for table in ("datasets", "code_samples"):
        scratch.execute(f"update main.{table} set dataset = ?", [FILE])
        scratch.register("stored", scripts.frame(con, f"from main.{table}"))
        scratch.execute(f"insert into main.{table} by name from stored")
    return relations.read(scratch)


def _other_projects(
    con: Connection, target: DatasetRows, pairs: pl.DataFrame, run: RunNotes
) -> list[DatasetRows]:
    query = scripts.text("prediction/datasets_with_metrics.sql")
    found = scripts.frame(con, query, list(target.columns))["dataset"]
    datasets = catalog.select(con, found) if len(found) else []
    related = set(pairs.filter(dataset=FILE)["related"])
    is_of_sample = target.dataset.is_synthetic or any(
        each.is_synthetic for each in datasets if each.name in related
    )
    reasons = {each.name: "synthetic" for each in datasets if each.is_synthetic > is_of_sample}
    reasons |= {each.name: "own_project" for each in datasets if each.name in related}
    run.left_out((name, because(reason)) for name, reason in reasons.items())
    others = [each for each in datasets if each.name not in reasons]
    return loading.load(con, others, replace(EVERY_METRIC, metrics=tuple(target.columns)))
