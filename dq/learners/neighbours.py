"""The NN filter of Turhan, Menzies, Bener and Di Stefano (2009).

>>> nn_filter(np.array([[0.0], [1.0], [1.0], [3.0], [9.0]]), np.array([[2.0]]), k=1)
array([1, 3])
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dq.learners.coding import Rows, distinct
from dq.learners.compiler import kernel, step
from dq.measures import Floats

DISTANCES = ("euclidean", "manhattan", "chebyshev")
_EUCLIDEAN, _MANHATTAN, _CHEBYSHEV = range(3)

_BLOCK = 128
"""How many nearby rows, of the pool or the target, are handled together."""
_TIE = 1e-13
"""Distances this close are equal, but for rounding."""


class Index(NamedTuple):
    """A pool's distinct vectors, scaled to its range and cut into blocks of nearby ones."""

    origin: Floats
    span: Floats
    points: Floats
    """By block, metric and place in the block."""
    rows: Rows
    """By block and place: the first pool row that has the vector."""
    copies: Rows
    """By block and place: how many pool rows have it, which is 0 where it only fills a block."""
    low: Floats
    high: Floats
    """By metric and block: the corners of the box around the block."""


def nn_filter(
    pool_metrics: Floats, target_metrics: Floats, k: int = 10, distance: str = "euclidean"
) -> NDArray[np.intp]:
    """The pool rows, rising, that are among the `k` nearest to any target row.

    Every tie at the last distance is kept, and each distinct vector once, as its first row.
    """
    is_kept = np.zeros(len(pool_metrics), bool)
    targets = target_metrics[distinct(target_metrics)[0]]
    for _, rows in neighbours(index(pool_metrics), targets, k, distance):
        is_kept[rows] = True
    return np.flatnonzero(is_kept)


def index(pool_metrics: Floats) -> Index:
    """A pool, arranged for `neighbours`."""
    firsts, vectors = distinct(pool_metrics)
    points = np.asarray(pool_metrics[firsts], np.float64)
    origin = points.min(axis=0)
    span = points.max(axis=0) - origin
    span[span == 0] = np.inf  # A constant metric adds nothing to any distance, as in Weka.
    points -= origin
    points /= span
    order = _nearby_together(points)
    filled = np.pad(order, (0, -len(order) % _BLOCK), "edge").reshape(-1, _BLOCK)
    copies = np.bincount(vectors).astype(np.uint32)[filled]
    copies.ravel()[len(order) :] = 0
    points = points[filled]
    points = points.transpose(0, 2, 1).copy()
    low, high = points.min(axis=2).T.copy(), points.max(axis=2).T.copy()
    return Index(origin, span, points, firsts[filled], copies, low, high)


def neighbours(
    pool: Index, target_metrics: Floats, k: int, distance: str
) -> Iterator[tuple[NDArray[np.intp], Rows]]:
    """Batches of pairs, as two arrays: a target row, and a pool row that the filter keeps for it."""
    points = (target_metrics - pool.origin) / pool.span
    order = _nearby_together(points)
    k = min(k, int(pool.copies.sum()))
    for start in range(0, len(order), _BLOCK):
        batch = order[start : start + _BLOCK]
        queries = np.ascontiguousarray(points[batch])
        gaps = _gaps(pool, queries, DISTANCES.index(distance))
        likeliest = np.argsort(gaps.min(axis=0))
        found = _search(pool, queries, k, DISTANCES.index(distance), gaps, likeliest)
        yield batch[found[0]], found[1]


def _nearby_together(points: Floats) -> NDArray[np.intp]:
    """Row numbers in the order of a k-d tree's leaves, each of which is one block."""
    order = np.arange(len(points))
    pending = [order]
    while pending:
        rows = pending.pop()
        if len(rows) > _BLOCK:
            widest = points[rows[:: len(rows) // 64]].std(axis=0).argmax()
            half = -(-len(rows) // (2 * _BLOCK)) * _BLOCK
            rows[:] = rows[points[rows, widest].argpartition(half)]
            pending += rows[:half], rows[half:]
    return order


@step
def _extend(total: float, gap: float, distance: int) -> float:
    """A distance with one more metric in it. A Euclidean one stays squared."""
    if distance == _EUCLIDEAN:
        return total + gap * gap
    if distance == _MANHATTAN:
        return total + abs(gap)
    return abs(gap) if abs(gap) > total else total


@kernel
def _gaps(pool: Index, queries: Floats, distance: int) -> Floats:
    """By query and block, the distance to the block's box. No point in the block is nearer."""
    gaps = np.zeros((len(queries), len(pool.points)), np.float64)
    for q in range(len(queries)):
        for m in range(queries.shape[1]):
            x, low, high, totals = queries[q, m], pool.low[m], pool.high[m], gaps[q]
            for b in range(len(totals)):
                nearest = low[b] if x < low[b] else high[b] if x > high[b] else x
                totals[b] = _extend(totals[b], x - nearest, distance)
    return gaps


@kernel
def _search(
    pool: Index, queries: Floats, k: int, distance: int, gaps: Floats, blocks: NDArray[np.intp]
) -> tuple[Rows, Rows]:
    """Pairs of a query and a neighbour. Each block is fetched once for all that may need it."""
    nearest = np.empty((len(queries), k), np.float64)
    reach = np.empty(len(queries), np.float64)
    nearest[:], reach[:] = np.inf, np.inf
    lengths = np.empty(pool.points.shape[2], np.float64)
    visits = np.zeros(gaps.shape, np.bool_)
    for q in range(len(queries)):
        pass
    found = [(0, np.uint32(0), 0.0) for _ in range(0)]
    for b in blocks:
        for q in range(len(queries)):
            if gaps[q, b] > reach[q] or not _measure(
                pool.points[b], queries[q], distance, lengths, reach[q]
            ):
                continue
            for i in range(len(lengths)):
                if lengths[i] <= reach[q] and pool.copies[b, i]:
                    found.append((q, pool.rows[b, i], lengths[i]))
                    _insert(nearest[q], lengths[i], pool.copies[b, i])
                    last = nearest[q, -1]
                    reach[q] = last + _TIE * (
                        last + (np.sqrt(last) if distance == _EUCLIDEAN else 1)
                    )
    askers, rows = np.empty(len(found), np.uint32), np.empty(len(found), np.uint32)
    count = 0
    for q, row, length in found:
        askers[count], rows[count] = q, row
        count += length <= reach[q]
    return askers[:count], rows[:count]


@step
def _measure(block: Floats, query: Floats, distance: int, lengths: Floats, reach: float) -> int:
    """Put the distances to a block's points in `lengths`, and count those within reach."""
    lengths[:] = 0
    for m in range(len(query)):
        x = query[m]
        for i in range(len(lengths)):
            lengths[i] = _extend(lengths[i], x - block[m, i], distance)
    count = 0
    for i in range(len(lengths)):
        count += lengths[i] <= reach
    return count


@step
def _insert(nearest: Floats, length: float, copies: int) -> None:
    """Add copies of a distance to the rising list of the least ones."""
    for i in range(len(nearest) - 1, -1, -1):
        if nearest[i] <= length:
            break
        nearest[i] = nearest[i - copies] if i >= copies and nearest[i - copies] > length else length
