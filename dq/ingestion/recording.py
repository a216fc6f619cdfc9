"""What was decided about a file, stored: the view `prepared`, and rows in the catalogue."""

import json
from dataclasses import dataclass

from dq.column_options import IngestOptions
from dq.database import Connection, catalog, scripts
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.ingestion import editions, module_facts, projects, roles, sources, splitting, times
from dq.ingestion.label_choice import Label
from dq.ingestion.layouts import Layout
from dq.ingestion.raw_columns import RawColumn, only_value
from dq.ingestion.roles import Roles
from dq.ingestion.sources import Source
from dq.ingestion.splitting import Part
from dq.ingestion.times import TimeColumn
from dq.readers import Loaded
from dq.spelling import option

FORMAT = 2
"""Datasets that were ingested in an earlier format gain from being ingested again."""


@dataclass(frozen=True)
class Decisions:
    """What holds for every dataset of a file."""

    layout: Layout
    label: Label | None
    roles: Roles
    size: RawColumn | None
    module: list[RawColumn]
    level: str | None
    time: TimeColumn | None
    effort_sql: str | None

    @property
    def not_metrics(self) -> list[RawColumn]:
        """The columns that could say whose rows they are."""
        return [column for column, role in self.roles.items() if role.name != "metric"]


def create_prepared(con: Connection, label: Label | None, assigned: Roles) -> None:
    """Create the view in the current schema."""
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
    defective = label.sql if label else "null::boolean"
    con.execute(
        f"create or replace view prepared as select row_id, {', '.join(metrics)}, "
        f"{defective} as defective from raw;\n{scripts.text('ingestion/comments.sql')}"
    )


def record(
    con: Connection,
    source: Source,
    loaded: Loaded,
    decided: Decisions,
    options: IngestOptions,
    part: Part | None = None,
) -> None:
    """Record the dataset of the current schema: a whole source, or a part of it."""

    def stated(column: RawColumn | None) -> str | None:
        if column and column.text and not part:
            return column.text.example if column.text.different == 1 else None
        return only_value(con, column) if column else None

    name, label, columns = (part or source).name, decided.label, list(decided.roles)
    metrics = roles.named_metrics(decided.roles)
    edition = editions.recognise(con, part.rows if part else loaded.rows, metrics.values())
    owner = splitting.project_column(decided.not_metrics, decided.module)
    group = part.group if part else None
    is_by_owner = part and owner in part.by
    # Projects that a file merely numbers are still different ones.
    is_numbered = bool(is_by_owner and group and group.isdigit())
    project = (
        catalog.dataset_name(options.get("project") or "")
        or (edition and edition.project)
        or sources.collection_project(source)
        or _project(source, loaded, group if is_by_owner else stated(owner) or group, is_numbered)
    )
    titles = [title for title in (group, source.title, loaded.stem) if title]
    version = stated(splitting.version_column(columns))
    if group and projects.is_release(group) and not is_numbered:
        version = version or group
    time, released = times.of_dataset(con, decided.time, decided.level, options)
    level = (part and part.level) or decided.level
    module = module_facts.at_level(decided.module, level, options)
    dataset = {
        "dataset": name,
        "project": project,
        "source": str(source.path.resolve()) if source.path else source.origin,
        "sha256": source.sha256,
        "label": label and label.name,
        "positive": label and label.positive,
        "size": decided.size and metrics[decided.size],
        "identifiers": roles.identifiers(decided.roles, module, options),
        "options": json.dumps(options),
        "edition": edition and edition.name,
        "edition_note": edition and edition.note,
        "level": level,
        "released": released,
        "release_name": projects.release_name(titles or [name], project, version, bool(part)),
        "is_synthetic": sources.is_sample(source),
        "layout": decided.layout.name,
        "module_columns": [column.name for column in module] or None,
        "time_column": time and time.column.name,
        "time_format": time and time.format,
        "effort_sql": decided.effort_sql,
        "bugs_sql": label and label.count_sql,
        "split_from": part and source.name,
        "is_edited": False,
        "ingested_format": FORMAT,
    }
    column_roles = {
        "column_name": [column.name for column in columns],
        "role": [role.name for role in decided.roles.values()],
        "metric": [metrics.get(column) for column in columns],
        "reason": [role.reason for role in decided.roles.values()],
        "kind": [column.kind if column in metrics else None for column in columns],
    }
    scripts.rows(con, "ingestion/record_dataset.sql", dataset)
    scripts.rows(con, "ingestion/record_roles.sql", name, column_roles)


def _project(source: Source, loaded: Loaded, stated: str | None, is_numbered: bool) -> str:
    if stated and is_numbered:
        return f"{source.name}_{stated}"
    folder = source.path.resolve().parent.name if source.path else ""
    titles = (source.title, loaded.stem, projects.plain_relation(loaded.relation or ""))
    by_title = projects.project([title for title in titles if title], folder)
    return projects.of_value(stated, otherwise=by_title) if stated else by_title
