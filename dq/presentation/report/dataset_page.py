"""What one dataset's page shows."""

import json
import re
from contextlib import suppress
from typing import Any

import duckdb
import polars as pl

from dq import defaults
from dq.database import Connection, definitions, scripts, views
from dq.database.batches import Batch
from dq.leakage import groups
from dq.presentation.report.queries import Answer, of_dataset, statement
from dq.presentation.report.validations import Run
from dq.validation import sql_rules
from dq.validation.columns import under_dq_names
from dq.validation.suites import Rule

_EXAMPLES = 3
_MOST_EXAMPLE_METRICS = 8


def gather(
    con: Connection, summary: dict[str, Any], source: dict[str, Any], runs: list[Run]
) -> dict[str, Any]:
    """The variables of `dataset.html`. The dataset's schema is in use, and `source` is its row
    of `datasets`.
    """
    name = summary["dataset"]

    def ask(file: str, *params: str, only_if: object = True) -> Answer | None:
        """The stored counts tell which queries would find nothing, and those are not run."""
        return of_dataset(con, name, f"report/{file}.sql", *params) if only_if else None

    repeats = ask("repeats", only_if=summary["clean_rows"] < summary["rows"])
    current = [run for run in runs if not run.is_outdated]
    example_ids = [i for run in current for rule in run.rules for i in _example_ids(rule)]
    first_ids = repeats.table["first_row_id"].to_list() if repeats else []
    modules = _module_names(con, name, source["identifiers"], example_ids + first_ids)
    return {
        "source": source,
        "columns": ask("columns"),
        "stages": ask("stages"),
        "removed_metrics": ask(
            "removed_metrics", only_if=summary["clean_metrics"] < summary["metrics"]
        ),
        "removed_rows": ask(
            "removed_rows", "removed", only_if=summary["clean_rows"] < summary["rows"]
        ),
        "gaps": ask("gaps", only_if=summary["missing_filled"] or summary["missing_left"]),
        "recipes": {
            recipe: ask("removed_rows", f"{recipe}_removed")
            for recipe in definitions.parts(con, name)
            if recipe not in (*views.NOT_RECIPES, defaults.RECIPE)
        },
        "repeats": repeats and Answer(_with_modules(repeats.table, modules), repeats.sql),
        "seen_sql": statement("report/seen_data.sql", schema=name),
        "examples": _examples(con, name, current, example_ids, modules),
    }


def seen_data(con: Connection, batch: Batch) -> dict[str, dict[str, float]]:
    """What `seen_data.sql` gives for each dataset of a batch."""
    groups.hold(con, batch)
    shares = groups.expected_seen_data(con, batch, 10).rename({"expected_percent": "seen_percent"})
    return shares.rows_by_key("dataset", named=True, unique=True)


def _example_ids(rule: dict[str, Any]) -> list[int]:
    return list(rule["example_row_ids"] or [])[:_EXAMPLES]


def _module_names(
    con: Connection, dataset: str, identifiers: list[str], row_ids: list[int]
) -> dict[int, str]:
    if not (identifiers and row_ids):
        return {}
    module, raw = scripts.quoted(identifiers[0]), scripts.quoted(dataset, "raw")
    query = f"select row_id, {module}::varchar from {raw} where row_id in (select unnest(?))"
    return dict(con.execute(query, [row_ids]).fetchall())


def _with_modules(table: pl.DataFrame, modules: dict[int, str]) -> pl.DataFrame:
    """`table`, whose first column is a row id, with the name of that row's module."""
    if not modules:
        return table
    names = pl.Series("module", [modules.get(row_id) for row_id in table.to_series()], pl.String)
    return table.drop("module", strict=False).insert_column(1, names)


def _examples(
    con: Connection, dataset: str, runs: list[Run], row_ids: list[int], modules: dict[int, str]
) -> dict[tuple[str, int], pl.DataFrame]:
    """By run and rule number, some rows that break the rule, with the evidence.

    A stored query may be anyone's SQL, so it is shown but never run.
    """
    if not row_ids:
        return {}
    found = scripts.frame(con, f"from prepared where row_id in ({', '.join(map(str, row_ids))})")
    metrics = [column for column in found.columns if column not in ("row_id", "defective")]
    examples = {}
    for run in runs:
        for rule in filter(_example_ids, run.rules):
            words = set(re.findall(r"\w+", rule["expectation"].lower()))
            named = [metric for metric in metrics if metric in words][:_MOST_EXAMPLE_METRICS]
            rows = found.filter(pl.col("row_id").is_in(_example_ids(rule))).sort("row_id")
            shown = rows.select("row_id", *named, "defective")
            if (parsed := Rule(0, json.loads(rule["expectation"]))).evidence:
                view = scripts.quoted(dataset, under_dq_names(run.view.lower()))
                # A view that was made by hand may since have been dropped or changed.
                with suppress(duckdb.CatalogException, duckdb.BinderException):
                    seen = [sql_rules.evidence(con, view, parsed, i) for i in shown["row_id"]]
                    shown = shown.with_columns(evidence=pl.Series(seen, dtype=pl.String))
            examples[run.page, rule["rule_number"]] = _with_modules(shown, modules)
    return examples
