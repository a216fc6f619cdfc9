"""The tables that the checks read, which `sql/audit/measures/start.sql` begins.

Datasets that have the same metrics are read as one batch: binding a query costs more than running
it on a small dataset.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from math import isfinite

import duckdb
import polars as pl
from duckdb import ConstantExpression
from threadpoolctl import threadpool_limits

from dq.auditing import matrices
from dq.auditing.matrices import SampleMeasures
from dq.database import Connection, definitions, memory, scripts, views
from dq.database.connection import MEMORY, second_connection
from dq.database.scripts import quoted
from dq.leakage import unchanged
from dq.progress import track
from dq.validation import suites

SUITES = {
    "shepperd": {"halstead_content", "essential_complexity"},
    # Other tools than NASA's work out Halstead's derived metrics in other ways.
    "nasa_integrity": {"halstead_length", "num_operators", "cyclomatic_complexity"},
    "ck_integrity": {"wmc", "dit", "noc", "cbo", "rfc", "lcom"},
    "understand_integrity": {"countline", "countlinecode", "countstmt", "sumcyclomatic"},
    "change_integrity": {"la", "ld", "nf", "ns"},
    "any_metric": set(),
}
"""A suite fits a dataset that has two of its signs, or any dataset if it has none."""

_SCHEMA, _RULE_VIEWS = quoted(MEMORY, "dq audit"), quoted(MEMORY, "dq audit rules")
_MOST_CELLS_HELD = 20_000_000
_SAMPLED_ROWS, _SAMPLED_CELLS = 10_000, 2_000_000
_COMPARISONS_SCHEMA = pl.Schema(
    dict.fromkeys(("dataset", "related", "comparison"), pl.String) | {"metrics": pl.List(pl.String)}
)


@dataclass
class _Batch:
    name: str
    metrics: list[str]
    datasets: dict[str, int] = field(default_factory=dict)
    """Each with the number that is added to its row ids."""
    cells: int = 0


@contextmanager
def measured(con: Connection, datasets: list[str]) -> Iterator[None]:
    """Within the block, unqualified names are the measures of these and related datasets."""
    [(database,)] = con.sql("select current_database()").fetchall()
    con.execute(f"create schema {_SCHEMA}; create schema {_RULE_VIEWS}")
    try:
        _enter(con, database)
        con.execute(_script("start"))
        batches = _batches(con, datasets)
        with memory.spilling_early(con, max(len(batch.metrics) for batch in batches)):
            _measure(con, database, datasets, batches)
            yield
    finally:
        with suppress(duckdb.Error):  # An aborted transaction refuses it.
            con.execute(f"use {quoted(database)}")
            con.execute(f"drop schema {_RULE_VIEWS} cascade; drop schema {_SCHEMA} cascade")


def _enter(con: Connection, database: str, *first: str) -> None:
    """From here on, a dataset's views need the name of their database too."""
    con.execute("set search_path = ?", [",".join([*first, _SCHEMA, quoted(database, "main")])])


@contextmanager
def _second_thread(con: Connection) -> Iterator[tuple[Executor, Connection]]:
    """Neither DuckDB nor BLAS can share out work on small tables, so two steps run at a time."""
    with threadpool_limits(1, "blas"), second_connection(con) as other:
        thread = ThreadPoolExecutor(1)
        try:
            yield thread, other
        finally:
            thread.shutdown(cancel_futures=True)


def _measure(con: Connection, database: str, datasets: list[str], batches: list[_Batch]) -> None:
    loaded = {name: suites.load(name) for name in SUITES}
    breaking: list[Future[None]] = []
    sampling: list[Future[dict[str, SampleMeasures]]] = []

    def read(some: list[_Batch]) -> None:
        for batch in track(some, "Auditing") if some else ():
            _read(con, database, batch)
            if batch.metrics:
                breaking.append(thread.submit(_break_rules, other, database, batch, loaded))
                sampling.append(thread.submit(matrices.measure_each, _sample(con, batch)))

    with _second_thread(con) as (thread, other):
        _enter(other, database)
        pairing = thread.submit(other.execute, _script("pairs"))
        read(batches)
        pairing.result()
        kin = scripts.frame(con, "select related from pairs where dataset in ?", datasets)
        others = _batches(con, [*{*kin["related"]} - {*datasets}], len(datasets))
        read(others)
        _compare_labels(con, database, datasets)
        _compare_modules(con, database, datasets, batches + others)
        samples = {name: each for done in sampling for name, each in done.result().items()}
        for done in breaking:
            done.result()
    _hold(con, "rules", _rules(loaded))
    _record_samples(con, samples)
    _count_extremes(con, database, samples)
    con.execute(_script("audited"))
    con.execute(_script("broken"))


def _batches(con: Connection, datasets: list[str], numbered: int = 0) -> list[_Batch]:
    """`numbered` is how many datasets are in other batches."""
    batches: list[_Batch] = []
    unfilled: dict[tuple[str, ...], _Batch] = {}
    shapes = con.execute(_script("shapes"), [datasets]).fetchall() if datasets else []
    for number, (name, metrics, rows) in enumerate(shapes, start=numbered):
        batch, cells = unfilled.get(tuple(metrics)), rows * len(metrics)
        # That suite asks what was never measured in a whole dataset.
        is_alone = "nasa_integrity" in _fitting(metrics)
        if is_alone or not batch or batch.cells + cells > _MOST_CELLS_HELD:
            batch = unfilled[tuple(metrics)] = _Batch(f"batch_{number}", metrics)
            batches.append(batch)
        batch.datasets[name] = number << 32
        batch.cells += cells
    # The largest first, so that the second thread is not left with them at the end.
    return sorted(batches, key=lambda batch: -batch.cells)


def _read(con: Connection, database: str, batch: _Batch) -> None:
    """A batch too large to hold is read from the file each time."""

    def union(columns: str, view: str) -> str:
        return " union all ".join(
            f"select {ConstantExpression(name)} as {quoted('its dataset')}, "
            f"row_id + {offset} as row_id, {columns} from {quoted(database, name, view)}"
            for name, offset in batch.datasets.items()
        )

    columns = ", ".join(map(quoted, (*batch.metrics, "defective")))
    con.execute(
        f"create {'table' if batch.cells <= _MOST_CELLS_HELD else 'view'} {batch.name} as "
        f"{union(columns, 'prepared')};"
        f"create or replace view batch as from {batch.name};"
        f"create or replace table names as {union('module, time', 'modules')}"
    )
    con.execute(_script("modules"))
    if batch.metrics:
        con.execute(_script("metrics"), [batch.metrics])
    gaps = "select 1 from metrics where gaps > 0 and dataset in ?"
    if con.execute(gaps, [[*batch.datasets]]).fetchall():
        con.execute("insert into gappy_rows from main.rows_with_gaps('batch')")


def _break_rules(
    con: Connection, database: str, batch: _Batch, loaded: dict[str, suites.Suite]
) -> None:
    """Rule views read `prepared`, so they are made anew over the batch."""
    _enter(con, database, _RULE_VIEWS)
    rows = f'select * exclude ("its dataset") from {_SCHEMA}.{batch.name}'
    con.execute(f"create or replace view prepared as {rows}")
    for name in _fitting(batch.metrics):
        if loaded[name].is_of_macro:
            con.execute(f"create or replace view {name} as from main.{name}('prepared')")
        else:
            needed = scripts.joined(f"{views.RULES}/{view}.sql" for view in ("gray_rules", name))
            for statement, _ in definitions.parse(needed, name).statements:
                con.execute(statement.replace("create view", "create or replace view", 1))
        con.execute(_script("breaches"), [name, [*batch.datasets], [*batch.datasets.values()]])


def _fitting(metrics: list[str]) -> list[str]:
    """Shepperd's checks include Gray's rules."""
    names = [name for name, signs in SUITES.items() if not signs or len(signs & {*metrics}) > 1]
    return [name for name in names if name != "nasa_integrity" or "shepperd" not in names]


def _rules(loaded: dict[str, suites.Suite]) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "suite": name,
            "rule": rule.name,
            "description": re.sub(r"^Check \d+: ", "", rule.description),
            "is_critical": rule.severity == "critical",
            "is_macro": suite.is_of_macro,
        }
        for name, suite in loaded.items()
        for rule in suite.rules
    )


def _sample(con: Connection, batch: _Batch) -> pl.DataFrame:
    rows = min(_SAMPLED_ROWS, _SAMPLED_CELLS // len(batch.metrics))
    return scripts.frame(con, _script("sample"), batch.metrics, rows)


def _record_samples(con: Connection, samples: dict[str, SampleMeasures]) -> None:
    releases = con.sql("select dataset, related from pairs where is_previous").fetchall()
    drifts = [
        (dataset, related, *drift)
        for dataset, related in releases
        if dataset in samples and related in samples
        for drift in matrices.drifts(samples[dataset].rising, samples[related].rising)
    ]
    metrics = [row for each in samples.values() for row in each.metrics]
    neighbours = [row for each in samples.values() for row in each.neighbours]
    _hold(con, "drifts", pl.DataFrame(drifts, matrices.DRIFTS_SCHEMA, orient="row"))
    _hold(con, "sampled_metrics", pl.DataFrame(metrics, matrices.METRICS_SCHEMA, orient="row"))
    _hold(con, "neighbours", pl.DataFrame(neighbours, matrices.NEIGHBOURS_SCHEMA, orient="row"))


def _count_extremes(con: Connection, database: str, samples: dict[str, SampleMeasures]) -> None:
    """The sample sets each fence, and all rows are held to it."""
    crossed: dict[str, dict[str, float]] = defaultdict(dict)
    query = "select dataset, metric, largest from metrics order by dataset, metric"
    for dataset, metric, largest in con.sql(query).fetchall():
        fence = samples[dataset].fences.get(metric) if dataset in samples else None
        if fence and isfinite(fence) and largest > fence:
            crossed[dataset][metric] = fence
    counts = []
    for dataset, fences in crossed.items():
        beyond = " or ".join(f"abs({quoted(m)}::double) > {f!r}" for m, f in fences.items())
        query = f"select * from {quoted(dataset)}.prepared where {beyond}"
        facts = ", ".join(str(ConstantExpression(each)) for each in (dataset, [*fences], query))
        source = quoted(database, dataset, "prepared")
        counts.append(f"select {facts}, count(*) from {source} where {beyond}")
    if counts:
        con.execute(f"insert into extreme_rows {' union all '.join(counts)}")


def _compare_labels(con: Connection, database: str, datasets: list[str]) -> None:
    query = "select dataset, column_name from main.column_roles where role = 'second label'"
    for dataset, column in con.execute(f"{query} and dataset in ?", [datasets]).fetchall():
        con.execute(_script("second_labels"), [dataset, column, quoted(database, dataset, "raw")])


def _compare_modules(
    con: Connection, database: str, datasets: list[str], batches: list[_Batch]
) -> None:
    query = "select dataset, related from pairs where have_names and dataset in ?"
    pairs = con.execute(query, [datasets]).fetchall()
    con.execute(f"use {quoted(database)}")
    rows = [
        (each.dataset, each.related, comparison, metrics)
        for each in unchanged.comparisons(con, pairs)
        for comparison, metrics in (("own", each.own), ("not_of_history", each.not_of_history))
        if metrics
    ]
    _enter(con, database)
    _hold(con, "comparisons", pl.DataFrame(rows, _COMPARISONS_SCHEMA, orient="row"))
    compared: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for dataset, related, _, metrics in rows:
        compared[metrics] |= {dataset, related}
    for metrics, names in compared.items():
        holders = (f"from {each.name}" for each in batches if names & each.datasets.keys())
        con.execute(f"create or replace view batch as {' union all by name '.join(holders)}")
        con.execute(_script("unchanged"), [[*metrics], sorted(names)])


def _hold(con: Connection, table: str, rows: pl.DataFrame) -> None:
    con.from_arrow(rows).to_table(f"{_SCHEMA}.{table}")


def _script(name: str) -> str:
    return scripts.text(f"audit/measures/{name}.sql")
