"""The datasets that a prediction learns from, and how well they predict one another."""

from collections.abc import Sequence
from typing import Any

from dq import database
from dq.database import Connection, Location, catalog, scripts
from dq.experiments import kinship, methods, modules, plan, pools, summary, workers
from dq.experiments.modules import Modules
from dq.experiments.notes import Notes, listed
from dq.experiments.settings import Settings
from dq.progress import log
from dq.table import Table

_MOST_HELD_OUT = 40


def find(
    target: Modules, names: Sequence[str], db: Location
) -> tuple[tuple[str, ...], list[Modules]]:
    """The metrics to predict from, and the clean rows of the other projects that have them."""
    offered: list[Modules] = []
    if database.locate(db).exists():
        with database.reading(db) as con:
            offered = _other_projects(con, target, names)
    else:
        log.warning("There is no database at %s.", database.locate(db))
    teaching = [each for each in offered if 0 < each.defective.sum() < len(each.defective)]
    own = tuple(target.columns)
    metrics = pools.shared_metrics(own, (frozenset(each.columns) for each in teaching))
    if not metrics:
        return own, []
    able = [each for each in teaching if each.columns.keys() >= set(metrics)]
    Notes().left_out(
        (each.name, "too few of the file's metrics") for each in teaching if each not in able
    )
    return metrics, able


def explain(metrics: Sequence[str], teachers: Sequence[Modules]) -> None:
    """Say what was learned from, and how far the method can be trusted."""
    if not teachers:
        log.warning(
            "There is nothing to learn from: no labelled dataset of another project shares the "
            "file's metrics. The ranking is label-free, and rises with size and each other metric. "
            "`dq ingest` loads datasets to learn from."
        )
        return
    latest = {
        each.dataset.project: place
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


def _other_projects(con: Connection, target: Modules, names: Sequence[str]) -> list[Modules]:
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
    Notes().left_out(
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
    trials = [trial for trial in plan.trials(study, Notes(aloud=False)) if trial.target in targets]
    results = [row for outcome in workers.outcomes(study, trials) for row in outcome.results]
    means = summary.means(Table.of_records(results)).records() if results else []
    return {row["method"]: row for row in means}
