"""The whole report."""

import os
import webbrowser
from collections import ChainMap, defaultdict
from pathlib import Path
from typing import Any

from dq import database, defaults, outputs
from dq.analysis import stored
from dq.auditing import findings
from dq.database import Connection, Location, batches, catalog, parallel, scripts
from dq.database.catalog import Dataset
from dq.presentation import pages
from dq.presentation.report import dataset_page, overview, releases, validations
from dq.presentation.report.queries import Answer, answer, statement
from dq.progress import log, track

Record = dict[str, Any]
Results = dict[str, list[tuple[Record, Answer]]]
"""For each dataset, the experiments that it was in, the latest first, each with its own rows."""


def report(
    out: str | os.PathLike[str] = defaults.REPORT_FOLDER, *, open: bool = False, db: Location = None
) -> Path:
    """Write everything that the database holds as a static site, and return its first page.

    `open` shows that page in a browser.
    """
    out = Path(out).expanduser()
    with database.reading(db) as con:
        datasets = catalog.select(con)
        with outputs.new_folder(out, "dq report") as folder:
            _write_site(con, folder, datasets, database.locate(db).name)
    index = out / "index.html"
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
    related = releases.related(con)
    names = [dataset.name for dataset in datasets]
    read = batches.of(con, names)
    overlap = releases.overlap(con, related, read)
    audited = findings.current(con, names)
    findings_of = overview.by_dataset(audited)

    sizes = answer(con, "report/overview.sql")
    summaries = sizes.table.to_dicts()
    sources = {row["dataset"]: row for row in scripts.frame(con, "from main.datasets").to_dicts()}

    def describe(con: Connection, summary: Record) -> None:
        name = summary["dataset"]
        with scripts.using(con, name):
            found = dataset_page.gather(con, summary, sources[name], runs_of[name])
        summary |= seen.get(name, {"repeated_percent": 0.0, "seen_percent": 0.0})
        pages.write(
            folder,
            f"datasets/{pages.slug(name)}.html",
            "dataset.html",
            summary=summary,
            runs=runs_of[name],
            findings=findings_of[name],
            related=len(related[name]),
            releases=overlap[name],
            scores=scores[name],
            leak_costs=leak_costs[name],
            **found,
        )

    with parallel.connections(con, len(names)) as connections:
        seen = ChainMap(*parallel.each(connections, dataset_page.seen_data, read, "Counting"))
        parallel.each(connections, describe, summaries, "Describing datasets")

    pages.write(
        folder,
        "index.html",
        "overview.html",
        file_name=file_name,
        sql=sizes.sql,
        runs={name: own for name, own in runs_of.items() if own},
        experiments=experiments,
        **overview.arrange(summaries, audited),
    )


def _write_experiments(
    con: Connection, folder: Path, experiments: list[Record], datasets: set[str]
) -> Results:
    pages.write(folder, "experiments/index.html", "experiments.html", experiments=experiments)
    scores: Results = defaultdict(list)
    for experiment in track([e for e in experiments if e["is_finished"]], "Drawing experiments"):
        # Without an experiment, matplotlib is not needed.
        from dq.presentation.report import experiment_page

        medians = answer(con, "analysis/medians.sql", experiment["experiment"])
        experiment_page.write(con, folder, experiment, medians, datasets)
        _file_by_dataset(scores, experiment, medians)
    return scores


def _leak_costs(con: Connection) -> Results:
    costs: Results = defaultdict(list)
    for experiment in stored.experiments(con, "leak_cost"):
        if experiment["is_finished"]:
            number = experiment["experiment"]
            sql = statement("analysis/leak_cost.sql", number)
            _file_by_dataset(costs, experiment, Answer(stored.leak_costs(con, number), sql))
    return costs


def _file_by_dataset(results: Results, experiment: Record, found: Answer) -> None:
    for (dataset,), own in found.table.group_by("dataset"):
        results[str(dataset)].append((experiment, Answer(own, found.sql)))
