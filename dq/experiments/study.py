"""Running an experiment, from the views to the stored results."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import closing
from typing import Any

from dq import database
from dq.database import Connection, Location, catalog
from dq.database.catalog import Names
from dq.errors import DqError
from dq.experiments import methods, modules, plan, stored, training, workers
from dq.experiments.notes import Notes
from dq.experiments.recording import Recording
from dq.experiments.settings import Settings, choose_gis, choose_methods, choose_metrics
from dq.experiments.summary import BASELINES
from dq.phrases import listed
from dq.progress import log
from dq.table import Table

DEFAULT_METHODS = "gis,nn_filter,naive,within_project,recommended"


def experiment(
    datasets: Names = None,
    *,
    collection: str | None = None,
    method: Any = DEFAULT_METHODS,
    metrics: str | Iterable[str] = "all",
    view: str = "clean",
    allow_overlap: bool = False,
    repeats: int = 10,
    folds: int = 10,
    seed: int = 0,
    learner: training.Learner = training.DEFAULT,
    gis: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    db: Location = None,
) -> Table:
    """Take each dataset as the target in turn: medians over repeats, by target and method.

    `method` lists dq's methods by name, and your own scikit-learn classifiers, each alone or as
    `("name", classifier)`, which are trained on the cross-project pool. `flag_all` and
    `manual_down` are always added. `learner` is a name or a classifier, for the methods that take
    one, and `gis` holds settings of GIS, such as `{"fitness": "mcc"}`.

    The results are stored as they finish, and the same call resumes an interrupted one.
    """
    chosen = choose_methods(method)
    settings = Settings(
        chosen | {name: methods.named(name) for name in BASELINES},
        choose_metrics(metrics),
        view,
        allow_overlap,
        repeats,
        folds,
        seed,
        learner,
        choose_gis(gis or {}),
    )
    if gis and "gis" not in chosen:
        raise DqError("There are settings for GIS, but gis is not among the methods. Add it.")
    takers = [name for name, how in methods.METHODS.items() if how.uses_learner]
    if learner != training.DEFAULT and not chosen.keys() & takers:
        raise DqError(f"--learner applies only to {listed(takers)}. Add one to --method.")
    return run(datasets, collection, settings, chosen, stored.medians, jobs, scheduler, db)


def run(
    datasets: Names,
    collection: str | None,
    settings: Settings,
    wanted: Collection[str],
    read: Callable[[Connection, int], Table],
    jobs: int | None,
    scheduler: str | None,
    db: Location,
) -> Table:
    """Run or resume an experiment, in which one of the `wanted` methods must give a result."""
    workers.check(jobs, scheduler)
    notes = Notes()
    with database.reading(db) as con:
        chosen = catalog.select(con, datasets, collection)
        loaded = modules.load(con, chosen, settings.view, settings.metrics)
        study = plan.Study(settings, plan.usable(loaded, settings, notes))
        trials = plan.trials(study, notes)
        recording = Recording.resume(con, database.locate(db), study, trials)
    _check_any((trial.method for trial in trials), wanted, notes)
    notes.say()

    done = {(row["dataset"], row["method"], row["repeat"]) for row in recording.results}
    if done:
        log.info("Reusing %s stored results of this experiment.", f"{len(done):,}")
    failures = []
    try:
        with closing(workers.outcomes(study, trials, done, jobs, scheduler)) as outcomes:
            for outcome in outcomes:
                recording.add(outcome.results)
                if outcome.failure:
                    name = study.datasets[outcome.trial.target].name
                    failures.append((name, outcome.trial.method, outcome.failure))
    except BaseException:
        recording.save()
        raise
    notes.no_result(sorted(failures))
    _check_any((row["method"] for row in recording.results), wanted, notes)
    _note_overlap(recording.results, notes)
    notes.small_pools(
        sorted((r["dataset"], r["pool_rows"]) for r in recording.results if r.get("pool_rows"))
    )
    notes.say()
    return recording.finish(notes.all, read)


def _check_any(able: Iterable[str], wanted: Collection[str], notes: Notes) -> None:
    if set(able).isdisjoint(wanted):
        raise notes.error("No method that was asked for can run.")


def _note_overlap(results: list[dict[str, Any]], notes: Notes) -> None:
    counts = [row["overlap_rows"] for row in results if row.get("overlap_rows")]
    if counts:
        least, most = min(counts), max(counts)
        notes.add(
            "Pools (the rows to learn from) leave out those that equal a row of the target: "
            f"{f'{least:,} to ' * (least < most)}{most:,}, as overlap_rows shows in CSV and JSON."
        )
