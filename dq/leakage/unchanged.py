"""Modules whose code is the same in two datasets, and the labels that flip between them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from dq.database import Connection, scripts

RECIPE = "no_flips"

_FEWEST_TO_SIFT = 4


@dataclass(frozen=True)
class CodeComparison:
    """Two datasets, and which of the metrics that they share say whether a module has changed."""

    dataset: str
    related: str
    not_of_history: tuple[str, ...]
    """Equal in these, a module is the same to a model of its code."""
    own: tuple[str, ...]
    """Equal in these it has not been edited, whatever has happened around it."""


def comparisons(
    con: Connection,
    pairs: Iterable[tuple[str, str]],
    view: str = "prepared",
    among: Collection[str] | None = None,
) -> Iterator[CodeComparison]:
    """How to compare each pair. Where a metric's kind is unknown, the modules themselves tell."""
    query = "select dataset, metric, kind from main.column_roles where role = 'metric'"
    kinds: dict[str, dict[str, str | None]] = {}
    for dataset, metric, kind in con.sql(f"{query} order by column_number").fetchall():
        kinds.setdefault(dataset, {})[metric] = kind
    restless: dict[frozenset[str], set[str]] = {}
    for pair in pairs:
        ours, theirs = (kinds.get(name, {}) for name in pair)
        shared = {m: ours[m] or theirs[m] for m in ours if m in theirs and m in (among or ours)}
        of_code = [metric for metric, kind in shared.items() if kind != "history"]
        unknown = {metric for metric in of_code if not shared[metric]}
        if unknown and len(of_code) >= _FEWEST_TO_SIFT and frozenset(pair) not in restless:
            sifting = scripts.text("overlap/restless_metrics.sql")
            found = scripts.frame(con, sifting, *pair, of_code, view)
            restless[frozenset(pair)] = unknown.intersection(found["metric"])
        steady = [metric for metric in of_code if metric not in restless.get(frozenset(pair), ())]
        own = [metric for metric in steady if shared[metric] != "surroundings"]
        yield CodeComparison(*pair, tuple(steady), tuple(own))


def modules(
    con: Connection, pair: CodeComparison, metrics: Sequence[str], view: str = "prepared"
) -> pl.DataFrame:
    """The `row_id` and `is_flipped` of each unchanged module. A name alone shows nothing."""
    if not metrics:
        return pl.DataFrame(schema={"row_id": pl.Int64, "is_flipped": pl.Boolean})
    query = "select row_id, is_flipped from main.unchanged_modules(?, ?, ?, view_name := ?)"
    return scripts.frame(con, query, pair.dataset, pair.related, [*metrics], view)


def store_flipped_rows(con: Connection, datasets: list[str]) -> None:
    """Record, for the recipe, the rows whose label differs from an earlier release's."""
    pairs = con.execute(scripts.text("overlap/earlier_named.sql"), [datasets]).fetchall()
    flipped: dict[str, set[int]] = {name: set() for name in datasets}
    for pair in comparisons(con, pairs):
        flipped[pair.dataset].update(modules(con, pair, pair.own).filter("is_flipped")["row_id"])
    con.execute("delete from main.flipped_rows where dataset in ?", [datasets])
    con.executemany(
        "insert into main.flipped_rows values (?, ?, main.data_version())",
        [(name, sorted(rows)) for name, rows in flipped.items()],
    )
