"""The rows of a dataset as learners need them: labelled, numeric and without gaps."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dq.database import Connection, catalog, scripts
from dq.database.catalog import Dataset
from dq.errors import DqError
from dq.measures import Flags, Floats
from dq.progress import track
from dq.spelling import option

_KEYS = ("row_id", "defective")


@dataclass(frozen=True, eq=False)
class DatasetRows:
    """One view of one dataset, in file order. A metric with no value at all is not among them."""

    dataset: Dataset
    row_ids: NDArray[np.int64]
    columns: dict[str, Floats]
    defective: Flags
    in_view: frozenset[str]
    """The other metrics were dropped by cleansing, and come from `prepared`."""
    gaps: dict[str, int]
    """How many values of each metric were missing or infinite, and hold its median instead."""
    unlabelled: int
    """How many rows were left out for want of a label."""
    project: str
    """The dataset's own, unless a copy has shown that two projects are one."""

    @property
    def name(self) -> str:
        return self.dataset.name

    @property
    def size(self) -> Floats | None:
        return self.columns.get(self.dataset.size or "")

    def matrix(self, metrics: Sequence[str]) -> Floats:
        """A fresh array of rows by metrics."""
        values = np.empty((len(self.defective), len(metrics)))
        for place, metric in enumerate(metrics):
            values[:, place] = self.columns[metric]
        return values

    def digest(self) -> str:
        """Changes with anything that a method could see, whatever made the view."""
        about = repr((self.dataset, self.project, list(self.columns), sorted(self.in_view)))
        digest = hashlib.sha256(about.encode())
        for values in (self.defective, *self.columns.values()):
            digest.update(values.tobytes())
        return digest.hexdigest()


def load(
    con: Connection, datasets: Sequence[Dataset], view: str, metrics: Collection[str] | None = None
) -> list[DatasetRows]:
    """The labelled rows of a view of each dataset, with its size and any of `metrics`."""
    if view.lower() == "raw":
        remedy = option("view", "prepared")
        raise DqError(f"The raw table holds labels and names among its metrics. Use {remedy}.")
    barred = dict(con.sql(scripts.text("experiments/not_metrics.sql")).fetchall())
    loaded = []
    for dataset in track(datasets, "Reading views"):
        wanted = {*metrics, dataset.size or ""} if metrics else None
        rows, in_view = _export(con, dataset.name, view, wanted, barred.get(dataset.name, ()))
        labelled = rows.filter(pl.col("defective").is_not_null())
        loaded.append(of_frame(dataset, labelled, in_view, len(rows) - len(labelled)))
    return loaded


def of_frame(
    dataset: Dataset, rows: pl.DataFrame, in_view: Collection[str], unlabelled: int = 0
) -> DatasetRows:
    """The modules in a frame of `row_id`, metrics and `defective`."""
    columns, gaps = {}, {}
    for metric in rows.drop(_KEYS).cast(pl.Float64):
        values = metric.to_numpy()
        is_known = np.isfinite(values)
        if not is_known.any():
            continue
        if not is_known.all():
            gaps[metric.name] = int((~is_known).sum())
            values = np.where(is_known, values, np.median(values[is_known]))
        columns[metric.name] = values
    defective = rows["defective"].cast(pl.Boolean).fill_null(False).to_numpy()
    row_ids = rows["row_id"].to_numpy()
    return DatasetRows(
        dataset, row_ids, columns, defective, frozenset(in_view), gaps, unlabelled, dataset.project
    )


def names(con: Connection, modules: DatasetRows) -> list[str]:
    """The name of each module. One that has none goes by its number."""
    query = "select coalesce(identifiers[1], 'row_id') from main.datasets where dataset = ?"
    [(column,)] = con.execute(query, [modules.name]).fetchall()
    raw = scripts.quoted(modules.name, "raw")
    named = dict(con.sql(f"select row_id, {scripts.quoted(column)}::varchar from {raw}").fetchall())
    return [named[row_id] or str(row_id) for row_id in modules.row_ids.tolist()]


def _export(
    con: Connection,
    dataset: str,
    view: str,
    wanted: Collection[str] | None,
    barred: Collection[str],
) -> tuple[pl.DataFrame, list[str]]:
    """A view with the metrics that it dropped put back, and the names of those that it kept."""
    prepared = scripts.quoted(dataset, "prepared")
    original = [name for name in con.sql(f"from {prepared}").columns if name not in _KEYS]
    relation = con.sql(f"from {catalog.view(con, dataset, view)}")
    kept = [
        name
        for name in relation.columns
        if name in original or name.lower() not in (*_KEYS, *barred)
        if not wanted or name in wanted
    ]
    rows = relation.select(", ".join(map(scripts.quoted, (*_KEYS, *kept)))).pl()
    if not _is_number(rows.schema["defective"]):
        raise DqError(f"The column defective of {dataset}.{view} must be true or false. Cast it.")
    kept = [name for name in kept if _is_number(rows.schema[name])]
    dropped = [name for name in original if name not in kept and (not wanted or name in wanted)]
    if dropped:
        restored = con.sql(f"from {scripts.quoted(dataset, 'prepared_filled')}")
        columns = restored.select(", ".join(map(scripts.quoted, ("row_id", *dropped))))
        rows = rows.select(*_KEYS, *kept).join(columns.pl(), "row_id", "left")
    order = [name for name in dict.fromkeys((*original, *kept)) if name in (*kept, *dropped)]
    return rows.select(*_KEYS, *order).sort("row_id", maintain_order=True), kept


def _is_number(kind: pl.DataType) -> bool:
    return kind.is_numeric() or kind == pl.Boolean
