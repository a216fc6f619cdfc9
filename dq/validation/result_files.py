"""Results of a validation as files: the failing rows, and JUnit XML."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import polars as pl

from dq import database, exporting, outputs, phrases
from dq.database import Connection, scripts
from dq.notes import validation as notes
from dq.validation.suites import Suite
from dq.validation.verdict import Verdict

ROW_SUFFIXES = (".csv", ".parquet")
_JUNIT_TAGS = {"fail": "failure", "error": "error", "skipped": "skipped", "warn": "system-out"}


def failing_rows(
    con: Connection,
    suite: Suite,
    verdicts: dict[int, Verdict],
    dataset: str,
    source: str,
) -> Iterator[pl.DataFrame]:
    """For each broken rule, the rows of `source` that break it, after the dataset and the rule."""
    labelled = f"select ? as dataset, ? as rule, * from {source} where row_id in"
    for rule in suite.rules:
        verdict = verdicts[rule.number]
        if verdict.status != "fail" or not verdict.example_row_ids:
            continue
        if verdict.query:
            ids, params = f"select row_id from ({verdict.query}\n)", []
        else:
            ids, params = "select unnest(?)", [verdict.row_ids]
        query = f"{labelled} ({ids}) order by row_id"
        yield scripts.frame(con, query, dataset, rule.name, *params)


def write_rows(frames: list[pl.DataFrame], file: Path, *, replace: bool) -> None:
    empty = pl.DataFrame(schema={"dataset": pl.String, "rule": pl.String, "row_id": pl.Int64})
    rows = pl.concat([empty, *frames], how="diagonal_relaxed")
    with database.bare() as con:
        con.register("failing", rows)
        notes.failing_rows_written(
            exporting.write(con, "failing", file, replace=replace, order=()), file
        )


def write_junit(results: pl.DataFrame, suite: str, file: Path, *, replace: bool) -> None:
    """A test suite for each dataset, and in it a test case for each rule."""
    text = phrases.printable  # XML cannot hold control characters, even escaped.
    root = Element("testsuites", name=text(suite))
    for dataset, rows in results.rows_by_key("dataset", named=True).items():
        counts = Counter(row["status"] for row in rows)
        totals = {
            "tests": len(rows),
            "failures": counts["fail"],
            "errors": counts["error"],
            "skipped": counts["skipped"],
        }
        cases = SubElement(root, "testsuite", {k: str(n) for k, n in totals.items()}, name=dataset)
        for row in rows:
            case = SubElement(cases, "testcase", classname=dataset, name=text(row["rule"]))
            if tag := _JUNIT_TAGS.get(row["status"]):
                count = row["violations"] and f"{row['violations']} violations"
                message = text(": ".join(filter(None, (count, row["detail"]))))
                outcome = SubElement(case, tag, {} if tag == "system-out" else {"message": message})
                outcome.text = "\n".join(filter(None, (text(row["description"] or ""), message)))
    indent(root)
    with outputs.new_file(file, replace=replace) as draft:
        ElementTree(root).write(draft, encoding="utf-8", xml_declaration=True)
