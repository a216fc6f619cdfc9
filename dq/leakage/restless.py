"""Metrics that change between two datasets where the code does not, as those of history or of the
surroundings do. For metrics whose kind is unknown.

This is in arrays, as a collection has thousands of pairs to estimate it for.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dq.measures import Floats

_MOST_MODULES = 5000
_WITNESSES = 3
_USUAL_NOISE, _FEWEST_CHANGES = 0.03, 2


@dataclass(frozen=True)
class NamedCells:
    """Modules of one dataset."""

    names: NDArray[np.int64]
    """A digest of each one's name, in rising order."""
    cells: Floats
    """A row for each metric. A gap is NaN."""

    def of(self, places: Sequence[int]) -> "NamedCells":
        """With only the metrics at some places, from 1."""
        return NamedCells(self.names, self.cells[np.subtract(places, 1)])


def by_dataset(sampled: pl.DataFrame) -> dict[str, NamedCells]:
    """Of the result of `sql/overlap/named_sample.sql`."""
    return {
        name: NamedCells(
            part["name"].to_numpy(),
            np.ascontiguousarray(part["cells"].explode().to_numpy().reshape(len(part), -1).T),
        )
        for (name,), part in sampled.sort("name").group_by("dataset")
    }


def metrics(ours: NamedCells, theirs: NamedCells) -> NDArray[np.intp]:
    """The places, from 0, of the restless metrics. Both have the same metrics, in name order."""
    _, *shared = np.intersect1d(ours.names, theirs.names, assume_unique=True, return_indices=True)
    one, other = (
        each.cells.take(rows[:_MOST_MODULES], axis=1)
        for each, rows in zip((ours, theirs), shared, strict=True)
    )
    low = np.fmin(one, other)
    [measured] = np.nonzero(~np.isnan(low).all(axis=1))
    if not len(measured):
        return measured
    low, differs = low[measured], (low < np.fmax(one, other))[measured]
    is_known = ~np.isnan(low)

    # A metric with many values that still agrees more often than by chance shows which modules are
    # unchanged: if the code is edited, such a metric moves.
    bits = _entropies(low).round(9)
    beyond_chance = 1 - differs.sum(axis=1) / is_known.sum(axis=1) - 2**-bits
    [agreeing] = np.nonzero(beyond_chance >= np.median(beyond_chance) / 4)
    witnesses = agreeing[np.argsort(-bits[agreeing], kind="stable")[:_WITNESSES]]
    is_unchanged = is_known[witnesses].any(axis=0) & ~differs[witnesses].any(axis=0)

    changes, compared = ((flags & is_unchanged).sum(axis=1) for flags in (differs, is_known))
    restless: NDArray[np.intp] = measured[
        changes > np.maximum(_USUAL_NOISE * compared, _FEWEST_CHANGES)
    ]
    # If most metrics move, the witnesses agreed by chance, and show nothing.
    return restless if len(restless) < len(measured) / 2 else restless[:0]


def _entropies(cells: Floats) -> Floats:
    """Of the known values in each row, in bits. Each row has some."""
    rising = np.sort(cells, axis=1)
    is_known = ~np.isnan(rising)
    is_first = np.ones_like(is_known)
    is_first[:, 1:] = rising[:, 1:] != rising[:, :-1]
    starts = np.flatnonzero(is_first)
    # Each NaN is a run of one, and so adds nothing.
    runs = np.diff(starts, append=cells.size)
    known = is_known.sum(axis=1)
    entropies: Floats = (
        np.log2(known) - np.bincount(starts // cells.shape[1], runs * np.log2(runs)) / known
    )
    return entropies
