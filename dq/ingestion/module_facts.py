"""Which columns name a row's module, what kind of thing that is, and what it costs to review."""

import re
from collections.abc import Sequence

from dq.column_options import ColumnOptions, several
from dq.database import Connection
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.ingestion import effort, name_hints
from dq.ingestion.layouts import LEVELS, Layout, matching
from dq.ingestion.raw_columns import RawColumn, find
from dq.ingestion.roles import Roles
from dq.notes import ingestion as notes
from dq.spelling import option


def naming_columns(
    columns: Sequence[RawColumn], layout: Layout, options: ColumnOptions
) -> list[RawColumn]:
    """The columns that together give a module the name that it has in every release."""
    if chosen := several(options.get("module")):
        return [find(columns, name) for name in chosen]
    dropped = several(options.get("drop"))
    texts = [c for c in columns if c.text and not any(matching(name, [c.name]) for name in dropped)]
    for names in layout.facts.get("module", ()):
        found = [column for name in names.split(" + ") for column in _named(texts, name)]
        if len(found) == len(names.split(" + ")) and any(column.is_names for column in found):
            return found
    return _likely_names(texts)


def level(
    module: Sequence[RawColumn], stated: Sequence[str], layout: Layout, options: ColumnOptions
) -> str | None:
    """Whether all rows are functions, classes, files or changes. `stated` is what they say."""
    by_name = name_hints.module_level(module[-1].canonical) if module else None
    found = stated or [layout.facts.get("level") or by_name or ""]
    known = [each for each in found if each in LEVELS]
    if (chosen := options.get("level")) and chosen not in known:
        raise DqError(
            f"No row is known to be a {chosen}. "
            + (f"Its levels: {', '.join(known)}." if known else f"Leave out {option('level')}.")
        )
    return known[0] if known and len(found) == 1 else None


def at_level(module: list[RawColumn], level: str | None, options: ColumnOptions) -> list[RawColumn]:
    """Those of the columns that rows of one level need: a file is named by its path alone."""
    paths = [column for column in module if name_hints.module_level(column.canonical) == "file"]
    return paths if paths and level == "file" and not options.get("module") else module


def effort_sql(
    con: Connection,
    roles: Roles,
    size: RawColumn | None,
    level: str | None,
    layout: Layout,
    options: ColumnOptions,
) -> str | None:
    """What the user or the layout says, or else the size, or for a change its churn."""
    columns = list(roles)
    barred = [column for column, role in roles.items() if role.tells_of_label]
    if chosen := options.get("effort"):
        return effort.checked_sql(con, chosen, columns, barred)
    if (stated := layout.facts.get("effort")) and not options.get("size"):
        try:
            return effort.checked_sql(con, stated, columns, barred)
        except DqError as error:
            notes.no_effort(layout.name, error)
            return None
    if level != "change" or options.get("size"):
        return quoted(size.name) if size else None
    numbers = [column for column in columns if column.is_number]
    churn = [
        next((quoted(c.name) for c in numbers if pattern.fullmatch(c.canonical)), "")
        for pattern in name_hints.CHURN
    ]
    return " + ".join(churn) if all(churn) else None


def _named(columns: Sequence[RawColumn], name: str) -> list[RawColumn]:
    return [column for column in columns if matching(name, [column.name])][:1]


def _likely_names(texts: Sequence[RawColumn]) -> list[RawColumn]:
    by_level = {name_hints.module_level(column.canonical): column for column in reversed(texts)}
    named = {level: column for level, column in by_level.items() if column.is_names}
    # A function, or a class without its package, is known only with what holds it.
    holder = by_level.get("file")
    if (inner := by_level.get("function")) and not inner.is_flag:
        holder = named.get("class") or holder
        if holder or inner.is_names:
            return [*filter(None, [holder]), inner]
    if inner := named.get("class"):
        return [holder, inner] if holder and not _is_qualified(inner) else [inner]
    if column := named.get("file") or named.get("") or named.get("change"):
        return [column]
    return [column for column in texts if column.is_names and _is_qualified(column)][:1]


def _is_qualified(column: RawColumn) -> bool:
    example = column.text.example if column.text else ""
    return bool(re.fullmatch(r"[./\\]*[^\W\d][\w-]*([./\\:$]+[\w-]+)+", example))
