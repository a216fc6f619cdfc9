"""What a target may learn from: which datasets, on which metrics, and which of their rows."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dq.experiments.rows import DatasetRows
from dq.learners.coding import Rows, distinct
from dq.measures import Flags, Floats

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

    def take(self, rows: Flags | Codes) -> "Pool":
        return Pool(
            self.metrics[rows], self.defective[rows], self.datasets[rows], self.projects[rows]
        )


@dataclass(frozen=True)
class Stack:
    """The rows of all datasets that have some metrics, from which each target's pool is cut."""

    rows: Pool
    vectors: Rows
    """Rows that are equal in these metrics have the same number."""

    def pool(
        self, sources: Collection[int], target: int, *, allow_overlap: bool
    ) -> tuple[Pool, int]:
        """The rows of the sources, and how many were left out as equal to a row of the target."""
        is_source = np.isin(self.rows.datasets, list(sources))
        is_seen = np.zeros(len(self.vectors), bool)
        is_seen[self.vectors[self.rows.datasets == target]] = not allow_overlap
        is_twin = is_source & is_seen[self.vectors]
        return self.rows.take(is_source & ~is_twin), int(is_twin.sum())


def stack(datasets: Sequence[DatasetRows], metrics: Sequence[str]) -> Stack:
    """The datasets that have these metrics, numbered by their place in `datasets`."""
    rows = concatenate(datasets, metrics)
    return Stack(rows, distinct(rows.metrics)[1])


def concatenate(datasets: Sequence[DatasetRows], metrics: Sequence[str]) -> Pool:
    """The rows of those datasets that have the metrics, if there are any."""
    having = {i: each for i, each in enumerate(datasets) if each.columns.keys() >= set(metrics)}
    rows = [len(each.defective) for each in having.values()]
    _, projects = np.unique([each.project for each in having.values()], return_inverse=True)
    return Pool(
        np.vstack(
            [np.empty((0, len(metrics))), *(each.matrix(metrics) for each in having.values())]
        ),
        np.hstack([np.empty(0, bool), *(each.defective for each in having.values())]),
        np.repeat(np.array(list(having), np.intp), rows),
        np.repeat(projects, rows),
    )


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


def release_order(dataset: str) -> list[tuple[int, int, str]]:
    """A key that sorts the releases of a project by their version.

    >>> sorted(["x_1_10", "x_1_2", "x_init", "x_1_2_rc1", "x_1_2_1"], key=release_order)
    ['x_init', 'x_1_2_rc1', 'x_1_2', 'x_1_2_1', 'x_1_10']
    """
    version = re.findall(r"(\d+)|([^\W\d_]+)", re.sub(r"^\D*", "", dataset))
    return [
        *((2, int(number), "") if number else (0, 0, word) for number, word in version),
        (1, 0, ""),
    ]
