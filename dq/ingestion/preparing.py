"""One source becomes schemas with `raw` and `prepared`, and rows in the catalogue."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from dq import readers
from dq.column_options import ColumnOptions, IngestOptions, several
from dq.database import Connection, scripts, views
from dq.database.modules_view import create_modules
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.ingestion import (
    content_tests,
    given_options,
    label_choice,
    layouts,
    module_facts,
    raw_columns,
    recording,
    roles,
    sources,
    splitting,
    times,
)
from dq.ingestion.layouts import Layout
from dq.ingestion.recording import Decisions
from dq.ingestion.sources import Source
from dq.notes import ingestion as notes
from dq.spelling import option


def read_file(
    con: Connection, file: Any, name: str, options: ColumnOptions, *, one_project: bool = False
) -> None:
    """Read one file or frame into a scratch database as the one dataset `name`.

    Of a file that mixes levels, that is the rows of one. Likewise for projects, with `one_project`.
    """
    source, given = sources.single(file, name), given_options.checked(options, ColumnOptions)
    with _examined(con, source, given) as (loaded, decided), scripts.using(con, name):
        columns, layout = decided.not_metrics, decided.layout
        owner = splitting.project_column(columns, decided.module) if one_project else None
        if part := splitting.one_part(con, name, columns, owner, layout, given):
            splitting.keep_rows(con, part)
            notes.one_part(source.origin, part.rows, loaded.rows, part.level, part.group)
        recording.record(con, source, loaded, decided, given, part)
    create_modules(con, name)


def prepare(
    con: Connection, source: Source, options: IngestOptions, replaced: Collection[str] = ()
) -> list[str]:
    """Create `raw` and `prepared` for each dataset of a source, and record it. No stage is built.

    The result is their names. Only those of `replaced` may be the names of present schemas.
    """
    with _examined(con, source, options) as (loaded, decided):
        with scripts.using(con, source.name):
            columns, layout = decided.not_metrics, decided.layout
            by = splitting.keys(con, columns, decided.module, decided.level, layout, options)
            _warn_of_releases(source.name, decided, by, options)
            if not by:
                recording.record(con, source, loaded, decided, options)
                return [source.name]
            parts = splitting.parts(con, source.name, by, layout, options.get("level"))
        for part in parts:
            splitting.copy_rows(con, source.name, part, may_exist=part.name in replaced)
            with scripts.using(con, part.name):
                recording.create_prepared(con, decided.label, decided.roles)
                recording.record(con, source, loaded, decided, options, part)
    views.drop(con, [source.name])
    is_optional = any(column.listed_in != "level_column" for column in by)
    notes.split(source.name, [column.name for column in by], len(parts), is_optional=is_optional)
    return [part.name for part in parts]


@contextmanager
def _examined(
    con: Connection, source: Source, options: IngestOptions
) -> Iterator[tuple[readers.Loaded, Decisions]]:
    """Load the whole source and decide on its columns. An error in the block names the source."""
    con.execute(f"create schema if not exists {quoted(source.name)}")
    loaded, layout = _load(con, source, options)
    notes.how_read(source.name, loaded.notes)
    try:
        with scripts.using(con, source.name):
            decided = _decide(con, source.name, loaded, layout, options)
        yield loaded, decided
    except DqError as error:
        raise DqError(f"{source.origin}: {error}") from error


def _load(con: Connection, source: Source, options: IngestOptions) -> tuple[readers.Loaded, Layout]:
    """Create `raw`. A layout gives the names of its columns if the file has none."""
    layout = layouts.named(str(chosen)) if (chosen := options.get("layout")) else None
    raw, has_header = quoted(source.name, "raw"), options.get("header", True)
    text = [*given_options.identifiers(options), *several(options.get("drop"))]
    sheet, encoding = options.get("sheet"), options.get("encoding")
    load = partial(
        readers.load, con, source.content, raw, text=text, sheet=sheet, encoding=encoding
    )
    try:
        loaded = load(header=has_header)
    except DqError as error:
        if not isinstance(error.__cause__, readers.NoHeader):
            raise
        layout = layout or layouts.of_first_row(error.__cause__.cells)
        if not (layout and "header" in layout.facts):
            raise
        loaded, has_header = load(header=False), False
    if layout and not has_header and (header := layout.facts.get("header")):
        if len(header) != len(loaded.columns):
            raise DqError(
                f"{source.origin} has {len(loaded.columns)} columns, but the layout {layout.name} "
                f"names {len(header)}."
            )
        for old, new in zip(loaded.columns, header, strict=True):
            con.execute(f"alter table {raw} rename {quoted(old)} to {quoted(new)}")
        loaded = replace(loaded, columns=dict(zip(header, loaded.columns.values(), strict=True)))
    return loaded, layout or layouts.of_header(loaded.columns)


def _decide(
    con: Connection, name: str, loaded: readers.Loaded, layout: Layout, options: IngestOptions
) -> Decisions:
    """Decide once for the whole file, so that its datasets agree. This leaves `prepared` built."""
    columns = raw_columns.describe(con, loaded, layout, given_options.own_names(options))
    label = label_choice.choose_label(con, columns, layout, options)
    # A file whose label is not wanted may have one all the same, and copies of it.
    is_unwanted = options.get("label") is False
    known = label_choice.suspected_label(con, columns, layout, options) if is_unwanted else label
    assigned = roles.by_name(columns, known, options)
    recording.create_prepared(con, known, assigned)
    if found := content_tests.new_roles(con, assigned, known, loaded.rows):
        notes.not_metrics(name, roles.listed(found))
    assigned |= found
    if known != label:
        assigned = roles.without_label(assigned)
    if found or known != label:
        recording.create_prepared(con, label, assigned)
    if label:
        notes.doubts_on_label(name, label.name, label.is_by_position, label.has_clean_rows)

    undecided = [column for column, role in assigned.items() if not role.tells_of_label]
    module = module_facts.naming_columns(undecided, layout, options)
    level = module_facts.level(module, splitting.levels(con, columns, layout), layout, options)
    time = times.choose_time(con, assigned, level, loaded.rows, layout, options, bool(label))
    assigned = roles.with_identifiers(assigned, module, time and time.column)
    size = roles.size(assigned, layout, options)
    effort = module_facts.effort_sql(con, assigned, size, level, layout, options)
    return Decisions(layout, label, assigned, size, module, level, time, effort)


def _warn_of_releases(
    name: str, decided: Decisions, by: Collection[raw_columns.RawColumn], options: IngestOptions
) -> None:
    """Without names or times, nothing shows whether one module is there in several releases."""
    version = splitting.version_column(list(decided.roles))
    is_mixed = version and version.text and version.text.different > 1 and version not in by
    if version and is_mixed and not (decided.module or decided.time or "by" in options):
        notes.several_releases(name, version.name, option("by", version.name))
