"""Modules whose code is the same in two datasets, and the labels that flip between them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import duckdb
import polars as pl

from dq.database import Connection, batches, scripts
from dq.database.batches import Batch
from dq.database.scripts import quoted
from dq.leakage import restless

RECIPE = "no_flips"

Pair = tuple[str, str]

_MODULES = quoted("dq modules")
_FEWEST_TO_SIFT = 4
_COMPARISONS_SCHEMA = pl.Schema(
    {"dataset": pl.String, "related": pl.String}
    | dict.fromkeys(("not_of_history", "own"), pl.List(pl.String))
)
_READINGS_SCHEMA = pl.Schema(
    {"reading": pl.Int32} | dict.fromkeys(("our_cells", "their_cells"), pl.List(pl.Int32))
)


@dataclass(frozen=True)
class NamedModules:
    """The rows of some datasets with their modules' names, ready to be compared."""

    con: Connection
    metrics: dict[str, tuple[str, ...]]
    """Of each dataset, in the order of its cells."""

    def comparisons(self, pairs: Iterable[Pair]) -> pl.DataFrame:
        """For each `dataset` and `related`, the shared metrics that say if a module has changed.

        Equal in those `not_of_history`, a module is the same to a model of its code. Equal in its
        `own`, it has not been edited, whatever has happened around it. Where a metric's kind is
        unknown, the modules themselves tell.
        """
        of_code = dict(self._of_code(pairs))
        moving = self._restless(of_code)
        rows = []
        for pair, kinds in of_code.items():
            left_out = moving.get(frozenset(pair), ())
            steady = [metric for metric, kind in kinds.items() if kind or metric not in left_out]
            rows.append((*pair, steady, [m for m in steady if kinds[m] != "surroundings"]))
        return pl.DataFrame(rows, _COMPARISONS_SCHEMA, orient="row")

    def same(self, compared: pl.DataFrame, *, by_name: bool = True) -> duckdb.DuckDBPyRelation:
        """The rows of each `dataset` that its `related` has too, by their name and `metrics`.

        Each has the other columns of `compared`, and `row_id`, `defective` and `is_flipped`. A name
        alone shows nothing. The result is to be read before the next call.
        """
        compared = compared.filter(pl.col("metrics").list.len() > 0)
        numbers: dict[tuple[str, ...], int] = {}
        places, readings = cache(_places), []
        for ours, theirs, listed in compared.select("dataset", "related", "metrics").rows():
            metrics = tuple(sorted(listed))
            cells = (places(self.metrics[name], metrics) for name in (ours, theirs))
            readings.append((numbers.setdefault(metrics, len(numbers)), *cells))
        read = pl.DataFrame(readings, _READINGS_SCHEMA, orient="row")
        self.con.register("dq comparisons", compared.drop("metrics").hstack(read))
        name = "module" if by_name else "''"
        return self.con.sql(
            f"with named as not materialized (select * replace ({name} as module) from {_MODULES}) "
            """from main.same_code('named', '"dq comparisons"')"""
        )

    def _of_code(self, pairs: Iterable[Pair]) -> Iterator[tuple[Pair, dict[str, str | None]]]:
        """The kind of each metric that a pair shares, but for those of history."""
        query = "select dataset, metric, kind from main.column_roles where role = 'metric'"
        kinds: dict[str, dict[str, str | None]] = {name: {} for name in self.metrics}
        in_view = {name: set(metrics) for name, metrics in self.metrics.items()}
        for name, metric, kind in self.con.execute(f"{query} order by column_number").fetchall():
            if metric in in_view.get(name, ()):
                kinds[name][metric] = kind
        for pair in pairs:
            ours, theirs = (kinds[name] for name in pair)
            shared = ((m, kind or theirs[m]) for m, kind in ours.items() if m in theirs)
            yield pair, {metric: kind for metric, kind in shared if kind != "history"}

    def _restless(
        self, of_code: dict[Pair, dict[str, str | None]]
    ) -> dict[frozenset[str], set[str]]:
        doubtful = {
            frozenset(pair): tuple(sorted(kinds))
            for pair, kinds in of_code.items()
            if len(kinds) >= _FEWEST_TO_SIFT and None in kinds.values()
        }
        if not doubtful:
            return {}
        query, names = scripts.text("overlap/named_sample.sql"), sorted(set().union(*doubtful))
        samples = restless.by_dataset(scripts.frame(self.con, query, names))
        places, moving = cache(_places), {}
        for pair, metrics in doubtful.items():
            if pair <= samples.keys():
                ours, theirs = (samples[n].of(places(self.metrics[n], metrics)) for n in pair)
                moving[pair] = {metrics[place] for place in restless.metrics(ours, theirs)}
        return moving


@contextmanager
def named_modules(con: Connection, read: Sequence[Batch]) -> Iterator[NamedModules]:
    """Those of some batches, for the length of the block."""
    parts = [
        'select "its dataset" as dataset, "its id" as row_id, "its name" as module, defective, '
        f"[{', '.join(f'try_cast({quoted(m)} as double)' for m in batch.metrics)}]::double[] "
        f"as cells from ({batch.rows}) inner join "
        f'(select row_id, own_id as "its id", module as "its name" from ({batch.modules})) '
        "using (row_id)"
        for batch in read
    ]
    metrics = ((batch.offsets, tuple(batch.metrics)) for batch in read)
    with batches.temporary(con, _MODULES, " union all ".join(parts), *read):
        yield NamedModules(con, {name: own for names, own in metrics for name in names})


def store_flipped_rows(con: Connection, datasets: list[str]) -> None:
    """Record, for the recipe, the rows whose label differs from an earlier release's."""
    flipped: dict[str, list[int]] = {}
    if pairs := scripts.rows(con, "overlap/earlier_named.sql", datasets):
        with named_modules(con, batches.of(con, sorted(set().union(*pairs)))) as modules:
            compared = modules.comparisons(pairs).select("dataset", "related", metrics="own")
            flips = modules.same(compared).filter("is_flipped")
            flipped = dict(flips.aggregate("dataset, list(distinct row_id)").fetchall())
    con.execute("delete from main.flipped_rows where dataset in ?", [datasets])
    scripts.rows(
        con,
        "overlap/store_flipped_rows.sql",
        datasets,
        [sorted(flipped.get(name, ())) for name in datasets],
    )


def _places(cells: tuple[str, ...], metrics: tuple[str, ...]) -> list[int]:
    """Where some metrics are among a dataset's cells, from 1 as SQL counts."""
    numbers = {metric: number for number, metric in enumerate(cells, start=1)}
    return [numbers[metric] for metric in metrics]
