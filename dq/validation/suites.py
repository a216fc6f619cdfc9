"""Suites, read from Great Expectations' own JSON without importing it."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dq import bundled
from dq.database import definitions, scripts, views
from dq.errors import DqError, unknown
from dq.spelling import option

_SQL_TYPE = "unexpected_rows_expectation"


@dataclass(frozen=True)
class Rule:
    """One expectation of a suite."""

    number: int
    expectation: dict[str, Any]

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


def shipped() -> list[str]:
    """The names of the suites that come with dq."""
    return sorted(file.stem for file in bundled.EXPECTATIONS.glob("*.json"))


def load(suite: str | os.PathLike[str]) -> Suite:
    """A suite of dq's by name, or anyone's by the path of its JSON file."""
    if not suite:
        choices = f"one of {', '.join(shipped())}, or the path of a JSON file"
        raise DqError(f"Give {option('suite')} {choices}.")
    path = bundled.EXPECTATIONS / f"{suite}.json" if suite in shipped() else Path(suite)
    if not path.is_file():
        raise DqError(f"{unknown('suite', str(suite), shipped())} Or give the path of a JSON file.")
    content = _read(path)
    view = (content.get("meta") or {}).get("view")
    own_sql = _own_sql(str(view), path) if view else ""
    versioned = json.dumps([content, own_sql, scripts.version(*scripts.definition_files())])
    return Suite(
        # Results are stored by name, and a user's copy of a suite must not pass for the original.
        name=str(suite) if suite in shipped() else path.name,
        rules=tuple(Rule(*numbered) for numbered in enumerate(content["expectations"], start=1)),
        rule_view=view,
        own_sql=own_sql,
        version=hashlib.sha256(versioned.encode()).hexdigest()[:12],
    )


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
    for number, expectation in enumerate(expectations, start=1):
        if not _is_object(expectation, "kwargs", "meta") or "type" not in expectation:
            raise DqError(
                f'Expectation {number} of {path} needs a "type" and an object of "kwargs", as '
                "Great Expectations 1 writes them."
            )
    return dict(content)


def _is_object(value: Any, *inner: str) -> bool:
    return isinstance(value, dict) and all(isinstance(value.get(key, {}), dict) for key in inner)


def _own_sql(view: str, suite: Path) -> str:
    """A rule view is made by a file of its name beside the suite, or else is one of dq's."""
    own = suite.parent / f"{Path(view).name}.sql"
    if own.is_file():
        sql = definitions.read(own)
        if view.lower() not in definitions.parse(sql, str(own)).views:
            raise DqError(f"{own} must create a view named {view}, which {suite} checks.")
        return sql
    if f"create view {view} as" not in scripts.text(views.RULES):
        raise DqError(f"{suite} checks the view {view}, so it needs the file {own} to create it.")
    return ""
