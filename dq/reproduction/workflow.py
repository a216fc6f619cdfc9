"""Reproducing a paper, in a database that lasts no longer than the work."""

import os
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from dq import ingestion, outputs
from dq.errors import unknown
from dq.leakage.folds import check_settings
from dq.progress import log, only_warnings
from dq.reporting import exhibits, pages
from dq.reproduction.published import Reproduction, every_value

if TYPE_CHECKING:
    import polars as pl

PAPERS = ("gray2011", "hosseini2016")


def reproduce(
    paper: str,
    *,
    out: str | os.PathLike[str] | None = None,
    repeats: int | None = None,
    seed: int = 0,
) -> "pl.DataFrame":
    """Recompute `gray2011` or `hosseini2016`: a row for each value, beside the published one.

    The page, tables and figures go to `out`, by default `dq-<paper>`. `repeats` replaces the
    paper's own number of repetitions: 10 of the forest's cross-validation, or 30 of GIS.
    """
    return every_value(run(paper, out, repeats, seed).tables).frame()


def run(
    paper: str, out: str | os.PathLike[str] | None, repeats: int | None, seed: int
) -> Reproduction:
    """As `reproduce`, with each table in its own shape."""
    if paper not in PAPERS:
        raise unknown("paper", paper, PAPERS)
    study = import_module(f"dq.reproduction.{paper}")
    repeats = study.REPEATS if repeats is None else repeats
    check_settings(10, repeats, seed)
    out = Path(out or f"dq-{paper}")
    with (
        outputs.new_folder(out, f"dq reproduce {paper}") as folder,
        TemporaryDirectory(prefix="dq-") as scratch,
    ):
        db = Path(scratch) / "reproduction.duckdb"
        with only_warnings():
            ingestion.ingest(collection=study.COLLECTION, db=db)
            found: Reproduction = study.reproduce(db, repeats, seed)
        pages.write(
            folder,
            "index.html",
            f"{paper}.html",
            tables={k: exhibits.save_table(folder, k, v) for k, v in found.tables.items()},
            figures={k: exhibits.save_figure(folder, k, v) for k, v in found.figures.items()},
            errata=found.errata,
            paper=paper,
            repeats=repeats,
            seed=seed,
        )
    for erratum in found.errata:
        log.info("%s", erratum)
    log.info("The page, with every table and figure, is %s", out / "index.html")
    return found
