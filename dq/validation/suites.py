"""Suites, read from Great Expectations' own JSON without importing it."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from dq import bundled
from dq.database import definitions, scripts, views
from dq.errors import DqError, unknown
from dq.spelling import option

_SQL_TYPE = "unexpected_rows_expectation"
_SEVERITIES = ("critical", "warning", "info")
_SQL_ARGUMENTS = (
    *("unexpected_rows_query", "description", "notes", "meta", "severity", "id", "batch_id"),
    *("result_format", "catch_exceptions", "rendered_content", "windows"),
)


@dataclass(frozen=True)
class Rule:
    """One expectation of a suite."""

    number: int
    expectation: dict[str, Any]
    fault: str | None = None
    """Why it cannot run on any dataset."""

    @property
    def kwargs(self) -> dict[str, Any]:
        return dict(self.expectation.get("kwargs", {}))

    @property
    def query(self) -> str | None:
        """The SQL of an `UnexpectedRowsExpectation`; other types have none."""
        is_sql = self.expectation["type"] == _SQL_TYPE
        return str(self.kwargs.get("unexpected_rows_query", "")) if is_sql else None

    @property
    def description(self) -> str:
        return str(self._field("description") or "")

    @property
    def severity(self) -> str:
        return str(self._field("severity") or "critical").lower()

    @property
    def name(self) -> str:
        if named := (self._field("meta") or {}).get("rule") or self.description:
            return str(named)
        column = self.kwargs.get("column")
        return f"{self.expectation['type']}({column or self.number})"

    @cached_property
    def evidence(self) -> str | None:
        """The file of `sql/validation/evidence/` that shows why a row breaks the rule, if any."""
        known = {file.stem for file in scripts.files("validation/evidence")}
        named = str((self._field("meta") or {}).get("evidence"))
        return f"validation/evidence/{named}.sql" if named in known else None

    def _field(self, name: str) -> Any:
        return self.expectation.get(name, self.kwargs.get(name))


@dataclass(frozen=True)
class Suite:
    name: str
    rules: tuple[Rule, ...]
    rule_view: str | None
    """The view that `{batch}` stands for, which holds the rules' boolean columns."""
    own_sql: str
    """The SQL that makes that view from `prepared`, unless it is one of dq's."""
    version: str
    has_dq_names: bool
    """Whether its `meta` says that it is written for dq's columns, rather than the file's."""

    @cached_property
    def is_shipped(self) -> bool:
        return self.name in shipped()

    @property
    def is_of_macro(self) -> bool:
        """Whether a macro of dq's stands in for its rule view, to be called on any view."""
        return not self.own_sql and _is_macro(str(self.rule_view))

    @property
    def batch_macro(self) -> str | None:
        """The macro of dq's that gives its rule view for several datasets, if there is one."""
        name = f"{self.rule_view}_by_dataset"
        return name if not self.own_sql and _is_macro(name) else None


def shipped() -> list[str]:
    """The names of the suites that come with dq."""
    return sorted(file.stem for file in bundled.EXPECTATIONS.glob("*.json"))


def load(suite: str | os.PathLike[str], parameters: Mapping[str, Any] | None = None) -> Suite:
    """A suite of dq's by name, or anyone's by the path of its JSON file."""
    if not suite:
        choices = f"one of {', '.join(shipped())}, or the path of a JSON file"
        raise DqError(f"Give {option('suite')} {choices}.")
    is_ours = suite in shipped()
    path = bundled.EXPECTATIONS / f"{suite}.json" if is_ours else Path(suite).expanduser()
    if not path.is_file():
        raise DqError(f"{unknown('suite', str(suite), shipped())} Or give the path of a JSON file.")
    content = _read(path)
    meta = content.get("meta") or {}
    view, names = meta.get("view"), meta.get("names", "file")
    if names not in ("file", "dq"):
        raise DqError(f'In the "meta" of {path}, "names" must be "file" or "dq".')
    rules = _rules(content, parameters or {})
    content["expectations"] = [rule.expectation for rule in rules]
    own_sql = _own_sql(str(view), path) if view else ""
    versioned = json.dumps([content, own_sql, scripts.version(*scripts.definition_files())])
    return Suite(
        # Results are stored by name, and a user's copy of a suite must not pass for the original.
        name=str(suite) if is_ours else path.name,
        rules=rules,
        rule_view=view,
        own_sql=own_sql,
        version=scripts.digest(versioned),
        has_dq_names=names == "dq",
    )


def _rules(content: dict[str, Any], given: Mapping[str, Any]) -> tuple[Rule, ...]:
    """With the suite's parameters filled in. One that is given overrides the suite's own value."""
    rules = [Rule(*numbered) for numbered in enumerate(content["expectations"], start=1)]
    used = {word for rule in rules for word in re.findall(r"[\w$]+", " ".join(_parameters(rule)))}
    for name in sorted(given.keys() - used):
        if not used:
            raise DqError(f"The suite has no parameters, so it has no use for {name}.")
        raise unknown("parameter of the suite", name, sorted(used))
    values = {**(content.get("suite_parameters") or {}), **given}
    return tuple(_checked(_filled(rule, values)) for rule in rules)


def _parameters(rule: Rule) -> list[str]:
    arguments = (value for value in rule.kwargs.values() if isinstance(value, dict))
    return [str(value["$PARAMETER"]) for value in arguments if "$PARAMETER" in value]


def _filled(rule: Rule, values: Mapping[str, Any]) -> Rule:
    if not _parameters(rule):
        return rule
    from dq.validation import gx

    try:
        kwargs = gx.with_parameters(rule.kwargs, values)
    except DqError as error:
        return replace(rule, fault=f"{error}. Give each value with {option('parameters')}.")
    return replace(rule, expectation=rule.expectation | {"kwargs": kwargs})


def _checked(rule: Rule) -> Rule:
    """Great Expectations checks the rules that it runs. It never sees those that are SQL."""
    if rule.query is None:
        return rule
    if odd := [name for name in rule.kwargs if name not in _SQL_ARGUMENTS]:
        return replace(rule, fault=f"A rule in SQL takes no {odd[0]}: its query says everything.")
    if rule.severity not in _SEVERITIES:
        return replace(rule, fault=str(unknown("severity", rule.severity, _SEVERITIES)))
    return rule


def _read(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise DqError(f"{path} is not valid JSON: {error}.") from error
    expectations = content.get("expectations") if _is_object(content, "meta") else None
    if not expectations or not isinstance(expectations, list):
        raise DqError(
            f'{path} has no list of "expectations", so it is not a Great Expectations suite. '
            f"For an example, see {bundled.EXPECTATIONS / 'nasa_integrity.json'}."
        )
    if not isinstance(content.get("suite_parameters") or {}, dict):
        raise DqError(f'The "suite_parameters" of {path} must be an object of names and values.')
    for number, expectation in enumerate(expectations, start=1):
        if _is_object(expectation) and "expectation_type" in expectation:
            raise DqError(
                f"{path} is a suite of Great Expectations 0.18 or earlier. To convert it, rename "
                'each "expectation_type" to "type", and "expectation_suite_name" to "name".'
            )
        if not _is_object(expectation, "kwargs", "meta") or not isinstance(
            expectation.get("type"), str
        ):
            raise DqError(
                f'Expectation {number} of {path} needs a "type" and an object of "kwargs", as '
                "Great Expectations 1 writes them."
            )
    return dict(content)


def _is_object(value: Any, *inner: str) -> bool:
    return isinstance(value, dict) and all(isinstance(value.get(key, {}), dict) for key in inner)


def _is_macro(view: str) -> bool:
    return f"create macro {view}(source) as table" in scripts.text(f"{views.RULES}/macros")


def _own_sql(view: str, suite: Path) -> str:
    """A rule view is made by a file of its name beside the suite, or else is one of dq's."""
    own = suite.parent / f"{Path(view).name}.sql"
    if own.is_file():
        sql = definitions.read(own)
        if view.lower() not in definitions.parse(sql, str(own)).views:
            raise DqError(f"{own} must create a view named {view}, which {suite} checks.")
        return sql
    if f"create view {view} as" not in scripts.text(views.RULES) and not _is_macro(view):
        raise DqError(f"{suite} checks the view {view}, so it needs the file {own} to create it.")
    return ""
