"""The rows of a dataset as learners need them: labelled, numeric and without gaps."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dq.database import Connection, catalog, scripts
from dq.database.catalog import Dataset
from dq.errors import DqError
from dq.experiments.design import Design
from dq.measures import Flags, Floats
from dq.progress import track
from dq.spelling import option

DEFAULT_VIEW = "stage4_no_impossible_rows"
"""The view after the stages that read no label. Its rows are tested unless another is named."""

_KEYS = ("row_id", "defective")
_LONG_AGO, _UNDATED = -1e18, 1e18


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
    effort: Floats
    bugs: Floats
    """Like `effort`, NaN where it is unknown."""
    time: Floats
    """In seconds. A dataset without times has its release's date, or else lies in any past."""
    labelled_at: Floats
    """When its label could be known: at its time, or if it was mined, once the fixes are in."""
    blocks: NDArray[np.int64]
    """Each row's block of time, from 1. It is 0 for a row with no time."""
    train_labels: Flags
    """The label to learn from, which is `defective` unless the design names another."""
    has_label: Flags
    """Whether it has that label, and is in the view to train on."""
    trainable_until: Floats
    """When a row stops being fit to learn from: -inf if it never is, inf if it stays so."""
    unlabelled: int = 0
    """How many rows were left out for want of a label."""
    is_chosen_by_labels: bool = False
    """Whether the view lacks rows that stage 5 removes, and so may pick test rows by label."""
    related: frozenset[str] = frozenset()
    """The datasets that hold the same code."""
    earlier: tuple[str, ...] = ()
    """Those of them that are known to be earlier, the oldest first."""

    @property
    def name(self) -> str:
        return self.dataset.name

    @property
    def size(self) -> Floats | None:
        return self.columns.get(self.dataset.size or "")

    @property
    def has_time(self) -> bool:
        return bool((self.blocks > 1).any())

    @property
    def has_late_labels(self) -> bool:
        return bool((self.labelled_at > self.time).any())

    def is_labelled_before(self, other: "DatasetRows") -> bool:
        """False if its labels are known to rest on fixes that came after the other's date."""
        is_comparable = self.has_late_labels and other.time.max() > _LONG_AGO
        return not is_comparable or self.labelled_at.min() < other.time.max()

    @property
    def cost(self) -> Floats:
        """What each module takes to read, for a method: its effort without gaps, or its size."""
        if (is_known := np.isfinite(self.effort)).any():
            return _filled(self.effort, is_known)
        return self.effort if self.size is None else self.size

    def matrix(self, metrics: Sequence[str]) -> Floats:
        """A fresh array of rows by metrics."""
        values = np.empty((len(self.defective), len(metrics)))
        for place, metric in enumerate(metrics):
            values[:, place] = self.columns[metric]
        return values

    def digest(self) -> str:
        """Changes with anything that a method could see, whatever made the view."""
        names = (list(self.columns), sorted(self.in_view), sorted(self.related), self.earlier)
        digest = hashlib.sha256(repr((self.dataset, names)).encode())
        for values in (*vars(self).values(), *self.columns.values()):
            if isinstance(values, np.ndarray):
                digest.update(values.tobytes())
        return digest.hexdigest()


def load(con: Connection, datasets: Sequence[Dataset], design: Design) -> Iterator[DatasetRows]:
    """The labelled rows of each dataset, as the design would test and train on them."""
    if "raw" in (str(design.view).lower(), str(design.train_view).lower()):
        remedy = option("view", "prepared")
        raise DqError(f"The raw table holds labels and names among its metrics. Use {remedy}.")
    for dataset in track(datasets, "Reading views"):
        view, in_view = _view(con, dataset.name, design.view or DEFAULT_VIEW, design)
        frame = view.filter(pl.col("defective").is_not_null())
        found = of_frame(con, dataset, frame, in_view, design)
        train_labels = _training_labels(con, dataset.name, frame, design)
        until = np.where(train_labels.is_null(), -np.inf, np.inf)
        if not design.view:
            until = _stage_5(con, frame.select(train_labels, *in_view), found.labelled_at, until)
        yield replace(
            found,
            train_labels=train_labels.fill_null(False).to_numpy(),
            has_label=train_labels.is_not_null().to_numpy(),
            trainable_until=until,
            unlabelled=len(view) - len(frame),
            is_chosen_by_labels=design.view not in (None, "prepared")
            and _lacks_inconsistent_rows(con, dataset.name, view),
        )


def of_frame(
    con: Connection, dataset: Dataset, rows: pl.DataFrame, in_view: Collection[str], design: Design
) -> DatasetRows:
    """The modules in a frame of the dataset's `row_id`, metrics and `defective`."""
    con.register("dq rows", rows.select("row_id").with_row_index("place"))
    modules = scripts.quoted(dataset.name, "modules")
    query = scripts.text("experiments/row_facts.sql")
    facts = scripts.frame(con, query, modules, dataset.name, design.folds)
    blocks = facts["block"].to_numpy()
    has_time = bool((blocks > 1).any())
    # A median over all rows would tell the earlier ones something of the later.
    past = blocks == 1 if has_time and design.goes_forward else np.ones(len(rows), bool)
    columns, gaps = {}, {}
    for metric in rows.drop(_KEYS).cast(pl.Float64):
        values = metric.to_numpy()
        is_known = np.isfinite(values)
        if is_known.any() and metric.name in (*(design.metrics or rows.columns), dataset.size):
            gaps[metric.name] = int((~is_known).sum())
            columns[metric.name] = _filled(values, is_known & past)
    defective = rows["defective"].fill_null(False).to_numpy()
    times = facts.select("time", "labelled_at").fill_null(_UNDATED if has_time else _LONG_AGO)
    return DatasetRows(
        dataset,
        rows["row_id"].to_numpy(),
        columns,
        defective,
        frozenset(in_view),
        gaps,
        effort=facts["effort"].to_numpy(),
        bugs=facts["bugs"].to_numpy(),
        time=times["time"].to_numpy(),
        labelled_at=times["labelled_at"].to_numpy(),
        blocks=blocks,
        train_labels=defective,
        has_label=np.ones(len(rows), bool),
        trainable_until=np.full(len(rows), np.inf),
    )


def _filled(values: Floats, typical: Flags) -> Floats:
    """`values` with the median of the `typical` ones in each gap."""
    if (is_known := np.isfinite(values)).all():
        return values
    return np.where(is_known, values, np.median(values[typical]) if typical.any() else 0)


def _view(
    con: Connection, dataset: str, view: str, design: Design
) -> tuple[pl.DataFrame, list[str]]:
    """A view, and the names of its metrics. Of those that it dropped, it gets back any that were
    asked for by name, or that only were constant or repeated, so that pools can share them."""
    roles = scripts.frame(con, scripts.text("experiments/roles.sql"), dataset, design.train_label)
    original, barred = roles.row(0)
    rows = scripts.frame(con, f"from {catalog.view(con, dataset, view)}")
    if not _is_number(rows.schema["defective"]):
        raise DqError(f"The column defective of {dataset}.{view} must be true or false. Cast it.")
    kept = [
        name
        for name, kind in rows.drop(_KEYS).schema.items()
        if _is_number(kind) and (name in original or name.lower() not in barred)
    ]
    rows = rows.select("row_id", pl.col("defective").cast(pl.Boolean), *kept)
    if dropped := [name for name in original if name not in kept]:
        restored = con.sql(f"from {scripts.quoted(dataset, 'prepared_filled')}")
        present = [name for name in dropped if name in restored.columns]
        columns = restored.select(", ".join(map(scripts.quoted, ("row_id", *present))))
        rows = rows.join(columns.pl(), "row_id", "left")
        if design.view:
            unasked = [name for name in present if name not in (design.metrics or ())]
            rows = rows.drop(_informative(rows, unasked, kept))
    order = [name for name in dict.fromkeys((*original, *kept)) if name in rows.schema]
    return rows.select(*_KEYS, *order).sort("row_id", maintain_order=True), kept


def _informative(rows: pl.DataFrame, metrics: list[str], kept: list[str]) -> list[str]:
    """Those of the metrics that are neither constant nor equal to a kept one."""
    values = rows.select(*metrics, *kept).cast(pl.Float64)
    return [
        metric
        for metric in metrics
        if values[metric].n_unique() > 1 and not any(values[metric].equals(values[k]) for k in kept)
    ]


def _training_labels(
    con: Connection, dataset: str, rows: pl.DataFrame, design: Design
) -> pl.Series:
    """Each row's label to learn from: NULL if it has none, or is not in the view to train on."""
    labels = rows.select(_KEYS)
    if design.train_label:
        raw = con.sql(f"from {scripts.quoted(dataset, 'raw')}")
        column = next((c for c in raw.columns if c.lower() == design.train_label.lower()), None)
        if not column:
            raise DqError(
                f"{dataset} has no column {design.train_label} for {option('train_label')}. "
                "Name only datasets that have it."
            )
        other = raw.select(f"row_id, main.is_defective({scripts.quoted(column)}) as defective")
        labels = labels.drop("defective").join(other.pl(), "row_id", "left", maintain_order="left")
    if design.train_view:
        view = catalog.view(con, dataset, design.train_view)
        allowed = scripts.frame(con, f"select row_id from {view}")["row_id"].implode()
        labels = labels.with_columns(pl.when(pl.col("row_id").is_in(allowed)).then("defective"))
    return labels["defective"]


def _stage_5(con: Connection, rows: pl.DataFrame, time: Floats, until: Floats) -> Floats:
    """`until`, brought forward for each row to the time at which stage 5 would remove it."""
    oldest_first = np.argsort(time, kind="stable")
    oldest_first = oldest_first[until[oldest_first] > 0]
    con.register("dq rows", rows[oldest_first].with_row_index("row_id"))
    removals = scripts.frame(con, scripts.text("experiments/stage_5_in_time.sql"))
    repeats, conflicts = (removals.filter(is_repeat=flag) for flag in (True, False))
    until = until.copy()
    until[oldest_first[repeats["row_id"]]] = -np.inf
    until[oldest_first[conflicts["row_id"]]] = time[oldest_first[conflicts["removed_by"]]]
    return until


def _lacks_inconsistent_rows(con: Connection, dataset: str, view: pl.DataFrame) -> bool:
    query = f"select row_id from {scripts.quoted(dataset, 'removed')} where reason = 'inconsistent'"
    return not scripts.frame(con, query)["row_id"].is_in(view["row_id"].implode()).all()


def _is_number(kind: pl.DataType) -> bool:
    return kind.is_numeric() or kind == pl.Boolean
