"""Finding datasets, their views and the collections that they belong to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import duckdb

from dq import bundled, phrases
from dq.database import definitions, scripts, views
from dq.database.connection import FILE, Connection
from dq.errors import DqError, unknown
from dq.progress import closing_log, log
from dq.spelling import command, option

Names = str | Iterable[str] | None
"""One dataset, several (a list, a generator, a Polars series), or with `None` all of them."""


@dataclass(frozen=True)
class Dataset:
    name: str
    project: str
    size: str | None
    data_hash: str
    is_labelled: bool
    is_synthetic: bool
    level: str | None = None


def dataset_name(text: str) -> str:
    """The name that a dataset takes from `text`.

    >>> dataset_name("Ant-1.7")
    'ant_1_7'
    """
    return re.sub(r"\W", "_", text.lower())


def collections() -> list[dict[str, str]]:
    """Each downloadable file: its `dataset`, `collections`, `file`, `sha256` and `url`."""
    return bundled.rows("collections.csv")


def members(collection: str) -> list[dict[str, str]]:
    """The rows of `collections` that belong to one collection."""
    found = [row for row in collections() if collection in row["collections"].split()]
    if not found:
        names = {name for row in collections() for name in row["collections"].split()}
        raise unknown("collection", collection, sorted(names))
    return found


def names(con: Connection, chosen: Names = None, collection: str | None = None) -> list[str]:
    """The datasets that are named or in the collection, in name order.

    Every command selects its datasets here. Only `None` for both means all of them.
    """
    stored = dict(con.sql("select dataset, sha256 from main.datasets order by dataset").fetchall())
    if not stored:
        raise DqError(f"The database holds no dataset. Load one with {command('ingest')}.")
    if chosen is None and collection is None:
        return list(stored)
    wanted = set() if collection is None else set(_ingested_members(collection, stored))
    for name in each(chosen):
        if dataset_name(name) not in stored:
            raise unknown("dataset", name, stored)
        wanted.add(dataset_name(name))
    return sorted(wanted)


def select(con: Connection, chosen: Names = None, collection: str | None = None) -> list[Dataset]:
    """As `names`, with what is known of each dataset, and only if its views can be trusted."""
    selected = names(con, chosen, collection)
    if not selected:
        raise DqError("The selection of datasets is empty. Name some, or give None for all.")
    broken = "select dataset from main.datasets where dataset in ? and checksum is null"
    for (name,) in con.execute(broken, [selected]).fetchall():
        raise DqError(
            f"{name} was edited so that its views cannot be rebuilt. Undo the edit, ingest "
            f"its file again with {option('replace', True)}, or run {command('remove', name)}."
        )
    return described(con, selected)


def described(con: Connection, datasets: list[str]) -> list[Dataset]:
    query = (
        "select dataset, project, size, data_hash, label is not null, is_synthetic, level "
        "from main.datasets where dataset in ? order by dataset"
    )
    return [Dataset(*row) for row in con.execute(query, [datasets]).fetchall()]


def to_judge(con: Connection, chosen: Names = None, collection: str | None = None) -> list[Dataset]:
    """As `select`, for one verdict on them all. The sample joins real data only if it is named."""
    datasets = select(con, chosen, collection)
    real = [each for each in datasets if not each.is_synthetic]
    if chosen is None and 0 < len(real) < len(datasets):
        log.info("Left out the synthetic sample, as there is real data. Name it to include it.")
        return real
    return marked(datasets)


def marked(datasets: list[Dataset]) -> list[Dataset]:
    """Datasets whose results will be shown, with a note on any that are synthetic."""
    if synthetic := [each.name for each in datasets if each.is_synthetic]:
        closing_log.warning("%s", phrases.synthetic(synthetic))
    return datasets


def shown(con: Connection, chosen: Names = None, collection: str | None = None) -> list[str]:
    """The names of what `select` gives, `marked`."""
    return [each.name for each in marked(select(con, chosen, collection))]


def view(con: Connection, dataset: str, name: str, *, needs_label: bool = True) -> str:
    """The quoted name of a dataset's view. With `needs_label`, it has `row_id` and `defective`."""
    view_columns(con, dataset, name, needs_label=needs_label)
    return scripts.quoted(dataset, name)


def view_columns(
    con: Connection, dataset: str, name: str, *, needs_label: bool = True
) -> dict[str, str]:
    """The type of each column of a dataset's view, checked as by `view`."""
    try:
        rows = con.sql(f"from {scripts.quoted(dataset, name)}")
    except duckdb.CatalogException as error:
        raise _no_view(con, dataset, name) from error
    columns = dict(zip(rows.columns, map(str, rows.types), strict=True))
    for column in ("row_id", "defective") if needs_label else ():
        if column not in columns:
            raise DqError(
                f"{dataset}.{name} has no column {column}. This needs a view of modules with "
                "their metrics and label, such as prepared or clean."
            )
    return columns


def with_identifiers(con: Connection, dataset: str, source: str) -> str:
    """A subquery for the view `source`, with the columns that name its rows after `row_id`."""
    query = "select identifiers from main.datasets where dataset = ?"
    [(identifiers,)] = con.execute(query, [dataset]).fetchall()
    taken = {column.lower() for column in con.sql(f"from {source}").columns}
    added = [scripts.quoted("raw", name) for name in identifiers if name.lower() not in taken]
    columns = ", ".join(["row_id", *added, "modules.* exclude (row_id)"])
    raw = scripts.quoted(FILE, dataset, "raw")
    return f"(select {columns} from {source} as modules left join {raw} using (row_id))"


def each(chosen: Names) -> list[str]:
    """The names as they were given."""
    if hasattr(chosen, "columns"):
        raise DqError("This takes names of datasets. Load a frame first: dq.ingest(frame, name=…).")
    is_several = isinstance(chosen, Iterable) and not isinstance(chosen, str)
    given: list[Any] = [] if chosen is None else list(chosen) if is_several else [chosen]
    if odd := [name for name in given if not isinstance(name, str)]:
        raise DqError(f"{odd[0]!r} is not the name of a dataset.")
    return given


def _ingested_members(collection: str, hashes: dict[str, str | None]) -> list[str]:
    """Members are known by the hash of their file, whatever name they were given."""
    by_hash = {digest: name for name, digest in hashes.items()}
    found, missing = [], []
    for member in members(collection):
        if hashes.get(member["dataset"]) == member["sha256"]:
            found.append(member["dataset"])
        elif member["sha256"] in by_hash:
            found.append(by_hash[member["sha256"]])
        else:
            missing.append(member["dataset"])
    if missing:
        raise DqError(
            f"The database lacks {len(missing)} of the {len(found) + len(missing)} datasets of "
            f"{collection}, such as {missing[0]}. "
            f"Run {command('ingest', collection=collection)}."
        )
    return found


def _no_view(con: Connection, dataset: str, name: str) -> DqError:
    for recipe in views.recipes():
        if name in definitions.parse(scripts.text(f"recipes/{recipe}"), recipe).views:
            remedy = command("clean", recipe=recipe)
            return DqError(f"{dataset}.{name} is not built yet. Run {remedy}.")
    error = unknown(f"view of {dataset}", name, ["raw", "prepared", "clean", "removed"])
    return DqError(f"{error} {command('sql', f'show tables from {dataset}')} lists the others.")
