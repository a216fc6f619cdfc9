"""Reading the views of datasets as `DatasetRows`.

Binding a query takes longer than running it on a small dataset. So each view is bound once, on
every core, and what can be asked of many datasets together is.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import duckdb
import numpy as np
import polars as pl

from dq.database import Connection, catalog, modules_view, parallel, scripts
from dq.database.catalog import Dataset
from dq.errors import DqError
from dq.experiments.design import Design
from dq.experiments.rows import LONG_AGO, UNDATED, DatasetRows, filled
from dq.measures import Floats
from dq.spelling import option

DEFAULT_VIEW = "stage4_no_impossible_rows"
"""The view after the stages that read no label. Its rows are tested unless another is named."""

_KEYS = ("row_id", "defective")


@dataclass(frozen=True)
class _Facts:
    """A dataset, with its view of modules and its row of `sql/experiments/dataset_facts.sql`."""

    dataset: Dataset
    modules: str
    metrics: list[str]
    barred: list[str]
    wait: str
    time: float | None
    labelled_at: float | None


class _Uncleansed(NamedTuple):
    rows: DatasetRows
    compared: pl.DataFrame
    """What stage 5 judges: the label to learn from, and the view's metrics with their gaps."""


def load(con: Connection, datasets: Sequence[Dataset], design: Design) -> list[DatasetRows]:
    """The labelled rows of each dataset, as the design would test and train on them."""
    if "raw" in (str(design.view).lower(), str(design.train_view).lower()):
        remedy = option("view", "prepared")
        raise DqError(f"The raw table holds labels and names among its metrics. Use {remedy}.")
    facts = _facts(con, datasets, design)
    with parallel.connections(con, len(facts)) as connections:
        found = parallel.each(connections, partial(_read, design=design), facts, "Reading views")
    if design.view:
        return [each.rows for each in found]
    by_width = defaultdict(list)
    for each in found:
        by_width[each.compared.width].append(each)
    cleansed = {rows.name: rows for alike in by_width.values() for rows in _stage_5(con, alike)}
    return [cleansed[each.name] for each in datasets]


def of_frame(con: Connection, dataset: Dataset, rows: pl.DataFrame, design: Design) -> DatasetRows:
    """The modules in a frame of the dataset's `row_id`, metrics and `defective`."""
    [facts] = _facts(con, [dataset], design)
    return _arrays(con, facts, rows, rows.columns, design)


def _facts(con: Connection, datasets: Sequence[Dataset], design: Design) -> list[_Facts]:
    given = [each.name for each in datasets], design.train_label
    found = {name: row for name, *row in scripts.rows(con, "experiments/dataset_facts.sql", *given)}
    modules = modules_view.name_of(con)
    return [_Facts(each, modules(each.name), *found[each.name]) for each in datasets]


def _read(con: Connection, facts: _Facts, design: Design) -> _Uncleansed:
    name = facts.dataset.name
    view, in_view = _view(con, facts, design)
    frame = view.drop_nulls("defective") if view["defective"].has_nulls() else view
    labels = _training_labels(con, name, frame, design)
    has_label = labels.is_not_null().to_numpy()
    rows = replace(
        _arrays(con, facts, frame, in_view, design),
        train_labels=labels.fill_null(False).to_numpy(),
        has_label=has_label,
        trainable_until=np.where(has_label, np.inf, -np.inf),
        unlabelled=len(view) - len(frame),
        is_chosen_by_labels=design.view not in (None, "prepared")
        and _lacks_inconsistent_rows(con, name, view),
    )
    by_place = {f"metric_{place}": frame[metric] for place, metric in enumerate(in_view)}
    return _Uncleansed(rows, pl.DataFrame({"defective": labels, **by_place}))


def _arrays(
    con: Connection, facts: _Facts, rows: pl.DataFrame, in_view: Collection[str], design: Design
) -> DatasetRows:
    modules = _modules(con, facts, rows)
    blocks, times = np.zeros(len(rows), np.int64), {}
    if is_timed := modules["time"].count():
        con.register("dq rows", modules.select("time").with_row_index("row_id"))
        query = scripts.text("experiments/blocks.sql")
        blocks = scripts.frame(con, query, design.folds)["block"].to_numpy()
    has_time = bool((blocks > 1).any())
    for name, of_release in (("time", facts.time), ("labelled_at", facts.labelled_at)):
        moments = modules[name].to_numpy() if is_timed else np.full(len(rows), of_release, float)
        times[name] = np.where(np.isnan(moments), UNDATED if has_time else LONG_AGO, moments)
    # A median over all rows would tell the earlier ones something of the later.
    past = blocks == 1 if has_time and design.goes_forward else np.ones(len(rows), bool)
    columns, gaps = {}, {}
    wanted = {*(design.metrics or rows.columns), facts.dataset.size}.difference(_KEYS)
    for metric in (column for column in rows if column.name in wanted):
        values = np.asarray(metric.to_numpy(), float)
        is_known = np.isfinite(values)
        if known := np.count_nonzero(is_known):
            gaps[metric.name] = len(values) - int(known)
            columns[metric.name] = filled(values, is_known & past)
    defective = rows["defective"].fill_null(False).to_numpy()
    return DatasetRows(
        facts.dataset,
        rows["row_id"].to_numpy(),
        columns,
        defective,
        frozenset(in_view),
        gaps,
        effort=modules["effort"].to_numpy(),
        bugs=modules["bugs"].to_numpy(),
        time=times["time"],
        labelled_at=times["labelled_at"],
        blocks=blocks,
        train_labels=defective,
        has_label=np.ones(len(rows), bool),
        trainable_until=np.full(len(rows), np.inf),
    )


def _modules(con: Connection, facts: _Facts, rows: pl.DataFrame) -> pl.DataFrame:
    view = scripts.quoted(facts.dataset.name, facts.modules)
    query = scripts.parsed(scripts.text("experiments/row_facts.sql"))
    return _beside(rows["row_id"].to_frame(), _numbers(con, query, view, facts.wait))


def _view(con: Connection, facts: _Facts, design: Design) -> tuple[pl.DataFrame, list[str]]:
    """A view, and the names of its metrics. Of those that it dropped, it gets back any that were
    asked for by name, or that only were constant or repeated, so that pools can share them."""
    dataset, view = facts.dataset.name, design.view or DEFAULT_VIEW
    try:
        rows = _numbers(con, f"from {scripts.quoted(dataset, view)}")
    except duckdb.CatalogException:
        rows = pl.DataFrame()
    for key in (key for key in _KEYS if key not in rows):
        catalog.view(con, dataset, view)  # It says what is missing, if anything is.
        kind = {"row_id": "a number", "defective": "true or false"}[key]
        raise DqError(f"The column {key} of {dataset}.{view} must be {kind}. Cast it.")
    if not rows["row_id"].is_sorted():
        rows = rows.sort("row_id", maintain_order=True)
    kept = [
        name
        for name in rows.columns
        if name not in _KEYS and (name in facts.metrics or name.lower() not in facts.barred)
    ]
    if dropped := [name for name in facts.metrics if name not in kept]:
        source = scripts.quoted(dataset, "prepared_filled")
        query = scripts.parsed(scripts.text("experiments/some_columns.sql"))
        restored = _numbers(con, query, source, ["row_id", *dropped])
        rows = _beside(rows, restored)
        if design.view:
            unasked = [m for m in dropped if m in restored and m not in (design.metrics or ())]
            rows = rows.drop(_informative(rows, unasked, kept))
    columns = rows.to_dict()
    columns["defective"] = columns["defective"].cast(pl.Boolean)
    order = dict.fromkeys((*_KEYS, *facts.metrics, *kept))
    return pl.DataFrame([columns[name] for name in order if name in columns]), kept


def _numbers(con: Connection, query: str | duckdb.Statement, *params: object) -> pl.DataFrame:
    """The columns of a result that are numbers or flags. `scripts.frame` would bind it twice."""
    return pl.DataFrame(
        [
            pl.Series(name, values.data).scatter(np.flatnonzero(values.mask), None)
            if isinstance(values, np.ma.MaskedArray)
            else pl.Series(name, values)
            for name, values in con.execute(query, params).fetchnumpy().items()
            if values.dtype.kind in "biuf"
        ]
    )


def _beside(rows: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """`rows`, with the columns of the `others` that have their `row_id`."""
    if rows["row_id"].equals(others["row_id"]):
        return rows.hstack([column for column in others if column.name != "row_id"])
    others = others.cast({"row_id": rows.schema["row_id"]})
    return rows.join(others, "row_id", "left", maintain_order="left")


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
    labels = pl.DataFrame([rows[key] for key in _KEYS])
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


def _stage_5(con: Connection, alike: Sequence[_Uncleansed]) -> list[DatasetRows]:
    """Datasets with as many metrics, each row trainable only until stage 5 would remove it."""
    counts = [len(each.compared) for each in alike]
    time = np.hstack([each.rows.labelled_at for each in alike])
    until = np.hstack([each.rows.trainable_until for each in alike])
    oldest_first = np.argsort(time, kind="stable")
    oldest_first = oldest_first[until[oldest_first] > 0]
    # As one more metric, the dataset's number keeps its rows from equalling another's.
    compared = pl.concat((each.compared for each in alike), how="vertical_relaxed").with_columns(
        dataset=np.repeat(np.arange(len(alike)), counts)
    )
    con.register("dq rows", compared[oldest_first].with_row_index("row_id"))
    removals = scripts.frame(con, scripts.text("experiments/stage_5_in_time.sql"))
    repeats, conflicts = (removals.filter(is_repeat=flag) for flag in (True, False))
    until[oldest_first[repeats["row_id"]]] = -np.inf
    until[oldest_first[conflicts["row_id"]]] = time[oldest_first[conflicts["removed_by"]]]
    of_each: list[Floats] = np.split(until, np.cumsum(counts)[:-1])
    return [replace(a.rows, trainable_until=own) for a, own in zip(alike, of_each, strict=True)]


def _lacks_inconsistent_rows(con: Connection, dataset: str, view: pl.DataFrame) -> bool:
    query = f"select row_id from {scripts.quoted(dataset, 'removed')} where reason = 'inconsistent'"
    return not scripts.frame(con, query)["row_id"].is_in(view["row_id"].implode()).all()
