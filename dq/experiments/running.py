"""The course of any experiment, from the views to the stored results."""

import time
from collections.abc import Callable, Iterable
from contextlib import closing

import polars as pl

from dq import database
from dq.database import Connection, Location, catalog
from dq.database.catalog import Names
from dq.experiments import loading, plan, studies, workers
from dq.experiments.design import Design
from dq.experiments.recording import Recording
from dq.notes.experiments import RunNotes, protocol, reusing


def run(
    command: str,
    design: Design,
    datasets: Names,
    collection: str | None,
    read: Callable[[Connection, int], pl.DataFrame],
    jobs: int | None,
    scheduler: str | None,
    db: Location,
) -> pl.DataFrame:
    """Run or resume an experiment, and return what `read` makes of it once it is stored."""
    workers.check(jobs, scheduler)
    notes, started = RunNotes(), time.monotonic()
    with database.reading(db) as con:
        loaded = loading.load(con, catalog.to_judge(con, datasets, collection), design)
        study = studies.of(con, loaded, design, notes)
        design = study.design
        trials = plan.trials(study, notes)
        recording = Recording.resume(con, database.locate(db), command, study, trials, started)
    _check_any((trial.method for trial in trials), design, notes)
    protocol(
        ((design.methods[t.method].training, t.split, t.target) for t in trials),
        design.folds,
        design.view,
    )
    notes.say()

    done = {(row["dataset"], row["method"], row["repeat"]) for row in recording.results}
    reusing(len(done))
    failures = []
    try:
        with closing(workers.outcomes(study, trials, done, jobs, scheduler)) as outcomes:
            for outcome in outcomes:
                recording.add(outcome)
                if outcome.failure:
                    name = study.datasets[outcome.trial.target].name
                    failures.append((name, outcome.trial.method, outcome.failure))
    except BaseException:
        recording.save()
        raise
    notes.no_result(sorted(failures))
    failed = {(name, method) for name, method, _ in failures}
    results = [row for row in recording.results if (row["dataset"], row["method"]) not in failed]
    _check_any((row["method"] for row in results), design, notes)
    if all(row["mcc"] is None for row in results):
        raise notes.error("Nothing could be scored: no target has both defective and clean rows.")
    pooled = [row for row in results if row.get("pool_rows")]
    notes.equal_rows_held_out([row["overlap_rows"] for row in pooled])
    notes.small_pools(sorted((row["dataset"], row["pool_rows"]) for row in pooled))
    notes.say()
    return recording.finish(notes.all, sorted(failed), read)


def _check_any(able: Iterable[str], design: Design, notes: RunNotes) -> None:
    if design.wanted.isdisjoint(able):
        raise notes.error("No method that was asked for can run.")
