"""Rows to learn from: those of many datasets in one stack, on the metrics that they share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from dq.learners.coding import Rows, distinct
from dq.measures import Flags, Floats

if TYPE_CHECKING:
    from dq.experiments.rows import DatasetRows

Codes = NDArray[np.intp]


@dataclass(frozen=True)
class Pool:
    """Labelled rows, each with a number for its dataset and one for its project."""

    metrics: Floats
    defective: Flags
    datasets: Codes
    projects: Codes

    @property
    def has_one_class(self) -> bool:
        return bool(self.defective.all() or not self.defective.any())

    @property
    def arrays(self) -> tuple[Floats, Flags, Codes, Codes]:
        return self.metrics, self.defective, self.datasets, self.projects

    def take(self, rows: Flags | Codes) -> "Pool":
        return Pool(
            self.metrics[rows], self.defective[rows], self.datasets[rows], self.projects[rows]
        )


@dataclass(frozen=True)
class Stack:
    """The rows of all datasets that have some metrics, from which each pool is cut."""

    rows: Pool
    places: dict[int, Codes]
    """Where each dataset's rows are, by its number."""
    vectors: Rows
    """Rows that are equal in these metrics have the same number."""
    labelled_at: Floats
    trainable_until: Floats
    has_label: Flags

    def of(self, datasets: Iterable[int]) -> Codes:
        """The rows of some datasets, in that order."""
        return np.concatenate([np.empty(0, np.intp), *(self.places[i] for i in datasets)])

    def known_at(self, rows: Codes, moment: float = np.inf) -> Codes:
        """Those of the rows that could be learned from at a time."""
        return rows[(self.labelled_at[rows] < moment) & (self.trainable_until[rows] >= moment)]

    def unlike(self, rows: Codes, tested: Codes) -> Codes:
        """Those of the rows that equal no tested row."""
        is_tested = np.zeros(len(self.vectors), bool)
        is_tested[self.vectors[tested]] = True
        return rows[~is_tested[self.vectors[rows]]]


def stack(datasets: Mapping[int, "DatasetRows"], metrics: Sequence[str]) -> Stack:
    """Of some numbered datasets, those that have these metrics."""
    having = {i: each for i, each in datasets.items() if each.columns.keys() >= set(metrics)}
    counts = [len(each.defective) for each in having.values()]
    _, projects = np.unique([each.dataset.project for each in having.values()], return_inverse=True)
    rows = Pool(
        np.vstack([each.matrix(metrics) for each in having.values()]),
        np.hstack([each.train_labels for each in having.values()]),
        np.repeat(np.array(list(having), np.intp), counts),
        np.repeat(projects, counts),
    )
    return Stack(
        rows,
        dict(zip(having, np.split(np.arange(sum(counts)), np.cumsum(counts)[:-1]), strict=True)),
        distinct(rows.metrics)[1],
        np.hstack([each.labelled_at for each in having.values()]),
        np.hstack([each.trainable_until for each in having.values()]),
        np.hstack([each.has_label for each in having.values()]),
    )


def empty(metrics: int) -> Pool:
    nothing = np.empty(0, np.intp)
    return Pool(np.empty((0, metrics)), nothing.astype(bool), nothing, nothing)


def shared_metrics(own: Sequence[str], others: Iterable[frozenset[str]]) -> tuple[str, ...]:
    """Those of a target's metrics on which to pool datasets that have the `others`.

    Each dataset narrows them, the most alike first, unless that leaves under half of what the most
    alike shares. So one dataset of another kind does not cost all the rest their metrics.

    >>> shared_metrics("abcde", map(frozenset, ["abcd", "abc", "az"]))
    ('a', 'b', 'c')
    """
    overlaps = sorted(
        {other.intersection(own) for other in others}, key=lambda s: (-len(s), sorted(s))
    )
    shared = best = overlaps[0] if overlaps else frozenset()
    for overlap in overlaps:
        if 2 * len(shared & overlap) >= len(best):
            shared &= overlap
    return tuple(metric for metric in own if metric in shared)
