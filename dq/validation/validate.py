"""Run a suite on datasets, and store the results."""

import json
import os
from collections import ChainMap
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import Any

import duckdb
import polars as pl

from dq import database, defaults, outputs
from dq.database import Connection, Location, LockedError, batches, catalog, parallel, scripts
from dq.database.batches import Batch
from dq.database.catalog import Dataset, Names
from dq.database.connection import UNREADABLE
from dq.notes import validation as notes
from dq.phrases import listed
from dq.validation import columns, result_files, rule_views, sandbox, sql_rules, suites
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


@dataclass(frozen=True)
class _Checked:
    """What a suite found in one dataset."""

    verdicts: dict[int, Verdict]
    """By the number of the rule."""
    names: set[str]
    """The columns that its rules could have named, if the suite is a user's."""
    failing: list[pl.DataFrame]


def validate(
    datasets: Names = None,
    *,
    suite: str | os.PathLike[str],
    collection: str | None = None,
    view: str = defaults.CHECKED_VIEW,
    parameters: Mapping[str, Any] | None = None,
    strict: bool = False,
    failures: str | os.PathLike[str] | None = None,
    junit: str | os.PathLike[str] | None = None,
    replace: bool = False,
    db: Location = None,
) -> pl.DataFrame:
    """Run a suite, given by name or path, and store the results: one row per dataset and rule.

    `status` is pass, fail, warn (a broken rule of lesser severity), skipped or error; `strict`
    turns warn and skipped into fail. `parameters` gives the value of each `$PARAMETER`.
    `failures` is a CSV or Parquet file for the failing rows; `junit` an XML file for CI.
    """
    loaded = suites.load(suite, parameters)
    free = partial(outputs.free_file, replace=replace, db=database.locate(db))
    rows_file = free(failures, result_files.ROW_SUFFIXES) if failures else None
    junit_file = free(junit) if junit else None

    with sandbox.confined(db) as con:
        chosen = catalog.to_judge(con, datasets, collection)
        checked = _run_all(con, loaded, [each.name for each in chosen], view, bool(failures))
    mistyped = set() if loaded.is_shipped else _blame_absent(checked)
    results = [
        _result(loaded, dataset, view, rule, found.verdicts[rule.number])
        for dataset, found in zip(chosen, checked, strict=True)
        for rule in loaded.rules
    ]
    # Where nothing ran, or the rule is at fault, the data has not failed.
    if strict and any(result["status"] != "skipped" for result in results):
        for result in results:
            if result["status"] in ("warn", "skipped") and result["rule_number"] not in mistyped:
                result["status"] = "fail"
    _store(results, db)

    table = pl.DataFrame(results, SCHEMA)
    if rows_file:
        failing = [rows for found in checked for rows in found.failing]
        result_files.write_rows(failing, rows_file, replace=replace)
    if junit_file:
        result_files.write_junit(table, loaded.name, junit_file, replace=replace)
    notes.conclusion(table)
    return table


def exit_status(results: pl.DataFrame) -> int:
    """2 if a rule is wrong or none ran, 1 if the data failed one, and otherwise 0."""
    statuses = set(results["status"])
    return 2 if "error" in statuses or statuses == {"skipped"} else int("fail" in statuses)


def _run_all(
    con: Connection, suite: Suite, datasets: list[str], view: str, lists_rows: bool
) -> list[_Checked]:
    run = partial(_run, suite=suite, view=view, lists_rows=lists_rows)

    def run_batch(con: Connection, batch: Batch) -> dict[str, _Checked]:
        copies = rule_views.of_batch(con, str(suite.batch_macro), batch)
        try:
            return {dataset: run(con, dataset, copy=copy) for dataset, copy in copies}
        except UNREADABLE:
            # Alone, each dataset gets its own verdicts or its own error.
            return {dataset: run(con, dataset) for dataset in batch.offsets}

    # Great Expectations keeps state of its own, so its rules run on one thread.
    is_all_sql = all(rule.query is not None for rule in suite.rules)
    with parallel.connections(con, len(datasets) if is_all_sql else 1) as connections:
        if not suite.batch_macro:
            return parallel.each(connections, run, datasets, "Validating")
        read = batches.of(con, datasets, columns.under_dq_names(view.lower()))
        checked = ChainMap(*parallel.each(connections, run_batch, read, "Validating"))
    return [checked[dataset] for dataset in datasets]


def _run(
    con: Connection,
    dataset: str,
    *,
    suite: Suite,
    view: str,
    lists_rows: bool,
    copy: str | None = None,
) -> _Checked:
    """`copy` names the dataset's rule view, if that is already worked out."""
    nameable, failing = columns.of_view(con, dataset, view), list[pl.DataFrame]()
    source = nameable.raw if nameable.view == columns.RAW and not suite.rule_view else nameable.rows
    verdicts = {r.number: Verdict("error", detail=r.fault) for r in suite.rules if r.fault}
    in_sql = [rule for rule in suite.rules if rule.query is not None and not rule.fault]
    if others := [rule for rule in suite.rules if rule.query is None and not rule.fault]:
        from dq.validation import frame_rules

        verdicts |= frame_rules.run(nameable, others, dq_names=suite.has_dq_names)
    with ExitStack() as stack:
        try:
            batch = stack.enter_context(sandbox.batch(suite, nameable, copy))
        except duckdb.Error as error:
            verdicts |= {rule.number: sql_rules.could_not_run(error, nameable) for rule in in_sql}
        else:
            verdicts |= sql_rules.run(sql_rules.Target(nameable, batch, source, copy), in_sql)
        if lists_rows:
            named = catalog.with_identifiers(con, dataset, source)
            failing += result_files.failing_rows(con, suite, verdicts, dataset, named)
    return _Checked(verdicts, set() if suite.is_shipped else nameable.names, failing)


def _blame_absent(checked: list[_Checked]) -> set[int]:
    """The rules whose columns no dataset has. The first verdict on each column becomes an error."""
    runs = [each.verdicts for each in checked]
    spelt = {name.lower(): name for name in sorted({n for each in checked for n in each.names})}
    mistyped, reported = set(), set()
    for number in sorted(runs[0]):
        wanting = [(run, name) for run in runs for name in run[number].absent]
        nowhere = [(run, name) for run, name in wanting if name.lower() not in spelt]
        if any(run[number].status != "skipped" for run in runs):
            continue
        if nowhere:
            run, name = nowhere[0]
            close = get_close_matches(name.lower(), spelt, n=1, cutoff=0.5)
            guess = f" Did you mean {spelt[close[0]]}?" if close else ""
            message = f"No chosen dataset has a column named {name}.{guess}"
        elif all(run[number].absent for run in runs):
            run, lacking = runs[0], listed(sorted({name for _, name in wanting}))
            message = f"No chosen dataset has all of {lacking}."
        else:
            continue
        mistyped.add(number)
        if message not in reported:
            reported.add(message)
            run[number] = Verdict("error", detail=message)
    return mistyped


def _result(
    suite: Suite, dataset: Dataset, view: str, rule: Rule, verdict: Verdict
) -> dict[str, Any]:
    """A row of `validation_results`, and its `percent`."""
    is_warning = verdict.status == "fail" and rule.severity in ("warning", "info")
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
        "query": sandbox.for_the_shell(verdict.query),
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
            # Not as a frame, for which DuckDB would load pyarrow.
            scripts.rows(con, "validation/store_results.sql", results)
    except LockedError as error:
        notes.not_stored(error)
