"""Rows to learn from: those of many datasets in one stack, on the metrics that they share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import accumulate, pairwise, starmap
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from dq.learners import recommended
from dq.learners.coding import Coded, encode
from dq.learners.vectors import distinct
from dq.measures import Flags, Floats

if TYPE_CHECKING:
    from dq.experiments.rows import DatasetRows

Codes = NDArray[np.intp]
Draws = NDArray[np.uint8] | Flags
"""For each of some rows, how often it is taken. Only a bootstrap sample takes one twice."""

_BYTES_OF_SUMS_KEPT = 2**28


@dataclass(frozen=True)
class _Table:
    """The rows that some pools are cut from, and the work that those pools share."""

    metrics: Floats
    defective: Flags
    places: dict[int, slice]
    """Where each dataset's rows are, by its number."""
    projects: Mapping[int, int]
    """Each dataset's, by its number."""
    coded: Callable[[int, Draws], Coded]
    """Some rows of a dataset."""
    sums: Callable[[int, bytes], recommended.Sums]
    """Of some rows of a dataset, and of no other row. The latest answers are kept."""


@dataclass(frozen=True)
class Pool:
    """Labelled rows, each with a number for its dataset and one for its project.

    They are copied only when they are asked for, so each array is the caller's own.
    """

    _table: _Table
    _sources: Sequence[int]
    """The datasets, in the order of their rows."""
    _draws: NDArray[np.uint8]
    """By row of the table, and 0 in every other dataset."""

    def __len__(self) -> int:
        return int(self._draws.sum(dtype=np.uint32))

    @property
    def metrics(self) -> Floats:
        return self._table.metrics.take(self._rows, axis=0)

    @property
    def defective(self) -> Flags:
        return self._table.defective.take(self._rows)

    @property
    def datasets(self) -> Codes:
        return np.repeat(np.array(self._sources, np.intp), self._counts)

    @property
    def projects(self) -> Codes:
        projects = [self._table.projects[dataset] for dataset in self._sources]
        return np.repeat(np.array(projects, np.intp), self._counts)

    @property
    def has_one_class(self) -> bool:
        return np.count_nonzero(self.defective) in (0, len(self))

    def of(self, datasets: Sequence[int]) -> "Pool":
        """The rows of some of its datasets, in that order."""
        draws = self._draws.copy()
        for other in set(self._sources).difference(datasets):
            draws[self._table.places[other]] = 0
        return Pool(self._table, datasets, draws)

    def drawn(self, draws: Draws) -> "Pool":
        """With each row as often as `draws`, which goes by the rows of the whole stack, says."""
        return replace(self, _draws=self._draws * draws)

    def take(self, rows: Flags | Codes) -> "Pool":
        """Some of its rows, which keep their order."""
        draws = np.bincount(self._rows[rows], minlength=len(self._draws))
        return replace(self, _draws=draws.astype(np.uint8))

    def with_metrics(self, metrics: Floats) -> "Pool":
        counts = dict(zip(self._sources, self._counts, strict=True))
        return _whole(metrics, self.defective, counts, self._table.projects)

    def sums(self) -> list[tuple[int, recommended.Sums]]:
        """Each dataset's project and sums, in turn. Pools with the same rows of it share those."""
        table, draws = self._table, self._draws.tobytes()
        each = ((dataset, draws[table.places[dataset]]) for dataset in self._sources)
        return [(table.projects[i], table.sums(i, own)) for i, own in each if own.strip(b"\0")]

    def coded(self) -> Iterator[Coded]:
        """The metrics of each dataset that `sums` lists."""
        for dataset, count in zip(self._sources, self._counts, strict=True):
            if count:
                yield self._table.coded(dataset, self._draws[self._table.places[dataset]])

    @cached_property
    def _counts(self) -> list[int]:
        return [int(self._draws[self._table.places[dataset]].sum()) for dataset in self._sources]

    @cached_property
    def _rows(self) -> Codes:
        places = (self._table.places[dataset] for dataset in self._sources)
        rows = (np.arange(own.start, own.stop).repeat(self._draws[own]) for own in places)
        return np.concatenate([np.empty(0, np.intp), *rows])


@dataclass(frozen=True)
class Stack:
    """The rows of all datasets that have some metrics, from which each pool is cut."""

    rows: Pool
    places: dict[int, slice]
    """Where each dataset's rows are, by its number."""
    vectors: Codes
    """Rows that are equal in these metrics have the same number."""
    labelled_at: Floats
    trainable_until: Floats
    has_label: Flags

    def is_known_at(self, moment: float) -> Flags:
        """Which rows could be learned from at a time."""
        return (self.labelled_at < moment) & (self.trainable_until >= moment)

    def is_unlike(self, dataset: int, tested: Flags) -> Flags:
        """Which rows equal none of the tested rows of a dataset."""
        is_untested = np.ones(len(self.vectors), bool)
        is_untested[self.vectors[self.places[dataset]][tested]] = False
        return is_untested.take(self.vectors)


def stack(datasets: Mapping[int, "DatasetRows"], metrics: Sequence[str]) -> Stack:
    """Of some numbered datasets, those that have these metrics."""
    having = {i: each for i, each in datasets.items() if each.columns.keys() >= set(metrics)}
    counts = {i: len(each.defective) for i, each in having.items()}
    _, projects = np.unique([each.dataset.project for each in having.values()], return_inverse=True)
    values = np.vstack([each.matrix(metrics) for each in having.values()])
    labels = np.hstack([each.train_labels for each in having.values()])
    return Stack(
        _whole(values, labels, counts, dict(zip(having, projects.tolist(), strict=True))),
        _places(counts),
        distinct(values)[1].astype(np.intp),
        np.hstack([each.labelled_at for each in having.values()]),
        np.hstack([each.trainable_until for each in having.values()]),
        np.hstack([each.has_label for each in having.values()]),
    )


def empty(metrics: int) -> Pool:
    return _whole(np.empty((0, metrics)), np.empty(0, bool), {}, {})


def _whole(
    metrics: Floats, defective: Flags, counts: Mapping[int, int], projects: Mapping[int, int]
) -> Pool:
    """A pool of all these rows, of which each dataset in turn has its count."""
    places, width = _places(counts), metrics.shape[1]
    typical = len(metrics) // max(1, len(counts)) + 1
    bytes_each = 8 * width * min(width, typical) + typical + 1000
    encoded = cache(lambda dataset: encode(metrics[places[dataset]]))

    def coded(dataset: int, draws: Draws) -> Coded:
        table: Coded = encoded(dataset)
        return table._replace(codes=table.codes.repeat(draws, axis=0))

    @lru_cache(max(2 * len(counts), _BYTES_OF_SUMS_KEPT // bytes_each))
    def sums(dataset: int, taken: bytes) -> recommended.Sums:
        draws = np.frombuffer(taken, np.uint8)
        return recommended.sums(coded(dataset, draws), defective[places[dataset]].repeat(draws))

    table = _Table(metrics, defective, places, projects, coded, sums)
    return Pool(table, list(counts), np.ones(len(metrics), np.uint8))


def _places(counts: Mapping[int, int]) -> dict[int, slice]:
    bounds = pairwise(accumulate(counts.values(), initial=0))
    return dict(zip(counts, starmap(slice, bounds), strict=True))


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
