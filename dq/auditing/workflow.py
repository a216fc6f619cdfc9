"""`dq audit`: on datasets, whose findings are stored, or on files, which need no database."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from dq import database, exporting, ingestion, outputs, readers
from dq.auditing import findings
from dq.database import (
    Connection,
    Location,
    LockedError,
    catalog,
    memory,
    modules_view,
    scripts,
    views,
)
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.notes import audit as notes
from dq.notes.audit_checks import CHECKS
from dq.notes.validation import failing_rows_written
from dq.spelling import command, option
from dq.validation.result_files import ROW_SUFFIXES


def audit(
    datasets: Any = None,
    *,
    collection: str | None = None,
    failures: str | os.PathLike[str] | None = None,
    replace: bool = False,
    db: Location = None,
) -> pl.DataFrame:
    """Everything that is wrong with the data, worst first: a row for each dataset and check.

    `datasets` are names, and the findings are then stored. Or they are files, folders or a frame,
    which are audited together, with no database. `severity` is critical, warning or info. `effect`
    says what a finding does to a study, `remedy` is a command line, and `query` is SQL for the rows
    or other evidence. `failures` is a CSV or Parquet file for the rows of all findings.
    """
    file = None
    if failures:
        file = outputs.free_file(failures, ROW_SUFFIXES, replace=replace, db=database.locate(db))
    is_frame = hasattr(datasets, "columns") or hasattr(datasets, "collect")
    if not (datasets is None or is_frame):
        is_several = isinstance(datasets, Iterable) and not isinstance(datasets, str)
        datasets = list(datasets) if is_several else [datasets]
    if is_frame or _are_files(datasets or [], db):
        if collection:
            raise DqError(f"Give files or {option('collection')}, not both.")
        if file and not is_frame and any(_is_same(file, path) for path in datasets):
            raise DqError(f"{file} is being audited. Give {option('failures')} another file.")
        return _of_files(datasets, is_frame, file, replace)

    with database.reading(db) as con:
        names = [each.name for each in catalog.to_judge(con, datasets, collection)]
        audited = findings.compute(con, names)
        found = audited.found
        if file:
            _write_failures(con, found, file, replace)
    try:
        with database.writing(db) as con:
            findings.store(con, audited)
    except LockedError as error:
        notes.not_stored(error)
    notes.conclusion(found, names)
    return found


def _are_files(given: list[Any], db: Location) -> bool:
    """A word that is both a dataset and a file or folder means the dataset."""
    paths = [each for each in given if _looks_like_a_path(each)]
    if any(isinstance(p, str) and p.isidentifier() for p in paths) and database.locate(db).exists():
        with database.reading(db) as con:
            stored = set(scripts.frame(con, "select dataset from main.datasets")["dataset"])
        paths = [path for path in paths if path not in stored]
    if paths and (names := [each for each in given if each not in paths]):
        raise DqError(
            f"{paths[0]} is a file or folder, and {names[0]} is not. Give files or datasets. To "
            f"audit both together, first load the files with {command('ingest')}."
        )
    return bool(paths)


def _looks_like_a_path(given: Any) -> bool:
    if not isinstance(given, str):
        return isinstance(given, os.PathLike)
    is_spelt_so = given.lower().endswith(readers.SUFFIXES) or Path(given).name != given
    return is_spelt_so or (bool(given) and Path(given).exists())


def _is_same(file: Path, path: Any) -> bool:
    return file.resolve() == Path(path).expanduser().resolve()


def _of_files(given: Any, is_frame: bool, failures: Path | None, replace: bool) -> pl.DataFrame:
    with database.scratch() as con, memory.spilling_early(con, 0):
        names = ingestion.read_together(con, given, "frame" if is_frame else None)
        notes.labels(scripts.frame(con, "select dataset, label from main.datasets order by all"))
        catalog.marked(catalog.described(con, names))
        found = findings.compute(con, names).found
        if failures:
            for name in names:
                views.build_rules(con, name)
            _write_failures(con, found, failures, replace)
    notes.conclusion(found, names)
    if len(found):
        notes.ingest_first(None if is_frame else [*map(str, given)])
    return found


def _write_failures(con: Connection, found: pl.DataFrame, file: Path, replace: bool) -> None:
    con.execute(
        'create temp table "dq failures" '
        '(dataset varchar, row_id bigint, module varchar, "check" varchar)'
    )
    for dataset, check, query in found.select("dataset", "check", "query").rows():
        if CHECKS[check].has_rows:
            modules = quoted(dataset, modules_view.name_of(con)(dataset))
            con.execute(
                f'insert into "dq failures" select ?, row_id, module, ? '
                f"from {modules} where row_id in (select row_id from ({query}))",
                [dataset, check],
            )
    order = ("dataset", "row_id", "check")
    rows = exporting.write(con, quoted("dq failures"), file, replace=replace, order=order)
    failing_rows_written(rows, file)
