"""The findings of the audit: worked out by its checks, stored, and read while they are current."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace
from typing import Any

import polars as pl

from dq import bundled
from dq.auditing import measuring
from dq.database import Connection, scripts
from dq.notes.audit import SEVERITIES
from dq.notes.audit_checks import CHECKS
from dq.phrases import in_order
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


@dataclass(frozen=True)
class Audit:
    found: pl.DataFrame
    """Worst first."""
    versions: dict[str, str]
    """Each dataset, with the digest that it and its related datasets then had."""


def current(con: Connection, datasets: list[str]) -> pl.DataFrame:
    """The findings on some datasets, worst first. The file may be open read-only."""
    known = datasets
    # The first is quick, and the second has to find the related datasets.
    for audits in ("audits", "current_audits"):
        query = f"select dataset from main.{audits} where dataset in ? and audit_version = ?"
        known = known and scripts.frame(con, query, known, _version())["dataset"].to_list()
    stored = scripts.frame(con, "from main.audit_findings").rename({"check_name": "check"})
    found = [stored.filter(pl.col("dataset").is_in(known))]
    if missing := sorted({*datasets} - {*known}):
        found.append(compute(con, missing).found)
    return _worst_first(pl.concat(found))


def compute(con: Connection, datasets: list[str]) -> Audit:
    """Run every check. The datasets that are related to these are read too."""
    with measuring.measured(con, datasets):
        rows = [*_run_checks(con, {*datasets})]
        query = "from main.data_versions('pairs') where dataset in ?"
        versions = dict(con.execute(query, [datasets]).fetchall())
    return Audit(_worst_first(pl.DataFrame(rows, SCHEMA)), versions)


def store(con: Connection, audit: Audit) -> None:
    """In place of the last audit of its datasets."""
    for table in ("audits", "audit_findings"):
        con.execute(f"delete from main.{table} where dataset in ?", [[*audit.versions]])
    con.execute(
        "insert into main.audits select unnest(?), unnest(?), ?, current_localtimestamp()",
        [[*audit.versions], [*audit.versions.values()], _version()],
    )
    con.from_arrow(audit.found).insert_into("main.audit_findings")


def _run_checks(con: Connection, datasets: set[str]) -> Iterator[dict[str, Any]]:
    scorable = set(scripts.frame(con, "select dataset from audited where rare_rows > 1")["dataset"])
    for name, check in CHECKS.items():
        found = scripts.frame(con, scripts.text(f"audit/checks/{name}.sql"))
        for row in found.filter(pl.col("dataset").is_in(datasets)).to_dicts():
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
        pl.col("dataset").cast(pl.Enum(in_order(found["dataset"].unique()))),
    )


@cache
def _version() -> str:
    """A digest of all that decides a finding."""
    code = bundled.code_version(
        *("auditing/*.py", "notes/audit_checks.py", "learners/autospearman.py"),
        *("leakage/unchanged.py", "leakage/restless.py"),
    )
    sql = scripts.version("audit/checks", "audit/measures", "overlap/named_sample.sql")
    rules = (suites.load(name).version for name in measuring.SUITES)
    return scripts.digest("".join([code, sql, *rules]))
