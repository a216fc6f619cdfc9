"""The datasets that a prediction learns from, and how well they predict one another."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from dq import database
from dq.database import Connection, Location, catalog, scripts
from dq.experiments import copies, kinship, methods, modules, plan, pools, summary, workers
from dq.experiments.modules import Modules
from dq.experiments.notes import Notes
from dq.experiments.settings import Settings
from dq.phrases import listed
from dq.progress import log
from dq.table import Table

_MOST_HELD_OUT = 40


def find(
    target: Modules, names: Sequence[str], project: str | None, db: Location
) -> tuple[tuple[str, ...], list[Modules]]:
    """The metrics to predict from, and the clean rows of the other projects that have them."""
    offered: list[Modules] = []
    notes = Notes()
    # A database that was asked for by name must be there.
    if db or database.locate(db).exists():
        with database.reading(db) as con:
            if project:
                _note_unknown(con, target.dataset.project, notes)
            offered = _other_projects(con, target, names, notes)
    else:
        notes.add(f"There is no database at {database.locate(db)}.")
    teaching = [each for each in offered if 0 < each.defective.sum() < len(each.defective)]
    own = tuple(target.columns)
    metrics = pools.shared_metrics(own, (frozenset(each.columns) for each in teaching))
    able = [each for each in teaching if metrics and each.columns.keys() >= set(metrics)]
    if able:
        notes.left_out(
            (each.name, "too few of the file's metrics") for each in teaching if each not in able
        )
        able = copies.each_once(able, notes)
        notes.small_pools([("the file", sum(len(each.defective) for each in able))])
    notes.say()
    return metrics or own, able


def explain(metrics: Sequence[str], teachers: Sequence[Modules]) -> None:
    """Say what was learned from, and how far the method can be trusted."""
    if not teachers:
        log.warning(
            "There is nothing to learn from: no labelled dataset of another project shares the "
            "file's metrics. The ranking is label-free, and rises with size and each other metric. "
            "To learn from public data, run `dq ingest --collection jureczko` (class metrics) or "
            "`dq ingest --collection nasa_mdp` (Halstead and McCabe metrics)."
        )
        return
    latest = {
        each.project: place
        for place, each in sorted(
            enumerate(teachers), key=lambda pair: pools.release_order(pair[1].name)
        )
    }
    log.warning(
        "Learned from %s, on %s.", listed([each.name for each in teachers], most=8), listed(metrics)
    )
    if filled := [each.name for each in teachers if each.gaps.keys() & set(metrics)]:
        log.warning("Missing and infinite values get their dataset's median: %s.", listed(filled))
    held_out = _held_out(metrics, teachers, list(latest.values())[:_MOST_HELD_OUT])
    if not (ours := held_out.get("recommended")):
        log.warning("With one project to learn from, none can be held out to test the method.")
        return
    sizes = held_out.get("manual_down")
    log.warning(
        "Held out in turn, the latest releases of %d projects gave a mean AUC of %.2f and MCC of "
        "%.2f.%s",
        *(ours["datasets"], ours["auc"], ours["mcc"]),
        f" Size alone gave {sizes['auc']:.2f} and {sizes['mcc']:.2f}." if sizes else "",
    )


def _note_unknown(con: Connection, project: str, notes: Notes) -> None:
    """A new project is no error, but a misspelt one could be learned from."""
    known = [name for (name,) in con.sql("select distinct project from main.datasets").fetchall()]
    if project not in known:
        guess = "".join(f" Did you mean {name}?" for name in get_close_matches(project, known, 1))
        notes.add(f"The database has no project {project}, so --project leaves nothing out.{guess}")


def _other_projects(
    con: Connection, target: Modules, names: Sequence[str], notes: Notes
) -> list[Modules]:
    found = con.execute(scripts.text("experiments/teachers.sql"), [list(target.columns)]).fetchall()
    if not found:
        return []
    datasets = catalog.select(con, [name for (name,) in found])
    whole = modules.load(con, datasets, "prepared", target.columns)
    alike = kinship.related(target, whole) + [
        each
        for each in whole
        if kinship.have_namesakes(target, names, each, modules.names(con, each))
    ]
    kin = {target.dataset.project, *(each.dataset.project for each in alike)}
    notes.left_out(
        (each.name, "the file's own project") for each in datasets if each.project in kin
    )
    others = [each for each in datasets if each.project not in kin]
    return modules.load(con, others, "clean", target.columns)


def _held_out(
    metrics: Sequence[str], teachers: Sequence[Modules], targets: Sequence[int]
) -> dict[str, dict[str, Any]]:
    """The means of an experiment on some of the teachers, by method."""
    chosen = {name: methods.named(name) for name in ("recommended", "manual_down")}
    study = plan.Study(Settings(chosen, tuple(metrics)), teachers)
    trials = [trial for trial in plan.trials(study, Notes()) if trial.target in targets]
    results = [row for outcome in workers.outcomes(study, trials) for row in outcome.results]
    means = summary.means(Table.of_records(results)).records() if results else []
    return {row["method"]: row for row in means}
