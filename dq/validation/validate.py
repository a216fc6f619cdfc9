"""Run a suite on datasets, and store the results."""

import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from dq import database, defaults, outputs
from dq.database import Connection, Location, LockedError, catalog, scripts
from dq.database.catalog import Dataset, Names
from dq.database.connection import FILE
from dq.notes import validation as notes
from dq.progress import track
from dq.validation import result_files, sandbox, sql_rules, suites
from dq.validation.suites import Rule, Suite
from dq.validation.verdict import Verdict

SCHEMA = pl.Schema(
    {
        "dataset": pl.String(),
        "rule": pl.String(),
        "status": pl.String(),
        "violations": pl.Int64(),
        "percent": pl.Float64(),
        "severity": pl.String(),
        "example_row_ids": pl.List(pl.Int64),
        "detail": pl.String(),
        "description": pl.String(),
    }
)


def validate(
    datasets: Names = None,
    *,
    suite: str | os.PathLike[str],
    collection: str | None = None,
    view: str = defaults.CHECKED_VIEW,
    strict: bool = False,
    failures: str | os.PathLike[str] | None = None,
    junit: str | os.PathLike[str] | None = None,
    replace: bool = False,
    db: Location = None,
) -> pl.DataFrame:
    """Run a suite, given by name or path, and store the results: one row per dataset and rule.

    `status` is pass, fail, warn (a broken rule of lesser severity; `strict` makes it fail), skipped
    or error. `failures` is a CSV or Parquet file for the failing rows; `junit` an XML file for CI.
    """
    loaded = suites.load(suite)
    for file in filter(None, (failures, junit)):
        outputs.check_free(Path(file), replace=replace, keep=database.locate(db))
    if failures:
        outputs.check_suffix(Path(failures), result_files.ROW_SUFFIXES)

    results: list[dict[str, Any]] = []
    failing: list[pl.DataFrame] | None = [] if failures else None
    with sandbox.confined(db) as con:
        for dataset in track(catalog.select(con, datasets, collection), "Validating"):
            verdicts = _run(con, loaded, dataset.name, view, failing)
            results += [
                _result(loaded, dataset, view, rule, verdicts[rule.number], strict)
                for rule in loaded.rules
            ]
    _store(results, db)

    table = pl.DataFrame(results, SCHEMA)
    if failures:
        result_files.write_rows(failing or [], Path(failures), replace=replace)
    if junit:
        result_files.write_junit(table, loaded.name, Path(junit), replace=replace)
    notes.conclusion(table)
    return table


def exit_status(results: pl.DataFrame) -> int:
    """2 if a rule is wrong or none ran, 1 if the data failed one, and otherwise 0."""
    statuses = set(results["status"])
    return 2 if "error" in statuses or statuses == {"skipped"} else int("fail" in statuses)


def _run(
    con: Connection, suite: Suite, dataset: str, view: str, failing: list[pl.DataFrame] | None
) -> dict[int, Verdict]:
    """Each rule's verdict on one dataset. Failing rows are added to `failing`, if it is a list."""
    # In full, as a rule view may be made in another database.
    source = f"{scripts.quoted(FILE)}.{catalog.view(con, dataset, view)}"
    in_sql = [rule for rule in suite.rules if rule.query is not None]
    others = [rule for rule in suite.rules if rule.query is None]
    verdicts = {}
    if others:
        from dq.validation import gx

        verdicts = gx.run(others, con.sql(f"from {source} order by row_id").df())
    with ExitStack() as stack:
        try:
            batch = stack.enter_context(sandbox.batch(con, suite, dataset, view))
        except duckdb.Error as error:
            batch = source
            verdicts |= {rule.number: sql_rules.could_not_run(error) for rule in in_sql}
        else:
            verdicts |= sql_rules.run(sql_rules.Target(con, batch, source), in_sql)
        if failing is not None:
            named = catalog.with_identifiers(con, dataset, source)
            failing += result_files.failing_rows(con, suite, verdicts, dataset, named, batch)
    return verdicts


def _result(
    suite: Suite, dataset: Dataset, view: str, rule: Rule, verdict: Verdict, strict: bool
) -> dict[str, Any]:
    """A row of `validation_results`, and its `percent`."""
    is_warning = verdict.status == "fail" and rule.severity in ("warning", "info") and not strict
    batch = sandbox.stored_batch(suite, dataset.name, view)
    violations, checked = verdict.violations, verdict.checked_rows
    return {
        "dataset": dataset.name,
        "suite": suite.name,
        "view_name": view,
        "rule_number": rule.number,
        "rule": rule.name,
        "status": "warn" if is_warning else verdict.status,
        "severity": rule.severity,
        "violations": violations,
        "checked_rows": checked,
        "percent": 100 * violations / checked if violations is not None and checked else None,
        "example_row_ids": verdict.example_row_ids,
        "detail": verdict.detail,
        "description": rule.description or None,
        "query": sql_rules.failing_rows(rule.query, batch) if rule.query and batch else None,
        "expectation": json.dumps(rule.expectation),
        "result": json.dumps(verdict.result) if verdict.result is not None else None,
        "data_hash": dataset.data_hash,
        "sql_version": suite.version,
    }


def _store(results: list[dict[str, Any]], db: Location) -> None:
    names = sorted({result["dataset"] for result in results})
    try:
        with database.writing(db) as con:
            con.execute(
                "delete from validation_results "
                "where suite = ? and view_name = ? and list_contains(?, dataset)",
                [results[0]["suite"], results[0]["view_name"], names],
            )
            con.execute(scripts.text("validation/store_results.sql"), [results])
    except LockedError as error:
        notes.not_stored(error)
