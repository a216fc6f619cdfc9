"""Rules that are SQL (`UnexpectedRowsExpectation`), run by DuckDB."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import duckdb

from dq.database import Connection, scripts
from dq.database.connection import explain
from dq.errors import DqError
from dq.phrases import some
from dq.validation.columns import Nameable
from dq.validation.sandbox import absent_column, check_is_one_query
from dq.validation.suites import Rule
from dq.validation.verdict import EXAMPLES, Verdict, and_more

_FILTER = re.compile(r"\s*select\s+\*\s+from\s+\{batch\}\s+where\b(.+)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Target:
    """What rules run on: the view that `{batch}` stands for, and the dataset's view behind it."""

    columns: Nameable
    batch: str
    view: str
    copy: str | None = None
    """The same rows where they are already worked out, to be read in its place."""


def run(target: Target, rules: Sequence[Rule]) -> dict[int, Verdict]:
    """The verdict of each rule, by its number. Plain filters share one scan."""
    filters = {rule.number: (rule, found) for rule in rules if (found := _predicate(target, rule))}
    try:
        verdicts = _run_filters(target, [*filters.values()]) if filters else {}
    except duckdb.Error:
        # One of them cannot run. Taken one by one, the others still do.
        verdicts = {}
    return {rule.number: verdicts.get(rule.number) or _run_alone(target, rule) for rule in rules}


def could_not_run(error: duckdb.Error | DqError, columns: Nameable) -> Verdict:
    """A rule is skipped if it needs a column that the dataset lacks. Anything else is an error."""
    if isinstance(error, duckdb.InterruptException):
        raise error
    if (absent := absent_column(error)) and not columns.find(absent):
        return columns.lacking([absent])
    return Verdict(
        "error", detail=explain(error) if isinstance(error, duckdb.Error) else str(error)
    )


def _run_alone(target: Target, rule: Rule) -> Verdict:
    """`{batch}` gains the file's columns as the rule asks for them, so `*` takes in no others."""
    columns = target.columns
    try:
        if predicate := _predicate(target, rule):
            return _run_filters(target, [(rule, predicate)])[rule.number]
        return _run_query(target, rule)
    except (duckdb.Error, DqError) as error:
        absent = absent_column(error)
        if absent and (batch := columns.widened(target.batch, absent)):
            view = columns.widened(target.view, absent) or target.view
            return _run_alone(replace(target, batch=batch, view=view, copy=None), rule)
        return could_not_run(error, columns)


def _on_batch(query: str, batch: str) -> str:
    """As in Great Expectations, a doubled brace is a literal one."""
    spelt = {"{batch}": batch, "{{": "{", "}}": "}"}
    return re.sub(r"\{batch\}|\{\{|\}\}", lambda match: spelt[match[0]], query).rstrip("; \t\r\n")


def _predicate(target: Target, rule: Rule) -> str | None:
    """The condition of `select * from {batch} where …`, if the query is no more than that."""
    query = str(rule.query).rstrip("; \t\r\n")
    if not (match := _FILTER.fullmatch(query)):
        return None
    predicate = _on_batch(match[1], target.batch)
    try:
        check_is_one_query(f"select * from batch where{predicate}")
        check_is_one_query(f"select ({predicate}\n)")
    except (duckdb.Error, DqError):
        return None
    return predicate


def _run_filters(target: Target, filters: Sequence[tuple[Rule, str]]) -> dict[int, Verdict]:
    columns = (f'({predicate}\n)::boolean as "{rule.number}"' for rule, predicate in filters)
    verdicts = f"select row_id, {', '.join(columns)} from {target.copy or target.batch}"
    query = f"with verdicts as ({verdicts})\n{scripts.text('validation/count_violations.sql')}"
    [counts] = target.columns.con.execute(scripts.parsed(query), [EXAMPLES]).fetchall()
    return {
        rule.number: _judge(target, rule, counted)
        for (rule, _), counted in zip(filters, counts, strict=True)
    }


def _run_query(target: Target, rule: Rule) -> Verdict:
    query = _on_batch(str(rule.query), target.batch)
    check_is_one_query(query)
    failing = target.columns.con.sql(query)
    [(rows,)] = target.columns.con.sql(f"select count(*) from {target.view}").fetchall()
    first = f"min(row_id, {EXAMPLES})" if "row_id" in failing.columns else "null"
    [counts] = failing.aggregate(f"count(*) as violations, {first} as examples").pl().to_dicts()
    return _judge(target, rule, counts | {"rows": rows, "judged": rows, "judged_rows": rows})


def _judge(target: Target, rule: Rule, counts: dict[str, Any]) -> Verdict:
    query = _on_batch(str(rule.query), target.batch)
    violations, judged, examples = counts["violations"], counts["judged"], counts["examples"]
    if not judged or not counts["rows"]:
        reason = "its inputs are absent or not measured" if counts["rows"] else "no rows"
        return Verdict("skipped", detail=reason, query=query)
    details = [_show_examples(target, rule, examples) + and_more(violations)] if violations else []
    # A rule that judges no row at all is about something else, such as metrics.
    if 0 < counts["judged_rows"] < counts["rows"]:
        details.append(f"{counts['rows'] - counts['judged_rows']} not judged for missing values")
    detail = "; ".join(details) or None
    return Verdict(
        "fail" if violations else "pass", violations, judged, examples, detail, query=query
    )


def _show_examples(target: Target, rule: Rule, row_ids: list[int] | None) -> str:
    """The first failing row, with its evidence, and the next row ids."""
    if not row_ids:
        failing = _on_batch(str(rule.query), target.copy or target.batch)
        first = scripts.parsed(f"from ({failing}\n) order by all limit {EXAMPLES}")
        return "; ".join(map(_values, _rows(target.columns.con.execute(first))))
    row_id, *others = row_ids
    values = _evidence(target, rule, row_id)
    also = f"; also {', '.join(map(str, others))}" if others else ""
    return f"row {row_id}{': ' * bool(values)}{values}{also}"


def evidence(con: Connection, rows: str, rule: Rule, row_id: int) -> str:
    """What the rule's evidence query, which is one of dq's, finds in one of `rows`."""
    modules = "with modules as not materialized (from query_table($1)), "
    example = "example as (from modules where row_id = $2)\n"
    query = scripts.parsed(modules + example + scripts.text(str(rule.evidence)))
    return _values(next(iter(_rows(con.execute(query, [rows, row_id]))), {}))


def _evidence(target: Target, rule: Rule, row_id: int) -> str:
    """Without an evidence query, the columns that the rule names."""
    con = target.columns.con
    if rule.evidence:
        return evidence(con, target.columns.rows, rule, row_id)
    [row, *_] = _rows(con.execute(f"from {target.view} where row_id = ?", [row_id])) or [{}]
    said = f"{rule.description} {rule.query}".lower()
    within = (name for name in row if name.lower() in said)
    named = (n for n in within if re.search(rf"(?<!\w){re.escape(n.lower())}(?!\w)", said))
    return _values({name: row[name] for name in named})


def _rows(result: Connection) -> list[dict[str, Any]]:
    names = [name for name, *_ in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def _values(row: dict[str, Any]) -> str:
    shown = [
        f"{name} {value}"
        for name, value in row.items()
        if value is not None and not isinstance(value, bool) and name != "row_id"
    ]
    return some(shown)
