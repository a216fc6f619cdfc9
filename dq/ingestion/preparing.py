"""One source becomes schemas with `raw` and `prepared`, and rows in the catalogue."""

from collections.abc import Collection
from dataclasses import replace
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


def read_file(con: Connection, file: Any, name: str, options: ColumnOptions) -> None:
    """Read one file or frame into a scratch database as the one dataset `name`."""
    given = given_options.checked(options, ColumnOptions)
    prepare(con, sources.single(file, name), given | {"by": False})
    create_modules(con, name)


def prepare(
    con: Connection, source: Source, options: IngestOptions, replaced: Collection[str] = ()
) -> list[str]:
    """Create `raw` and `prepared` for each dataset of a source, and record it. No stage is built.

    The result is their names. Only those of `replaced` may be the names of present schemas.
    """
    con.execute(f"create schema if not exists {quoted(source.name)}")
    loaded, layout = _load(con, source, options)
    notes.how_read(source.name, loaded.notes)
    try:
        with scripts.using(con, source.name):
            decided = _decide(con, source.name, loaded, layout, options)
            by = splitting.keys(con, list(decided.roles), decided.module, decided.level, options)
            _warn_of_releases(source.name, decided, by, options)
            if not by:
                recording.record(con, source, loaded, decided, options)
                return [source.name]
            parts = splitting.parts(con, source.name, by, layout)
        for part in parts:
            splitting.copy_rows(con, source.name, part, may_exist=part.name in replaced)
            with scripts.using(con, part.name):
                recording.create_prepared(con, decided.label, decided.roles)
                recording.record(con, source, loaded, decided, options, part)
    except DqError as error:
        raise DqError(f"{source.origin}: {error}") from error
    views.drop(con, source.name)
    notes.split(source.name, [column.name for column in by], len(parts))
    return [part.name for part in parts]


def _load(con: Connection, source: Source, options: IngestOptions) -> tuple[readers.Loaded, Layout]:
    """Create `raw`. A layout gives the names of its columns if its tool writes none."""
    if chosen := options.get("layout"):
        layout: Layout | None = layouts.named(str(chosen))
    else:
        layout = layouts.of_first_line(source.path) if source.path else None
    header = layout.facts.get("header", []) if layout else []
    raw = quoted(source.name, "raw")
    loaded = readers.load(
        con,
        source.content,
        raw,
        header=options.get("header", True) and not header,
        text=[*given_options.identifiers(options), *several(options.get("drop"))],
        sheet=options.get("sheet"),
    )
    if layout and header:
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
    level = module_facts.level(module, layout)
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
