"""The findings of the audit: worked out by its checks, stored, and read while they are current."""

from collections.abc import Iterator
from functools import cache
from types import SimpleNamespace
from typing import Any

import polars as pl

from dq import bundled
from dq.auditing import measuring
from dq.database import Connection, scripts
from dq.notes.audit import SEVERITIES
from dq.notes.audit_checks import CHECKS
from dq.validation import suites

SCHEMA = pl.Schema(
    {
        "dataset": pl.String(),
        "check": pl.String(),
        "severity": pl.String(),
        "count": pl.Int64(),
        "percent": pl.Float64(),
        "finding": pl.String(),
        "effect": pl.String(),
        "remedy": pl.String(),
        "query": pl.String(),
    }
)


def current(con: Connection, datasets: list[str]) -> pl.DataFrame:
    """The findings on some datasets, worst first. The file may be open read-only."""
    query = (
        "select dataset from main.audits "
        "where dataset in ? and data_version = main.data_version() and audit_version = ?"
    )
    known = scripts.frame(con, query, datasets, _version())["dataset"].to_list()
    stored = scripts.frame(con, "from main.audit_findings").rename({"check_name": "check"})
    missing = [name for name in datasets if name not in known]
    found = [stored.filter(pl.col("dataset").is_in(known)), compute(con, missing)]
    return _worst_first(pl.concat(found))


def compute(con: Connection, datasets: list[str]) -> pl.DataFrame:
    """Run every check. The datasets that are related to these are read too."""
    if not datasets:
        return pl.DataFrame(schema=SCHEMA)
    with measuring.measured(con, datasets):
        rows = [row for row in _run_checks(con) if row["dataset"] in datasets]
    return _worst_first(pl.DataFrame(rows, SCHEMA))


def store(con: Connection, datasets: list[str], found: pl.DataFrame, data_version: str) -> None:
    """In place of the last audit of these datasets, which then had that `data_version`."""
    for table in ("audits", "audit_findings"):
        con.execute(f"delete from main.{table} where dataset in ?", [datasets])
    con.execute(
        "insert into main.audits select unnest(?), ?, ?, current_localtimestamp()",
        [datasets, data_version, _version()],
    )
    con.from_arrow(found).insert_into("main.audit_findings")


def _run_checks(con: Connection) -> Iterator[dict[str, Any]]:
    scorable = set(scripts.frame(con, "select dataset from audited where rare_rows > 1")["dataset"])
    for name, check in CHECKS.items():
        for row in scripts.frame(con, scripts.text(f"audit/checks/{name}.sql")).to_dicts():
            facts = SimpleNamespace(**row)
            can_be_scored = {facts.dataset, row.get("related", facts.dataset)} <= scorable
            yield row | {
                "check": name,
                "finding": check.finding(facts),
                "effect": check.effect,
                "remedy": check.remedy_for(facts, can_be_scored=can_be_scored),
            }


def _worst_first(found: pl.DataFrame) -> pl.DataFrame:
    # Few rows of a class are the worse for being a small share.
    share = pl.when(check="few_defective").then(pl.col("count")).otherwise(-pl.col("percent"))
    return found.sort(
        pl.col("severity").cast(pl.Enum(SEVERITIES)),
        pl.col("check").cast(pl.Enum([*CHECKS])),
        share,
        "dataset",
    )


@cache
def _version() -> str:
    """A digest of all that decides a finding."""
    code = bundled.code_version(
        "auditing/*.py", "notes/audit_checks.py", "leakage/unchanged.py", "learners/autospearman.py"
    )
    sql = scripts.version("audit/checks", "audit/measures", "overlap/restless_metrics.sql")
    rules = (suites.load(name).version for name in measuring.SUITES)
    return scripts.digest("".join([code, sql, *rules]))
