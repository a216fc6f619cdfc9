"""The whole report."""

import os
import webbrowser
from collections import defaultdict
from pathlib import Path

from dq import database, outputs
from dq.database import Connection, Location, catalog
from dq.progress import log, track
from dq.reporting import dataset_page, pages, validations
from dq.reporting.findings import find


def report(
    out: str | os.PathLike[str] = "dq-report", *, open: bool = False, db: Location = None
) -> Path:
    """Write everything that the database holds as a static site, and return its first page.

    `open` shows that page in a browser.
    """
    with database.reading(db) as con:
        catalog.select(con)  # Refuses an empty database, and one with a broken dataset.
        with outputs.new_folder(Path(out)) as folder:
            _write_site(con, folder, database.locate(db).name)
    index = Path(out) / "index.html"
    if open and not webbrowser.open(index.resolve().as_uri()):
        log.warning("Found no browser to start. Open %s in one.", index.resolve())
    return index


def _write_site(con: Connection, folder: Path, file_name: str) -> None:
    overview = find(con, "report/overview.sql")
    runs = validations.stored_runs(con)
    runs_of = defaultdict(list)
    for run in runs:
        runs_of[run.dataset].append(run)

    summaries = overview.table.records()
    for summary in track(summaries, "Describing datasets"):
        name = summary["dataset"]
        found = dataset_page.gather(con, summary, runs_of[name])
        summary |= found["seen"].table.records()[0]
        page = f"datasets/{pages.slug(name)}.html"
        pages.write(folder, page, "dataset.html", summary=summary, runs=runs_of[name], **found)

    validations.write_data_docs(folder, runs)
    pages.write(
        folder,
        "index.html",
        "overview.html",
        file_name=file_name,
        datasets=summaries,
        sql=overview.sql,
        runs_of=runs_of,
    )
