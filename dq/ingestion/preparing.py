"""One source becomes a schema with `raw` and `prepared`, and rows in the catalogue."""

from duckdb import ConstantExpression

from dq import readers
from dq.database import Connection, catalog, scripts
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.ingestion import columns, editions, labels, projects, roles
from dq.ingestion.choices import Choices
from dq.ingestion.labels import Label
from dq.ingestion.roles import Roles
from dq.ingestion.sources import Source
from dq.progress import log


def prepare(con: Connection, source: Source, choices: Choices) -> None:
    """Create `raw` and `prepared`, and record the dataset and its roles. No stage is built."""
    con.execute(f"create schema if not exists {quoted(source.name)}")
    loaded = readers.load(
        con,
        source.content,
        quoted(source.name, "raw"),
        header=choices.header,
        text=(*choices.ids, *choices.drop),
        sheet=choices.sheet,
    )
    for note in loaded.notes:
        log.info("%s: %s", source.name, note)
    try:
        with scripts.using(con, source.name):
            label, assigned = _assign_roles(con, source.name, loaded, choices)
            _record(con, source, loaded, choices, label, assigned)
    except DqError as error:
        raise DqError(f"{source.origin}: {error}") from error


def _assign_roles(
    con: Connection, name: str, loaded: readers.Loaded, choices: Choices
) -> tuple[Label | None, Roles]:
    described = columns.describe(con, loaded, choices.names)
    label = labels.choose(con, name, described, choices)
    assigned = roles.by_name(described, label, choices)
    _create_prepared(con, label, assigned)
    if found := roles.by_content(con, assigned, label, loaded.rows):
        assigned |= found
        con.execute("drop view prepared")
        _create_prepared(con, label, assigned)
        log.warning(
            "%s: going by their values, these are not metrics: %s. --keep overrules that.",
            *(name, roles.listed(found)),
        )
    return label, assigned


def _create_prepared(con: Connection, label: Label | None, assigned: Roles) -> None:
    metrics = [
        f"main.flag_number(raw.{quoted(column.name)}) as {quoted(name)}"
        if column.is_flag
        else f"raw.{quoted(column.name)} as {quoted(name)}"
        for column, name in roles.metric_names(assigned).items()
    ]
    if not metrics:
        raise DqError(
            f"No column is a metric: {roles.listed(assigned)}. Use --keep for any that is one."
        )
    defective = "null::boolean"
    if label:
        positive = f", {ConstantExpression(label.positive)}" if label.rule == "is_positive" else ""
        defective = f"main.{label.rule}(raw.{quoted(label.column)}{positive})"
    con.execute(
        f"create view prepared as select row_id, {', '.join(metrics)}, {defective} as defective "
        "from raw"
    )
    con.execute(scripts.text("preparation/comments.sql"))


def _record(
    con: Connection,
    source: Source,
    loaded: readers.Loaded,
    choices: Choices,
    label: Label | None,
    assigned: Roles,
) -> None:
    metrics = roles.metric_names(assigned)
    edition = editions.recognise(con, loaded.rows, metrics.values())
    dataset = {
        "dataset": source.name,
        "project": catalog.dataset_name(choices.project or "")
        or (edition and edition.project)
        or _project(source, loaded, assigned),
        "source": str(source.path.resolve()) if source.path else source.origin,
        "sha256": source.sha256,
        "label": label and label.column,
        "positive": label and label.positive,
        "size": roles.size(assigned, choices),
        "identifiers": roles.identifiers(assigned, choices),
        "options": choices.as_json(),
        "edition": edition and edition.name,
        "edition_note": edition and edition.note,
    }
    column_roles = {
        "column_name": [column.name for column in assigned],
        "role": [role.kind for role in assigned.values()],
        "metric": [metrics.get(column) for column in assigned],
        "reason": [role.reason for role in assigned.values()],
    }
    con.execute(scripts.text("preparation/record_dataset.sql"), [dataset])
    con.execute(scripts.text("preparation/record_roles.sql"), [source.name, column_roles])


def _project(source: Source, loaded: readers.Loaded, assigned: Roles) -> str:
    for column in assigned:
        is_project = column.hint == "project" and not column.canonical.startswith("name")
        if is_project and column.text and column.text.different > 1:
            log.warning(
                "%s: %s names several projects, but a dataset counts as one. Split the file before "
                "a cross-project experiment, or the pool may hold the target's project.",
                *(source.name, column.name),
            )
    if stated := projects.stated_in(list(assigned)):
        return projects.project([stated], folder=stated)
    is_renamed = catalog.dataset_name(loaded.stem or "") != source.name
    titles = [source.name if is_renamed else None, loaded.stem, loaded.relation]
    folder = source.path.resolve().parent.name if source.path else ""
    return projects.project([title for title in titles if title], folder)
