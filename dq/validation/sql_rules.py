"""Rules that are SQL (`UnexpectedRowsExpectation`), run by DuckDB."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import duckdb

from dq.database import Connection, scripts
from dq.database.connection import explain
from dq.errors import DqError
from dq.table import Table
from dq.validation.sandbox import check_is_one_query
from dq.validation.suites import Rule
from dq.validation.verdict import EXAMPLES, Verdict

_FILTER = re.compile(r"\s*select\s+\*\s+from\s+\{batch\}\s+where\b(.+)", re.IGNORECASE | re.DOTALL)
_ABSENT = re.compile(r'(?:Referenced column|does not have a column named) "([^"]+)"')
_MOST_VALUES_SHOWN = 6


def run(con: Connection, rules: Sequence[Rule], batch: str) -> dict[int, Verdict]:
    """The verdict of each rule, by its number. Plain filters share one scan."""
    filters = [rule for rule in rules if _predicate(str(rule.query))]
    try:
        verdicts = _run_filters(con, filters, batch) if filters else {}
    except (duckdb.Error, DqError):
        # One of them cannot run. Taken one by one, the others still do.
        verdicts = {}
    for rule in rules:
        if rule.number not in verdicts:
            try:
                verdicts |= (_run_filters if rule in filters else _run_queries)(con, [rule], batch)
            except (duckdb.Error, DqError) as error:
                verdicts[rule.number] = could_not_run(error)
    return verdicts


def failing_rows(query: str, batch: str) -> str:
    """A rule's query on `batch`. As in Great Expectations, a doubled brace is a literal one."""
    spelt = {"{batch}": batch, "{{": "{", "}}": "}"}
    return re.sub(r"\{batch\}|\{\{|\}\}", lambda match: spelt[match[0]], query).rstrip("; \t\r\n")


def could_not_run(error: duckdb.Error | DqError) -> Verdict:
    """A rule is skipped if it needs a column that the dataset lacks. Anything else is an error."""
    if isinstance(error, duckdb.InterruptException):
        raise error
    if isinstance(error, duckdb.BinderException) and (absent := _ABSENT.search(str(error))):
        return Verdict("skipped", detail=f"no column {absent[1]}")
    return Verdict(
        "error", detail=explain(error) if isinstance(error, duckdb.Error) else str(error)
    )


@cache
def _predicate(query: str) -> str | None:
    """The condition of `select * from {batch} where …`, if the query is no more than that."""
    match = _FILTER.fullmatch(query.rstrip("; \t\r\n"))
    if not match:
        return None
    try:
        check_is_one_query(failing_rows(query, "batch"))
        check_is_one_query(failing_rows(f"select ({match[1]}\n)", "batch"))
    except (duckdb.Error, DqError):
        return None
    return match[1]


def _run_filters(con: Connection, rules: Sequence[Rule], batch: str) -> dict[int, Verdict]:
    predicates = (failing_rows(str(_predicate(str(rule.query))), batch) for rule in rules)
    columns = ", ".join(f'({sql}\n)::boolean as "{i}"' for i, sql in enumerate(predicates))
    verdicts = f"with verdicts as (select row_id, {columns} from {batch})\n"
    query = verdicts + scripts.text("validation/count_violations.sql")
    [counts] = con.execute(query, [EXAMPLES]).fetchall()
    return {
        rule.number: _judge(con, rule, batch, counted)
        for rule, counted in zip(rules, counts, strict=True)
    }


def _judge(con: Connection, rule: Rule, batch: str, counts: dict[str, Any]) -> Verdict:
    violations, judged, examples = counts["violations"], counts["judged"], counts["examples"]
    if not judged or not counts["rows"]:
        reason = "a metric is absent or not measured" if counts["rows"] else "no rows"
        return Verdict("skipped", detail=reason)
    details = [_show_examples(con, rule, batch, examples)] if violations else []
    # A rule that judges no row at all is about something else, such as metrics.
    if 0 < counts["judged_rows"] < counts["rows"]:
        details.append(f"{counts['rows'] - counts['judged_rows']} not judged for missing values")
    detail = "; ".join(details) or None
    return Verdict("fail" if violations else "pass", violations, judged, examples, detail)


def _run_queries(con: Connection, rules: Sequence[Rule], batch: str) -> dict[int, Verdict]:
    [rule] = rules
    query = failing_rows(str(rule.query), batch)
    check_is_one_query(query)
    failing = con.sql(query)
    [(rows,)] = con.sql(f"select count(*) from {batch}").fetchall()
    first = f"min(row_id, {EXAMPLES})" if "row_id" in failing.columns else "null"
    [counts] = Table.of(failing.aggregate(f"count(*) as violations, {first} as examples")).records()
    counts |= {"rows": rows, "judged": rows, "judged_rows": rows}
    return {rule.number: _judge(con, rule, batch, counts)}


def _show_examples(con: Connection, rule: Rule, batch: str, row_ids: list[int] | None) -> str:
    """The first failing row, by the columns that the rule speaks of, and the next row ids."""
    failing = f"({failing_rows(str(rule.query), batch)}\n)"
    if not row_ids:
        found = Table.of(con.sql(f"from {failing} order by all limit {EXAMPLES}"))
        return "; ".join(_values(row, rule) for row in found.records())
    first, *others = row_ids
    row = Table.of(con.sql(f"from {failing} where row_id = ? limit 1", params=[first])).records()[0]
    values = _values(row, rule)
    also = f"; also {', '.join(map(str, others))}" if others else ""
    return f"row {first}{': ' * bool(values)}{values}{also}"


def _values(row: dict[str, Any], rule: Rule) -> str:
    """Flags say nothing new, and a whole row of metrics is too much to read."""
    shown = {
        name: value
        for name, value in row.items()
        if value is not None and not isinstance(value, bool) and name != "row_id"
    }
    if row.get("row_id") is not None:
        words = set(re.findall(r"\w+", f"{rule.description} {rule.query}".lower()))
        shown = {name: value for name, value in shown.items() if name.lower() in words}
    return ", ".join(f"{name} {value}" for name, value in [*shown.items()][:_MOST_VALUES_SHOWN])
