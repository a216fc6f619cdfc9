"""The tables that the checks read, which `sql/audit/measures/start.sql` begins."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from math import isfinite

import duckdb
import polars as pl
from duckdb import ConstantExpression
from threadpoolctl import threadpool_limits

from dq.auditing import matrices
from dq.auditing.matrices import SampleMeasures
from dq.database import Connection, batches, memory, parallel, scripts
from dq.database.batches import Batch
from dq.database.connection import MEMORY
from dq.database.scripts import quoted
from dq.leakage import unchanged
from dq.validation import rule_views, suites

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

_SCHEMA = quoted(MEMORY, "dq audit")
_SAMPLED_ROWS, _SAMPLED_CELLS = 10_000, 2_000_000


@dataclass(frozen=True)
class _Measured:
    batch: Batch
    """As it is now held."""
    samples: dict[str, SampleMeasures]


@contextmanager
def measured(con: Connection, datasets: list[str]) -> Iterator[None]:
    """Within the block, unqualified names are the measures of these and related datasets."""
    [(database,)] = con.sql("select current_database()").fetchall()
    con.execute(f"create schema {_SCHEMA}")
    try:
        _enter(con, database)
        con.execute(_script("start"))
        con.execute(_script("pairs"))
        kin = con.execute("select related from pairs where dataset in ?", [datasets]).fetchall()
        con.execute(f"use {quoted(database)}")
        read = batches.of(
            con,
            sorted(set(datasets).union(*kin)),
            # That suite asks what was never measured in a whole dataset.
            is_alone=lambda metrics: "nasa_integrity" in _fitting(metrics),
        )
        with memory.spilling_early(con, max(len(batch.metrics) for batch in read)):
            _measure(con, database, datasets, read)
            yield
    finally:
        with suppress(duckdb.Error):  # An aborted transaction refuses it.
            con.execute(f"use {quoted(database)}; drop schema {_SCHEMA} cascade")


def _enter(con: Connection, database: str) -> None:
    """From here on, a dataset's views need the name of their database too."""
    con.execute("set search_path = ?", [f"{_SCHEMA},{quoted(database, 'main')}"])


def _measure(con: Connection, database: str, datasets: list[str], read: list[Batch]) -> None:
    loaded = {name: suites.load(name) for name in SUITES}
    # BLAS gains nothing from threads of its own on such small matrices.
    with threadpool_limits(1, "blas"), parallel.connections(con, len(read)) as connections:
        for connection in connections:
            _enter(connection, database)
        measure = partial(_measure_batch, loaded=loaded)
        done = parallel.each(
            connections, measure, batches.dealt(read, len(connections)), "Auditing"
        )
    samples = {name: sample for each in done for name, sample in each.samples.items()}
    _compare_labels(con, database, datasets)
    _compare_modules(con, datasets, [each.batch for each in done])
    _hold(con, "rules", _rules(loaded))
    _record_samples(con, samples)
    _count_extremes(con, database, samples)
    con.execute(_script("audited"))
    con.execute(_script("broken"))


def _measure_batch(con: Connection, batch: Batch, loaded: dict[str, suites.Suite]) -> _Measured:
    """Add to the measures of modules, metrics and rules."""
    number = min(batch.offsets.values())
    rows, names = f"{_SCHEMA}.rows_{number}", f"{_SCHEMA}.names_{number}"
    con.execute(
        f"create {batches.kind(batch)} {rows} as {batch.rows};"
        f"create {batches.kind(batch)} {names} as {batch.modules}"
    )
    held = replace(batch, rows=f"from {rows}", modules=f"from {names}")
    _run(con, "modules", rows, names)
    if not batch.metrics:
        return _Measured(held, {})
    con.execute("insert into metrics from main.metric_ranges(?)", [rows])
    gaps = "select 1 from metrics where gaps > 0 and dataset in ?"
    if con.execute(gaps, [[*batch.offsets]]).fetchall():
        con.execute("insert into gappy_rows from main.rows_with_gaps(?)", [rows])

    prepared = f'(select * exclude ("its dataset") from {rows})'
    with rule_views.shipped(con, f"dq audit {number}", prepared) as schema:
        for name in _fitting(batch.metrics):
            con.execute(
                f"create or replace view ruled as from {rule_views.name(loaded[name], schema)}"
            )
            _run(con, "breaches", name, [*batch.offsets], [*batch.offsets.values()])

    most = min(_SAMPLED_ROWS, _SAMPLED_CELLS // len(batch.metrics))
    return _Measured(held, matrices.measure_each(scripts.frame(con, _script("sample"), rows, most)))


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
        _run(con, "second_labels", dataset, column, quoted(database, dataset, "raw"))


def _compare_modules(con: Connection, datasets: list[str], held: list[Batch]) -> None:
    query = "select dataset, related from pairs where have_names and dataset in ?"
    if pairs := con.execute(query, [datasets]).fetchall():
        names = set().union(*pairs)
        with unchanged.named_modules(con, [b for b in held if names & b.offsets.keys()]) as modules:
            compared = modules.comparisons(pairs).unpivot(
                index=["dataset", "related"], variable_name="comparison", value_name="metrics"
            )
            con.from_arrow(compared).insert_into(f"{_SCHEMA}.comparisons")
            modules.same(compared).select("* exclude (module)").insert_into(f"{_SCHEMA}.unchanged")


def _hold(con: Connection, table: str, rows: pl.DataFrame) -> None:
    con.from_arrow(rows).to_table(f"{_SCHEMA}.{table}")


def _run(con: Connection, name: str, *params: object) -> None:
    scripts.rows(con, f"audit/measures/{name}.sql", *params)


def _script(name: str) -> str:
    return scripts.text(f"audit/measures/{name}.sql")
