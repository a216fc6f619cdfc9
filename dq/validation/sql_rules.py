"""Rules that are SQL (`UnexpectedRowsExpectation`), run by DuckDB."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import duckdb

from dq.database import Connection, scripts
from dq.database.connection import explain
from dq.errors import DqError
from dq.validation.sandbox import check_is_one_query
from dq.validation.suites import Rule
from dq.validation.verdict import EXAMPLES, Verdict

_FILTER = re.compile(r"\s*select\s+\*\s+from\s+\{batch\}\s+where\b(.+)", re.IGNORECASE | re.DOTALL)
_ABSENT = re.compile(r'(?:Referenced column|does not have a column named) "([^"]+)"')
_MOST_VALUES_SHOWN = 6


@dataclass(frozen=True)
class Target:
    """What rules run on: the view that `{batch}` stands for, and the dataset's view behind it."""

    con: Connection
    batch: str
    view: str


def run(target: Target, rules: Sequence[Rule]) -> dict[int, Verdict]:
    """The verdict of each rule, by its number. Plain filters share one scan."""
    filters = {rule.number: (rule, found) for rule in rules if (found := _predicate(target, rule))}
    try:
        verdicts = _run_filters(target, [*filters.values()]) if filters else {}
    except duckdb.Error:
        # One of them cannot run. Taken one by one, the others still do.
        verdicts = {}
    for rule in (rule for rule in rules if rule.number not in verdicts):
        try:
            if rule.number in filters:
                verdicts |= _run_filters(target, [filters[rule.number]])
            else:
                verdicts[rule.number] = _run_query(target, rule)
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


def _predicate(target: Target, rule: Rule) -> str | None:
    """The condition of `select * from {batch} where …`, if the query is no more than that."""
    query = str(rule.query).rstrip("; \t\r\n")
    if not (match := _FILTER.fullmatch(query)):
        return None
    predicate = failing_rows(match[1], target.batch)
    try:
        check_is_one_query(target.con, failing_rows(query, target.batch))
        check_is_one_query(target.con, f"select ({predicate}\n)")
    except (duckdb.Error, DqError):
        return None
    return predicate


def _run_filters(target: Target, filters: Sequence[tuple[Rule, str]]) -> dict[int, Verdict]:
    columns = (f'({predicate}\n)::boolean as "{rule.number}"' for rule, predicate in filters)
    verdicts = f"with verdicts as (select row_id, {', '.join(columns)} from {target.batch})\n"
    query = verdicts + scripts.text("validation/count_violations.sql")
    [counts] = target.con.execute(query, [EXAMPLES]).fetchall()
    return {
        rule.number: _judge(target, rule, counted)
        for (rule, _), counted in zip(filters, counts, strict=True)
    }


def _run_query(target: Target, rule: Rule) -> Verdict:
    query = failing_rows(str(rule.query), target.batch)
    check_is_one_query(target.con, query)
    failing = target.con.sql(query)
    [(rows,)] = target.con.sql(f"select count(*) from {target.view}").fetchall()
    first = f"min(row_id, {EXAMPLES})" if "row_id" in failing.columns else "null"
    [counts] = failing.aggregate(f"count(*) as violations, {first} as examples").pl().to_dicts()
    return _judge(target, rule, counts | {"rows": rows, "judged": rows, "judged_rows": rows})


def _judge(target: Target, rule: Rule, counts: dict[str, Any]) -> Verdict:
    violations, judged, examples = counts["violations"], counts["judged"], counts["examples"]
    if not judged or not counts["rows"]:
        reason = "its inputs are absent or not measured" if counts["rows"] else "no rows"
        return Verdict("skipped", detail=reason)
    details = [_show_examples(target, rule, examples)] if violations else []
    # A rule that judges no row at all is about something else, such as metrics.
    if 0 < counts["judged_rows"] < counts["rows"]:
        details.append(f"{counts['rows'] - counts['judged_rows']} not judged for missing values")
    detail = "; ".join(details) or None
    return Verdict("fail" if violations else "pass", violations, judged, examples, detail)


def _show_examples(target: Target, rule: Rule, row_ids: list[int] | None) -> str:
    """The first failing row, by the metrics that the rule speaks of, and the next row ids."""
    if not row_ids:
        failing = failing_rows(str(rule.query), target.batch)
        found = target.con.sql(f"from ({failing}\n) order by all limit {EXAMPLES}")
        rows = (dict(zip(found.columns, row, strict=True)) for row in found.fetchall())
        return "; ".join(map(_values, rows))
    first, *others = row_ids
    words = re.findall(r"\w+", f"{rule.description} {rule.query}".lower())
    result = target.con.execute(f"from {target.view} where row_id = ?", [first])
    row = zip(result.description, next(iter(result.fetchall()), ()), strict=False)
    values = _values({name: value for (name, *_), value in row if name in words})
    also = f"; also {', '.join(map(str, others))}" if others else ""
    return f"row {first}{': ' * bool(values)}{values}{also}"


def _values(row: dict[str, Any]) -> str:
    shown = [
        f"{name} {value}"
        for name, value in row.items()
        if value is not None and not isinstance(value, bool) and name != "row_id"
    ]
    return ", ".join(shown[:_MOST_VALUES_SHOWN])
