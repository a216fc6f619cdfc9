"""Rules that Great Expectations runs, each on a pandas frame of the columns that it names."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from dq.database.scripts import quoted
from dq.errors import DqError
from dq.phrases import listed
from dq.validation import conditions, gx
from dq.validation.columns import RAW, Nameable, Place
from dq.validation.conditions import RowFilter
from dq.validation.suites import Rule
from dq.validation.verdict import EXAMPLES, Verdict, and_more

_ABOUT_THE_HEADER = re.compile(r"expect_table_column.*|expect_column_to_exist")
_NAMING = ("column", "column_A", "column_B", "column_list", "column_set")
_AGAINST_BOOLEAN = re.compile(r"\bdefective`?\s*(==|!=|(not )?in\s*[\[(])\s*(True|False)\b")
_OUTSIDE_SCHEMA = re.compile(r'"\$\w*[Rr]ef": "[^#]|"\$?id": "\w+:')


class _Values:
    """The view's rows in the file's order, with the types that `pandas.read_csv` would give."""

    def __init__(self, columns: Nameable) -> None:
        self.columns = columns
        view = columns.con.sql(f"from {columns.rows} order by row_id").df()
        self.row_ids = view["row_id"]
        self._read = {place: _gaps_as_nan(view[name]) for name, place in columns.in_view.items()}

    def frame(self, places: dict[str, Place]) -> pd.DataFrame:
        for place in set(places.values()) - self._read.keys():
            self._read[place] = self._of_file(place.column)
        values = {name: self._read[place] for name, place in places.items()}
        return pd.DataFrame(values, index=self.row_ids.index)

    def _of_file(self, name: str) -> pd.Series:
        raw = self.columns.con.sql(f"from {self.columns.raw} order by row_id")
        found = raw.select(*map(quoted, ("row_id", name))).df()
        values = _gaps_as_nan(found[name])
        if not (self.columns.has_types or pd.api.types.is_numeric_dtype(values)):
            # dq keeps identifiers and versions as text, even where each is a number.
            values = pd.read_csv(io.StringIO(values.to_csv(index=False))).iloc[:, 0]
        return values.set_axis(found["row_id"]).reindex(self.row_ids).set_axis(self.row_ids.index)


def _gaps_as_nan(values: pd.Series) -> pd.Series:
    """DuckDB gives gaps in integers as `pd.NA`, on which Great Expectations errs or miscounts."""
    has_gaps = pd.api.types.is_integer_dtype(values) and values.hasnans
    return values.astype("float64") if has_gaps else values


def run(columns: Nameable, rules: Sequence[Rule], *, dq_names: bool) -> dict[int, Verdict]:
    """The verdict of each rule, by its number. `dq_names` puts dq's columns before the file's."""
    values, verdicts = _Values(columns), {}
    for rule in rules:
        try:
            verdicts[rule.number] = _run(values, rule, dq_names and columns.view != RAW)
        except DqError as error:
            verdicts[rule.number] = Verdict("error", detail=str(error))
    return verdicts


def _run(values: _Values, rule: Rule, dq_names: bool) -> Verdict:
    if _OUTSIDE_SCHEMA.search(json.dumps(rule.kwargs)):
        raise DqError("A JSON schema may not refer to another file or address.")
    columns = values.columns
    expectation, condition = gx.parse(rule)
    named = [name for key in _NAMING for name in _each(rule.kwargs.get(key))]
    if _ABOUT_THE_HEADER.fullmatch(rule.expectation["type"]):
        header = pd.DataFrame(columns=_header(columns, named, dq_names))
        return _judge(*gx.validate(expectation, header), values.row_ids)

    where = conditions.parse(condition) if condition else None
    compared = where.columns.values() if where else ()
    needed = [*named, *(name for name in compared if not conditions.is_optional(name))]
    if absent := [name for name in needed if not columns.find(name)]:
        return columns.lacking(absent)
    if named and values.row_ids.empty:
        return Verdict("skipped", detail="no rows")

    twofold = sorted({n for n in needed if columns.find(n) != columns.find(n, file_first=False)})
    if not twofold or dq_names or columns.view == RAW:
        return _check(values, expectation, named, where, file_first=not dq_names)
    # The file and the view differ on what these names hold. The file's meaning comes first.
    if not (twofold == ["defective"] and _takes_label_for_boolean(rule, condition)):
        with suppress(DqError):
            verdict = _check(values, expectation, named, where, file_first=True)
            return _remarked(verdict, f"{listed(twofold)} as in the file")
    verdict = _check(values, expectation, named, where, file_first=False)
    return _remarked(verdict, f"{listed(twofold)} as in {columns.view}")


def _each(named: Any) -> list[str]:
    return [str(name) for name in (named if isinstance(named, list) else [named]) if name]


def _header(columns: Nameable, named: list[str], dq_names: bool) -> list[str]:
    """The file's columns, unless only the view has all that the rule names."""
    stored = {columns.stored_name(name): name for name in named}
    only_in_view = None in stored and columns.in_view.keys() >= set(named)
    if dq_names or (only_in_view and columns.view != RAW):
        return [*columns.in_view]
    return [stored.get(name, name) for name in columns.in_file]


def _takes_label_for_boolean(rule: Rule, condition: str | None) -> bool:
    allowed = rule.kwargs.get("value_set") if rule.kwargs.get("column") == "defective" else None
    lists_booleans = isinstance(allowed, list) and any(isinstance(v, bool) for v in allowed)
    return lists_booleans or bool(_AGAINST_BOOLEAN.search(condition or ""))


def _remarked(verdict: Verdict, remark: str) -> Verdict:
    return replace(verdict, detail="; ".join(filter(None, (verdict.detail, remark))))


def _check(
    values: _Values, expectation: Any, named: list[str], where: RowFilter | None, file_first: bool
) -> Verdict:
    def frame(names: dict[str, str]) -> pd.DataFrame:
        found = {k: values.columns.find(name, file_first=file_first) for k, name in names.items()}
        return values.frame({key: place for key, place in found.items() if place})

    rows = frame({name: name for name in named or ["row_id"]})
    if where:
        # Not left to Great Expectations, which ignores the condition of some types.
        with gx.faults_of_a_rule():
            rows = rows[where.holds(frame(where.columns))]
    return _judge(*gx.validate(expectation, rows), values.row_ids)


def _shown(value: Any) -> str:
    """A gap makes floats of a column's integers."""
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "missing" if value is None else str(value)


def _of_sets(result: dict[str, Any]) -> Iterator[str]:
    """A rule on a column's distinct values blames values, not rows."""
    for kind in ("unexpected", "missing"):
        if found := result.get(f"partial_{kind}_list"):
            shown = _shown(gx.as_json(found[:EXAMPLES]))
            yield f"{kind}: {shown}{and_more(result.get(f'{kind}_count') or len(found))}"


def _judge(success: bool, result: dict[str, Any], all_row_ids: pd.Series) -> Verdict:
    checked = result.get("element_count")
    if checked is not None:
        checked -= result.get("missing_count") or 0
    if checked == 0 and success:
        return Verdict("skipped", detail="no value to check")

    row_ids = all_row_ids.loc[result.get("unexpected_index_list") or []].tolist()
    brief = {key: value for key, value in result.items() if not key.endswith(("_list", "_query"))}
    brief["partial_unexpected_list"] = (result.get("partial_unexpected_list") or [])[:EXAMPLES]
    brief = gx.as_json(brief)
    examples = zip(row_ids, brief["partial_unexpected_list"], strict=False)
    detail = "; ".join(f"row {i}: {_shown(value)}" for i, value in examples)
    detail += and_more(len(row_ids))
    if brief.get("observed_value") is not None:
        detail = f"observed {brief['observed_value']}"
    elif not row_ids:
        detail = "; ".join(_of_sets(result))
    return Verdict(
        "pass" if success else "fail",
        violations=result.get("unexpected_count"),
        checked_rows=checked,
        example_row_ids=row_ids[:EXAMPLES] or None,
        detail=detail or None,
        result=brief,
        row_ids=row_ids,
    )
