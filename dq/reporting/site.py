"""The whole report."""

import os
import webbrowser
from collections import defaultdict
from pathlib import Path
from typing import Any

from dq import database, outputs
from dq.database import Connection, Location, catalog
from dq.database.catalog import Dataset
from dq.experiments import stored
from dq.progress import log, track
from dq.reporting import dataset_page, pages, releases, validations
from dq.reporting.findings import Finding, find, statement
from dq.table import Table

Record = dict[str, Any]
Results = dict[str, list[tuple[Record, Finding]]]
"""For each dataset, the experiments that it was in, the latest first, each with its own rows."""


def report(
    out: str | os.PathLike[str] = "dq-report", *, open: bool = False, db: Location = None
) -> Path:
    """Write everything that the database holds as a static site, and return its first page.

    `open` shows that page in a browser.
    """
    with database.reading(db) as con:
        datasets = catalog.select(con)
        with outputs.new_folder(Path(out), "dq report") as folder:
            _write_site(con, folder, datasets, database.locate(db).name)
    index = Path(out) / "index.html"
    if open and not webbrowser.open(index.resolve().as_uri()):
        log.warning("Found no browser to start. Open %s in one.", index.resolve())
    return index


def _write_site(con: Connection, folder: Path, datasets: list[Dataset], file_name: str) -> None:
    runs = validations.stored_runs(con)
    validations.write_data_docs(folder, runs)
    runs_of = defaultdict(list)
    for run in runs:
        runs_of[run.dataset].append(run)

    experiments = stored.experiments(con)
    scores = _write_experiments(con, folder, experiments, {dataset.name for dataset in datasets})
    leak_costs = _leak_costs(con)
    neighbours = releases.neighbours(datasets)

    overview = find(con, "report/overview.sql")
    summaries = overview.table.records()
    for summary in track(summaries, "Describing datasets"):
        name = summary["dataset"]
        found = dataset_page.gather(con, summary, runs_of[name])
        summary |= found["seen"].table.records()[0]
        pages.write(
            folder,
            f"datasets/{pages.slug(name)}.html",
            "dataset.html",
            summary=summary,
            runs=runs_of[name],
            releases=releases.overlap(con, name, neighbours[name]),
            scores=scores[name],
            leak_costs=leak_costs[name],
            **found,
        )

    pages.write(
        folder,
        "index.html",
        "overview.html",
        file_name=file_name,
        datasets=summaries,
        sql=overview.sql,
        checks=sorted({(run.suite, run.view) for run in runs}),
        runs={(run.dataset, run.suite, run.view): run for run in runs},
        experiments=experiments,
    )


def _write_experiments(
    con: Connection, folder: Path, experiments: list[Record], datasets: set[str]
) -> Results:
    pages.write(folder, "experiments/index.html", "experiments.html", experiments=experiments)
    scores: Results = defaultdict(list)
    for experiment in track([e for e in experiments if e["is_finished"]], "Drawing experiments"):
        from dq.reporting import experiment_page  # Without an experiment, matplotlib is not needed.

        medians = find(con, "experiments/medians.sql", experiment["experiment"])
        experiment_page.write(folder, experiment, medians, datasets)
        _file_by_dataset(scores, experiment, medians)
    return scores


def _leak_costs(con: Connection) -> Results:
    costs: Results = defaultdict(list)
    for experiment in stored.experiments(con, "leak_cost"):
        if experiment["is_finished"]:
            from dq.experiments.leak_cost import differences

            number = experiment["experiment"]
            sql = statement("experiments/leak_cost.sql", number)
            _file_by_dataset(costs, experiment, Finding(differences(con, number), sql))
    return costs


def _file_by_dataset(results: Results, experiment: Record, found: Finding) -> None:
    rows = defaultdict(list)
    for row in found.table.records():
        rows[row["dataset"]].append(row)
    for dataset, own in rows.items():
        results[dataset].append((experiment, Finding(Table.of_records(own), found.sql)))
