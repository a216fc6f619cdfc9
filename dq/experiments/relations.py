"""What `related_datasets` means for an experiment: copies count once, and releases in order."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from dq.database import Connection, scripts
from dq.experiments.rows import DatasetRows
from dq.notes.experiments import RunNotes, because


def read(con: Connection) -> pl.DataFrame:
    return scripts.frame(con, "from main.related_datasets order by dataset, related")


def each_once(
    datasets: Sequence[DatasetRows], pairs: pl.DataFrame, notes: RunNotes
) -> list[DatasetRows]:
    """The datasets without their copies, which would count twice in every mean and test."""
    usage = Counter(metric for each in datasets for metric in each.columns)
    releases = Counter(each.dataset.project for each in datasets)
    copies_of = pairs.filter("is_copy").select("dataset", "related").rows_by_key("dataset")

    def claim(each: DatasetRows) -> tuple[int, ...]:
        """The original has the commonest metrics, the most rows, and other releases."""
        metrics = sum(usage[metric] for metric in each.columns)
        return -metrics, -len(each.defective), -releases[each.dataset.project]

    kept, reasons = set[str](), {}
    for each in sorted(datasets, key=claim):
        if originals := kept.intersection(name for (name,) in copies_of.get(each.name, ())):
            reasons[each.name] = because("copy", min(originals))
        else:
            kept.add(each.name)
    notes.left_out(reasons.items())
    return [each for each in datasets if each.name in kept]


def linked(
    con: Connection, datasets: Sequence[DatasetRows], pairs: pl.DataFrame
) -> list[DatasetRows]:
    """The datasets, each knowing which of the others are related to it, and which before it."""
    by_name = {each.name: each for each in datasets}
    pairs = pairs.filter(pl.col("dataset").is_in([*by_name]), pl.col("related").is_in([*by_name]))
    con.register("dq pairs", pairs)
    releases = scripts.frame(
        con, "from main.earlier_releases('\"dq pairs\"') order by age, earlier"
    )
    couples = releases.select("dataset", "earlier").rows()
    in_time = [by_name[earlier].is_labelled_before(by_name[later]) for later, earlier in couples]
    releases = releases.with_columns(is_labelled=pl.Series(in_time, dtype=pl.Boolean))
    con.register("dq releases", releases)
    previous = scripts.frame(con, scripts.text("experiments/previous_releases.sql"))

    def names(table: pl.DataFrame, column: str) -> dict[str, list[str]]:
        return defaultdict(list, table.group_by("dataset").agg(column).rows())

    related, earlier = names(pairs, "related"), names(releases, "earlier")
    labelled, latest = names(releases.filter("is_labelled"), "earlier"), names(previous, "earlier")
    return [
        replace(
            each,
            related=frozenset(related[name]),
            earlier=tuple(earlier[name]),
            labelled_earlier=tuple(labelled[name]),
            previous=tuple(latest[name]),
        )
        for name, each in by_name.items()
    ]


def unordered(datasets: Sequence[DatasetRows]) -> list[tuple[str, str]]:
    """The pairs of related datasets, of one level, of which neither is known to be the earlier."""
    by_name = {each.name: each for each in datasets}
    return [
        (name, other)
        for name, each in by_name.items()
        for other in sorted(each.related.difference(each.earlier))
        if name < other and name not in by_name[other].earlier
        if len({each.dataset.level, by_name[other].dataset.level} - {None}) < 2
    ]
