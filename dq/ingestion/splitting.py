"""A file of several projects, releases or levels becomes a dataset for each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dq.column_options import IngestOptions, several
from dq.database import Connection, catalog, scripts
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.ingestion.layouts import Layout
from dq.ingestion.raw_columns import RawColumn, find
from dq.phrases import some
from dq.spelling import option

MOST_PARTS = 500
_MOST_RELEASES = 100
_USUAL_LEVELS = ("file", "class", "function")
"""Files come first, as they hold all the code and none holds another."""


@dataclass(frozen=True)
class Part:
    """The rows of one dataset: those whose columns `by` have any of some `spellings`."""

    name: str
    by: Sequence[RawColumn]
    spellings: list[list[str]]
    rows: int
    level: str | None
    group: str | None
    """Its value in the first of those columns that holds neither versions nor levels."""


def project_column(columns: Sequence[RawColumn], module: Sequence[RawColumn]) -> RawColumn | None:
    """The column that says whose rows they are. A mere `name` does so only with one value."""
    for column in columns:
        is_mere_name = column.canonical.startswith("name") and column.listed_in != "project"
        is_constant = column.text and column.text.different == 1 < column.text.filled
        is_project = column.hint == "project" or column.listed_in == "project"
        if is_project and column not in module and (is_constant or not is_mere_name):
            return column
    return None


def version_column(columns: Sequence[RawColumn]) -> RawColumn | None:
    """The column that names the release. A revision or a build may be the module's own."""
    named = (c for c in columns if c.hint == "version" and re.search("ver|release", c.canonical))
    return next((column for column in named if column.text), None)


def levels(con: Connection, columns: Sequence[RawColumn], layout: Layout) -> list[str]:
    """What the layout's `level_column` says that rows are, if it names any level."""
    kinds = [column for column in columns if column.listed_in == "level_column"][:1]
    query = f"select distinct {_key(kinds)}[1] from raw order by all limit {MOST_PARTS}"
    values = [value for (value,) in con.execute(query).fetchall()] if kinds else []
    found = list(dict.fromkeys(layout.level_of(value) or value for value in values))
    return found if any(map(layout.level_of, values)) else []


def keys(
    con: Connection,
    columns: Sequence[RawColumn],
    module: Sequence[RawColumn],
    level: str | None,
    layout: Layout,
    options: IngestOptions,
) -> list[RawColumn]:
    """The columns to split `raw` by: those that the user names, and those that call for it."""
    chosen, kinds = options.get("by"), _mixing_levels(con, columns, layout)
    if chosen is False:
        return kinds
    found = [find(columns, name) for name in several(chosen)]
    project, version = project_column(columns, module), version_column(columns)
    if project and not options.get("project") and _has_groups(con, project):
        found.insert(0, project)
    is_few = version and version.text and 1 < version.text.different <= _MOST_RELEASES
    if version and is_few and module and level != "change":
        naming = list({column.name for column in (*found, *module)})
        if scripts.rows(con, "ingestion/recurring_modules.sql", naming, version.name) == [(True,)]:
            found.append(version)
    return list(dict.fromkeys([*found, *kinds]))


def parts(
    con: Connection, whole: str, by: Sequence[RawColumn], layout: Layout, only_level: str | None
) -> list[Part]:
    """The datasets that `raw` holds, in file order."""
    spellings = con.execute(
        f"select {_key(by)}, count(*) from raw group by all order by min(row_id) "
        f"limit {MOST_PARTS + 1}"
    ).fetchall()
    if len(spellings) > MOST_PARTS:
        raise DqError(
            f"Split by {', '.join(column.name for column in by)}, it would make over {MOST_PARTS} "
            f"datasets. Choose another column with {option('by')}, or use {option('by', False)}."
        )
    groups = defaultdict(list)
    for values, rows in spellings:
        words = [
            (column.listed_in == "level_column" and layout.level_of(value)) or value or "unknown"
            for column, value in zip(by, values, strict=True)
        ]
        groups[catalog.dataset_name("_".join([whole, *words]))].append((values, rows))
    found = []
    for name, group in groups.items():
        first = dict(zip(by, group[0][0], strict=True))
        kind = next((first[column] for column in by if column.listed_in == "level_column"), "")
        others = (first[c] for c in by if c.listed_in != "level_column" and c.hint != "version")
        values, counts = zip(*group, strict=True)
        level = layout.level_of(kind)
        found.append(Part(name, by, list(values), sum(counts), level, next(others, None)))
    is_by_level = any(column.listed_in == "level_column" for column in by)
    return [part for part in found if not (is_by_level and only_level) or part.level == only_level]


def one_part(
    con: Connection,
    name: str,
    columns: Sequence[RawColumn],
    owner: RawColumn | None,
    layout: Layout,
    options: IngestOptions,
) -> Part | None:
    """The rows of one level, and of one project of `owner`. None if `raw` holds no others."""
    by, project = _mixing_levels(con, columns, layout), options.get("project")
    if owner and _has_groups(con, owner):
        owners = [part.group or "unknown" for part in parts(con, name, [owner], layout, None)]
        if not project:
            raise DqError(
                f"It holds several projects: {some(owners)}. Choose one, as in "
                f"{option('project', owners[0])}. Any other name takes them all as one."
            )
        if catalog.dataset_name(project) in map(catalog.dataset_name, owners):
            by = [owner, *by]
    if not by:
        return None
    found = parts(con, name, by, layout, options.get("level"))
    if project and owner in by:
        wanted = catalog.dataset_name(project)
        found = [part for part in found if catalog.dataset_name(part.group or "unknown") == wanted]
    if not found:
        raise DqError(f"No row of {project} is a {options.get('level')}.")
    usual = (part for level in _USUAL_LEVELS for part in found if part.level == level)
    return replace(next(usual, found[0]), name=name)


def keep_rows(con: Connection, part: Part) -> None:
    """Delete from `raw` the rows that are not the part's."""
    con.execute(f"delete from raw where not list_contains(?, {_key(part.by)})", [part.spellings])


def copy_rows(con: Connection, whole: str, part: Part, *, may_exist: bool) -> None:
    """Create a part's `raw`. Its rows keep their numbers, which lead back to the file."""
    is_taken = "select 1 from information_schema.schemata where lower(schema_name) = ?"
    if not may_exist and con.execute(is_taken, [part.name]).fetchall():
        raise name_taken(part.name)
    con.execute(f"create schema if not exists {quoted(part.name)}")
    con.execute(
        f"create table {quoted(part.name, 'raw')} as from {quoted(whole, 'raw')} "
        f"where list_contains(?, {_key(part.by)}) order by row_id",
        [part.spellings],
    )


def name_taken(name: str) -> DqError:
    return DqError(
        f"It would make a dataset {name}, and that name is taken. Ingest the file on its own, and "
        f"give it another with {option('name')}."
    )


def _mixing_levels(
    con: Connection, columns: Sequence[RawColumn], layout: Layout
) -> list[RawColumn]:
    """The column of levels, if there are several. Their rows would count the same code again."""
    is_mixed = len(levels(con, columns, layout)) > 1
    return [column for column in columns if column.listed_in == "level_column" and is_mixed][:1]


def _has_groups(con: Connection, column: RawColumn) -> bool:
    """Whether it has several values. If each row has its own, the rows are what it names."""
    if column.text:
        return 1 < column.text.different < column.text.filled
    cell = quoted(column.name)
    query = f"select count(distinct {cell}) between 2 and count({cell}) - 1 from raw"
    return bool(con.execute(query).fetchall()[0][0])


def _key(by: Sequence[RawColumn]) -> str:
    cells = (f"coalesce({quoted(column.name)}::varchar, '')" for column in by)
    return f"[{', '.join(cells)}]"
