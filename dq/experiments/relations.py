"""What `related_datasets` means for an experiment: copies count once, and releases in order."""

from collections import Counter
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


def linked(datasets: Sequence[DatasetRows], pairs: pl.DataFrame) -> list[DatasetRows]:
    """The datasets, each knowing which of the others are `related` and `earlier`."""
    pairs = pairs.filter(pl.col("related").is_in([each.name for each in datasets]))
    related = dict(pairs.group_by("dataset").agg("related").rows())
    # Projects that merely share a library are not releases of one another.
    is_own = pl.col("evidence").list.contains("same project")
    is_release = is_own | ~is_own.any().over("dataset") & (
        pl.col("evidence").list.first() != "related projects"
    )
    before = pairs.filter(is_release, pl.col("earlier") == pl.col("related"))
    earlier = dict(before.group_by("dataset").agg("related").rows())
    return [
        replace(
            each,
            related=frozenset(related.get(each.name, ())),
            earlier=tuple(
                sorted(earlier.get(each.name, ()), key=lambda n: len(earlier.get(n, ())))
            ),
        )
        for each in datasets
    ]
