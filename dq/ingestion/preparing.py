"""One source becomes a schema with `raw` and `prepared`, and rows in the catalogue."""

import json
from typing import Any

from duckdb import ConstantExpression

from dq import readers
from dq.column_options import ColumnOptions, several
from dq.database import Connection, catalog, scripts
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.ingestion import editions, given_options, projects, raw_columns, roles, sources
from dq.ingestion.label_choice import Label, choose_label
from dq.ingestion.roles import Roles
from dq.ingestion.sources import Source
from dq.notes import ingestion as notes
from dq.spelling import option


def read_file(con: Connection, file: Any, name: str, options: ColumnOptions) -> None:
    """Read one file or frame into a scratch database as the dataset `name`, as `prepare` does."""
    prepare(con, sources.single(file, name), given_options.checked(options))


def prepare(con: Connection, source: Source, options: ColumnOptions) -> None:
    """Create `raw` and `prepared`, and record the dataset and its roles. No stage is built."""
    con.execute(f"create schema if not exists {quoted(source.name)}")
    loaded = readers.load(
        con,
        source.content,
        quoted(source.name, "raw"),
        header=options.get("header", True),
        text=(*several(options.get("ids")), *several(options.get("drop"))),
        sheet=options.get("sheet"),
    )
    notes.how_read(source.name, loaded.notes)
    try:
        with scripts.using(con, source.name):
            label, assigned = _assign_roles(con, source.name, loaded, options)
            _record(con, source, loaded, options, label, assigned)
    except DqError as error:
        raise DqError(f"{source.origin}: {error}") from error


def _assign_roles(
    con: Connection, name: str, loaded: readers.Loaded, options: ColumnOptions
) -> tuple[Label | None, Roles]:
    described = raw_columns.describe(con, loaded, given_options.own_names(options))
    label = choose_label(con, name, described, options)
    assigned = roles.by_name(described, label, options)
    _create_prepared(con, label, assigned)
    if found := roles.by_content(con, assigned, label, loaded.rows):
        assigned |= found
        con.execute("drop view prepared")
        _create_prepared(con, label, assigned)
        notes.not_metrics(name, roles.listed(found))
    return label, assigned


def _create_prepared(con: Connection, label: Label | None, assigned: Roles) -> None:
    metrics = [
        f"main.flag_number(raw.{quoted(column.name)}) as {quoted(name)}"
        if column.is_flag
        else f"raw.{quoted(column.name)} as {quoted(name)}"
        for column, name in roles.named_metrics(assigned).items()
    ]
    if not metrics:
        raise DqError(
            f"No column is a metric: {roles.listed(assigned)}. "
            f"Use {option('keep')} for any that is one."
        )
    defective = "null::boolean"
    if label:
        positive = f", {ConstantExpression(label.positive)}" if label.rule == "is_positive" else ""
        defective = f"main.{label.rule}(raw.{quoted(label.column)}{positive})"
    con.execute(
        f"create view prepared as select row_id, {', '.join(metrics)}, {defective} as defective "
        "from raw"
    )
    con.execute(scripts.text("ingestion/comments.sql"))


def _record(
    con: Connection,
    source: Source,
    loaded: readers.Loaded,
    options: ColumnOptions,
    label: Label | None,
    assigned: Roles,
) -> None:
    metrics = roles.named_metrics(assigned)
    edition = editions.recognise(con, loaded.rows, metrics.values())
    dataset = {
        "dataset": source.name,
        "project": catalog.dataset_name(options.get("project") or "")
        or (edition and edition.project)
        or _project(source, loaded, assigned),
        "source": str(source.path.resolve()) if source.path else source.origin,
        "sha256": source.sha256,
        "label": label and label.column,
        "positive": label and label.positive,
        "size": roles.size(assigned, options),
        "identifiers": roles.identifiers(assigned, options),
        "options": json.dumps(options),
        "edition": edition and edition.name,
        "edition_note": edition and edition.note,
    }
    column_roles = {
        "column_name": [column.name for column in assigned],
        "role": [role.kind for role in assigned.values()],
        "metric": [metrics.get(column) for column in assigned],
        "reason": [role.reason for role in assigned.values()],
    }
    con.execute(scripts.text("ingestion/record_dataset.sql"), [dataset])
    con.execute(scripts.text("ingestion/record_roles.sql"), [source.name, column_roles])


def _project(source: Source, loaded: readers.Loaded, assigned: Roles) -> str:
    for column in assigned:
        is_project = column.hint == "project" and not column.canonical.startswith("name")
        if is_project and column.text and column.text.different > 1:
            notes.several_projects(source.name, column.name)
    if stated := projects.stated_in(list(assigned)):
        return projects.project([stated], folder=stated)
    is_renamed = catalog.dataset_name(loaded.stem or "") != source.name
    titles = [source.name if is_renamed else None, loaded.stem, loaded.relation]
    folder = source.path.resolve().parent.name if source.path else ""
    return projects.project([title for title in titles if title], folder)
