"""Every source of a call is loaded, or none is, and every refusal is given at once."""

from collections.abc import Callable, Sequence
from functools import partial
from threading import Event

from dq import database
from dq.column_options import IngestOptions
from dq.database import Connection, catalog, parallel, staging, views
from dq.errors import DqError
from dq.ingestion import name_conflicts, splitting
from dq.ingestion.name_conflicts import Intake
from dq.ingestion.preparing import prepare
from dq.ingestion.sources import Source
from dq.notes import ingestion as notes
from dq.progress import silenced
from dq.readers.faults import NoRows
from dq.spelling import command

Build = Callable[[Connection, Sequence[str]], object]
"""What is to be made of datasets once they have their `prepared` views."""

_SMALL_BYTES = 50_000_000
"""Files up to this size are read side by side. A larger one keeps all cores busy alone."""


def load_all(
    con: Connection, found: list[Source], options: IngestOptions, replace: bool, build: Build
) -> dict[str, str]:
    """Load each source that is not there yet, and say of each dataset what became of it."""
    intakes, refusals = name_conflicts.plan(con, found, options, replace)
    to_load = [intake for intake in intakes if intake.status != "unchanged"]
    replaced = [name for intake in to_load for name in intake.datasets]
    # Only this connection sees a user's own objects, whose names dq's must avoid.
    has_own_objects = replaced and views.drop(con, replaced)
    lost = Event()
    if refusals:
        lost.set()

    files = [intake.source.path for intake in to_load]
    are_small = all(file and file.stat().st_size <= _SMALL_BYTES for file in files)
    statuses: dict[str, str] = {}
    jobs = len(files) if are_small and not has_own_objects else 1
    with staging.side_by_side(con, jobs) as connections:
        held: dict[Connection, list[str]] = {connection: [] for connection in connections}
        attempt = partial(_attempt, held, lost)
        outcomes = iter(parallel.each(connections, attempt, to_load, "Ingesting"))
        for intake in intakes:
            made = intake.datasets if intake.status == "unchanged" else next(outcomes)
            if not isinstance(made, DqError):
                refusals += (_name_taken(intake, name) for name in made if name in statuses)
                statuses |= {n: intake.status if n in intake.datasets else "new" for n in made}
            elif not (_is_empty(made, intake) and (statuses or intake is not intakes[-1])):
                refusals.append(made if intake.options == options else _with_kept(made, intake))
            elif not lost.is_set():
                notes.skipped(made)
        if refusals:
            raise refusals[0] if len(found) == 1 else _all_refused(refusals, len(found))
        parallel.each(connections, build, [*held.values()], "Cleansing")
    return statuses


def _attempt(
    held: dict[Connection, list[str]], lost: Event, con: Connection, intake: Intake
) -> list[str] | DqError:
    """The datasets of a source, which its connection then has `held`, or why it is refused.

    After a refusal, the whole call is `lost`.
    """
    try:
        if not lost.is_set():
            return _load(con, intake, held[con])
        # The transaction may be aborted. The rest are read for their faults.
        with database.scratch() as trial, silenced():
            return prepare(trial, intake.source, intake.options)
    except DqError as error:
        if not _is_empty(error, intake):
            lost.set()
        elif not lost.is_set():
            views.drop(con, [intake.source.name])
        return error


def _load(con: Connection, intake: Intake, held: list[str]) -> list[str]:
    if catalog.described(con, [intake.source.name]):
        raise _name_taken(intake, intake.source.name)
    made = prepare(con, intake.source, intake.options, replaced=intake.datasets)
    held += made
    notes.parts_gone([name for name in intake.datasets if name not in made])
    return made


def _is_empty(error: DqError, intake: Intake) -> bool:
    """Published folders have files with no rows: none of KC4's passes Shepperd's checks."""
    return isinstance(error.__cause__, NoRows) and intake.status == "new"


def _name_taken(intake: Intake, name: str) -> DqError:
    """By a part of another file of the call."""
    return DqError(f"{intake.source.origin}: {splitting.name_taken(name)}")


def _with_kept(error: DqError, intake: Intake) -> DqError:
    return DqError(
        f"{error} It keeps the options that it was ingested with. To start afresh, first run "
        f"{command('remove', *intake.datasets)}."
    )


def _all_refused(refusals: list[DqError], files: int) -> DqError:
    heading = (
        f"Nothing was loaded: dq refused {len(refusals)} of {files} files. Mend each, or ingest "
        "it on its own with its option, and then run this again."
    )
    return DqError("\n\n".join([heading, *map(str, refusals)]))
