"""The role of each column: label, metric, identifier, or left out. Each has its reason."""

from dataclasses import dataclass
from typing import Literal

from dq.column_options import ColumnOptions, several
from dq.database import Connection, scripts
from dq.errors import DqError
from dq.ingestion import metric_names, name_hints
from dq.ingestion.label_choice import Label
from dq.ingestion.raw_columns import RawColumn, find
from dq.notes import ingestion as notes


@dataclass(frozen=True)
class Role:
    kind: Literal["label", "metric", "identifier", "left out"]
    reason: str | None = None


Roles = dict[RawColumn, Role]

_CHOSEN = "as you asked"
_IDENTIFIERS = {
    "project": Role("identifier", "named like an identifier"),
    "id": Role("identifier", "named like an identifier"),
    "version": Role("identifier", "named like a version"),
    "date": Role("identifier", "named like a date"),
}
_FINDINGS = {
    "exact": Role("left out", "a copy of the label"),
    "partial": Role("left out", "a partial copy of the label"),
    "noisy": Role("left out", "a noisy copy of the label"),
    "id": Role("identifier", "its values number the rows"),
    "date": Role("identifier", "its values are dates"),
    "version": Role("identifier", "its values come in blocks, like versions"),
}
_SAMPLED_CELLS = 200_000
_ROWS_PER_CLASS = (200, 5_000)


def by_name(columns: list[RawColumn], label: Label | None, options: ColumnOptions) -> Roles:
    """The role that each column's name and type give it, unless the user chose one."""
    chosen = {find(columns, label.column): Role("label")} if label else {}
    wishes = (
        (several(options.get("ids")), Role("identifier", _CHOSEN)),
        (several(options.get("drop")), Role("left out", _CHOSEN)),
        ((*several(options.get("keep")), *several(options.get("size"))), Role("metric", _CHOSEN)),
    )
    for wished, role in wishes:
        for column in (find(columns, name) for name in wished):
            if chosen.setdefault(column, role) != role:
                raise DqError(
                    f"{column.name} cannot have two roles ({chosen[column].kind}, {role.kind}). "
                    "Name it in one option only."
                )
            if role.kind == "metric" and not column.is_measurable:
                raise DqError(f"{column.name} holds text, so it cannot be a metric.")
    if not label and (empty := options.get("label")):
        chosen[find(columns, empty)] = Role("left out", "a label with no values")
    return {column: chosen.get(column) or _likely_role(column) for column in columns}


def by_content(con: Connection, roles: Roles, label: Label | None, rows: int) -> Roles:
    """New roles for columns of `prepared` whose values show that they are not metrics."""
    metrics = named_metrics(roles)
    doubtful = {
        name: column
        for column, name in metrics.items()
        if roles[column].reason != _CHOSEN and column.canonical not in metric_names.known_metrics()
    }
    if not doubtful:
        return {}
    fewest, most = _ROWS_PER_CLASS
    rows_per_class = max(fewest, min(most, _SAMPLED_CELLS // len(doubtful) // 2))
    con.execute(scripts.text("ingestion/sampled_cells.sql"), [list(doubtful), rows_per_class])
    first = metrics.get(next(iter(roles)))
    findings = _findings(con, "numeric_identifiers", rows, len(metrics), first)
    if label:
        findings |= _findings(con, "label_correlates", label.column)
        findings |= _findings(con, "label_copies")
    return {
        doubtful[name]: _FINDINGS[finding]
        for name, finding in sorted(findings.items())
        # Past bugs foretell new ones well, and honestly.
        if doubtful[name].hint != "history" or finding != "noisy"
    }


def named_metrics(roles: Roles) -> dict[RawColumn, str]:
    """The metrics in file order, each with its name in `prepared`."""
    metrics = [column for column, role in roles.items() if role.kind == "metric"]
    given = metric_names.distinct({column.name: column.canonical for column in metrics})
    return {column: given[column.name] for column in metrics}


def size(roles: Roles, options: ColumnOptions) -> str | None:
    """The metric of `prepared` that measures the size of a module."""
    metrics = named_metrics(roles)
    if chosen := options.get("size"):
        return metrics[find(list(roles), chosen)]
    matches = {
        name: name_hints.SIZES.fullmatch(metric_names.key(name)) for name in metrics.values()
    }
    ranks = {name: match.lastindex or 0 for name, match in matches.items() if match}
    return min(ranks, key=ranks.__getitem__, default=None)


def identifiers(roles: Roles, options: ColumnOptions) -> list[str]:
    """The columns that name a row: the user's first, then the most telling."""

    def vagueness(column: RawColumn) -> tuple[int, int, bool]:
        if column.hint in ("version", "date"):
            return (3, 0, False)
        if column.text is None:
            return (1, 0, False)
        different = column.text.different
        return (0 if different > 1 else 2, -different, column.hint != "class")

    chosen = [find(list(roles), name) for name in several(options.get("ids"))]
    found = sorted((c for c, role in roles.items() if role.kind == "identifier"), key=vagueness)
    return list(dict.fromkeys(column.name for column in (*chosen, *found)))


def listed(roles: Roles) -> str:
    """Columns with the reasons for their roles, for a message."""
    return notes.with_reasons(
        (column.name, role.reason or role.kind) for column, role in roles.items()
    )


def _findings(con: Connection, test: str, *parameters: object) -> dict[str, str]:
    return dict(con.execute(scripts.text(f"ingestion/{test}.sql"), parameters).fetchall())


def _likely_role(column: RawColumn) -> Role:
    if column.hint == "class" and column.text and not column.is_flag:
        return _IDENTIFIERS["id"]
    if column.hint in ("label", "class", "outcome"):
        return Role("left out", "named like a label")
    if column.hint == "forecast":
        return Role("left out", "named like a prediction")
    if column.hint in _IDENTIFIERS:
        return _IDENTIFIERS[column.hint]
    if column.text and column.text.has_defect_word and column.is_flag:
        return Role("left out", "worded like a label")
    if column.is_measurable:
        return Role("metric")
    if column.text and column.text.different > max(1, column.text.filled / 2):
        return Role("identifier", "text that tells rows apart")
    return Role("left out", "text")
