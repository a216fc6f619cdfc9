"""The role of each column: label, metric, identifier, or left out. Each has its reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from dq.column_options import IngestOptions, several
from dq.errors import DqError
from dq.ingestion import given_options, layouts, metric_names, name_hints
from dq.ingestion.label_choice import Label, means_clean
from dq.ingestion.layouts import Layout
from dq.ingestion.raw_columns import RawColumn, find
from dq.notes import ingestion as notes

CHOSEN = "as you asked"


@dataclass(frozen=True)
class Role:
    name: Literal["label", "second label", "metric", "identifier", "left out"]
    reason: str | None = None
    tells_of_label: bool = False

    @property
    def is_dropped(self) -> bool:
        return self.tells_of_label or (self.name, self.reason) == ("left out", CHOSEN)


Roles = dict[RawColumn, Role]

DATES = Role("identifier", "its values are dates")
_IDENTIFIER = Role("identifier", "named like an identifier")
_OUTCOME = Role("left out", "named like a label", tells_of_label=True)
_BY_HINT: dict[str | None, Role] = {
    **dict.fromkeys(("project", "id"), _IDENTIFIER),
    **dict.fromkeys(("label", "class", "outcome"), _OUTCOME),
    "version": Role("identifier", "named like a version"),
    "date": Role("identifier", "named like a date"),
    "forecast": Role("left out", "named like a prediction", tells_of_label=True),
}
_BY_LIST: dict[str | None, Role] = {
    **dict.fromkeys(layouts.NAMING, Role("identifier", "as its layout says")),
    **dict.fromkeys((*layouts.LABELS, "counts"), _OUTCOME),
    "left_out": Role("left out", "as its layout says", tells_of_label=True),
}


def by_name(columns: list[RawColumn], label: Label | None, options: IngestOptions) -> Roles:
    """The role that the user gives each column, or else the layout, or else its name and type."""
    chosen = dict.fromkeys(label.columns if label else (), Role("label", tells_of_label=True))
    wishes = (
        (given_options.identifiers(options), Role("identifier", CHOSEN)),
        (several(options.get("drop")), Role("left out", CHOSEN)),
        ((*several(options.get("keep")), *several(options.get("size"))), Role("metric", CHOSEN)),
    )
    for wished, role in wishes:
        for column in (find(columns, name) for name in wished):
            if chosen.setdefault(column, role) != role:
                raise DqError(
                    f"{column.name} cannot have two roles ({chosen[column].name}, {role.name}). "
                    "Name it in one option only."
                )
            if role.name == "metric" and not column.is_measurable:
                raise DqError(f"{column.name} holds text, so it cannot be a metric.")
    if not label and (empty := options.get("label")):
        chosen[find(columns, empty)] = Role("left out", "a label with no values")
    for column in columns:
        if label and column != label.count and _is_another_label(column):
            chosen.setdefault(column, Role("second label", "another label", tells_of_label=True))
    return {column: chosen.get(column) or _likely_role(column) for column in columns}


def without_label(roles: Roles) -> Roles:
    """`roles` for a dataset that is to have no label."""
    unused = Role("left out", "it looks like a label", tells_of_label=True)
    return {column: unused if "label" in role.name else role for column, role in roles.items()}


def with_identifiers(roles: Roles, module: Sequence[RawColumn], time: RawColumn | None) -> Roles:
    """`roles`, in which text that names or dates the modules is not just left out."""
    found = dict.fromkeys(module, Role("identifier", "it names the modules"))
    found |= {time: DATES} if time else {}
    return roles | {column: found[column] for column in found if roles[column].name == "left out"}


def named_metrics(roles: Roles) -> dict[RawColumn, str]:
    """The metrics in file order, each with its name in `prepared`."""
    metrics = [column for column, role in roles.items() if role.name == "metric"]
    given = metric_names.distinct({column.name: column.canonical for column in metrics})
    return {column: given[column.name] for column in metrics}


def size(roles: Roles, layout: Layout, options: IngestOptions) -> RawColumn | None:
    """The metric that measures the size of a module."""
    metrics = named_metrics(roles)
    stated = several(options.get("size")) or layout.find("size", [c.name for c in metrics])
    if stated:
        return find(list(roles), stated[0])
    ranks = {c: name_hints.rank(name_hints.SIZES, metric_names.key(metrics[c])) for c in metrics}
    return min(filter(ranks.__getitem__, ranks), key=ranks.__getitem__, default=None)


def identifiers(roles: Roles, module: Sequence[RawColumn], options: IngestOptions) -> list[str]:
    """The columns that name a row: the user's first, then the module's, then the most telling."""

    def vagueness(column: RawColumn) -> tuple[int, int, bool]:
        if column.hint in ("version", "date"):
            return (3, 0, False)
        if column.text is None:
            return (1, 0, False)
        different = column.text.different
        return (0 if different > 1 else 2, -different, column.hint != "class")

    chosen = [find(list(roles), name) for name in several(options.get("ids"))]
    found = sorted((c for c, role in roles.items() if role.name == "identifier"), key=vagueness)
    return list(dict.fromkeys(column.name for column in (*chosen, *reversed(module), *found)))


def listed(roles: Roles) -> str:
    """Columns with the reasons for their roles, for a message."""
    return notes.with_reasons(
        (column.name, role.reason or role.name) for column, role in roles.items()
    )


def _is_another_label(column: RawColumn) -> bool:
    """Whether `is_defective` can read it as a whole label, and not one of some bugs only."""
    is_named = column.hint == "label" or (column.hint in ("class", "outcome") and column.is_flag)
    is_label = column.listed_in in ("label", "second_labels") or (is_named and not column.listed_in)
    is_readable = column.is_flag or column.type == "BIGINT"
    return is_label and is_readable and not means_clean(column)


def _likely_role(column: RawColumn) -> Role:
    if column.hint == "class" and column.text and not column.is_flag:
        return _IDENTIFIER
    if role := _BY_LIST.get(column.listed_in) or _BY_HINT.get(column.hint):
        return role
    if column.text and column.text.has_defect_word and column.is_flag:
        return Role("left out", "worded like a label", tells_of_label=True)
    if column.is_measurable:
        return Role("metric")
    if column.text and column.text.different > max(1, column.text.filled / 2):
        return Role("identifier", "text that tells rows apart")
    return Role("left out", "text")
