"""The NN filter of Turhan, Menzies, Bener and Di Stefano (2009).

>>> nn_filter(np.array([[0.0], [1.0], [1.0], [3.0], [9.0]]), np.array([[2.0]]), k=1)
array([1, 3])
"""

import math
from collections.abc import Callable, Iterator
from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dq.errors import DqError, unknown
from dq.learners import checks, simd
from dq.learners.coding import Rows, distinct
from dq.learners.compiler import inline_step, kernel, lean_step, look_up
from dq.measures import Floats

_BLOCK = 128  # How many nearby rows, of the pool or of the target, are handled together.
_TIE = 1e-14  # Distances this close differ by rounding alone.


class Distance(NamedTuple):
    """Both functions are compiled, and `extend` for vectors too."""

    extend: Callable[[float, float], float]  # A distance with the gap in one more metric.
    rounding: Callable[[float], float]  # The scale of the error in a distance of some length.


def _add_square(total: float, gap: float) -> float:
    return total + gap * gap


def _add_size(total: float, gap: float) -> float:
    return total + abs(gap)


def _keep_largest(total: float, gap: float) -> float:
    return max(abs(gap), total)


def _of_square(length: float) -> float:
    return length + math.sqrt(length)


def _of_length(length: float) -> float:
    return length + 1


DISTANCES = {
    "euclidean": Distance(_add_square, _of_square),  # It stays squared.
    "manhattan": Distance(_add_size, _of_length),
    "chebyshev": Distance(_keep_largest, _of_length),
}
_extend = look_up((inline_step(d.extend) for d in DISTANCES.values()), inline_step)
_rounding = look_up((inline_step(d.rounding) for d in DISTANCES.values()), inline_step)


class PoolIndex(NamedTuple):
    """A pool's distinct vectors, scaled to its range and cut into blocks of nearby ones."""

    origin: Floats
    span: Floats
    points: Floats  # By block, metric and place in the block.
    rows: Rows  # By block and place, the first pool row that has the vector.
    copies: Rows  # How many pool rows have it: 0 where it only fills the last block.
    low: Floats  # By metric and block, the corners of the box around the block.
    high: Floats


def nn_filter(
    pool_metrics: Floats, target_metrics: Floats, k: int = 10, distance: str = "euclidean"
) -> NDArray[np.intp]:
    """The pool rows, rising, that are among the `k` nearest to any target row.

    Every tie at the last distance is kept, and each distinct vector once, as its first row.
    """
    check(k, distance)
    pool = index(pool_metrics)
    target = checks.metrics(target_metrics, len(pool.span))
    is_kept = np.zeros(len(pool_metrics), bool)
    for _, rows in pairs(pool, target[distinct(target)[0]], k, distance):
        is_kept[rows] = True
    return np.flatnonzero(is_kept)


def check(k: object, distance: object) -> None:
    """Refuse a number of neighbours or a distance that the filter cannot use."""
    if not isinstance(k, Integral) or int(k) < 1:
        raise DqError(f"k, the number of neighbours, is {k!r}. Give a whole number of 1 or more.")
    if str(distance) not in DISTANCES:
        raise unknown("distance", str(distance), DISTANCES)


def index(pool_metrics: Floats) -> PoolIndex:
    """A pool, arranged for `pairs`."""
    pool = checks.metrics(pool_metrics)
    firsts, vectors = distinct(pool)
    points = pool.take(firsts, axis=0)
    origin = points.min(axis=0)
    span = points.max(axis=0) - origin
    span[span == 0] = np.inf  # A constant metric adds nothing to any distance, as in Weka.
    points -= origin
    points /= span
    order = _nearby_together(points)
    filled = np.pad(order, (0, -len(order) % _BLOCK), "edge").reshape(-1, _BLOCK)
    copies = np.bincount(vectors).astype(np.uint32)[filled]
    copies.ravel()[len(order) :] = 0
    blocks = simd.zeros(len(filled) * len(span), _BLOCK).reshape(len(filled), -1, _BLOCK)
    for block, members in zip(blocks, filled, strict=True):
        block[:] = points.take(members, axis=0).T
    low, high = blocks.min(axis=2).T.copy(), blocks.max(axis=2).T.copy()
    return PoolIndex(origin, span, blocks, firsts[filled], copies, low, high)


def pairs(pool: PoolIndex, target: Floats, k: int, distance: str) -> Iterator[tuple[Rows, Rows]]:
    """Batches of pairs, as two arrays: a target row, and a pool row that it keeps."""
    with np.errstate(over="ignore"):
        points = np.clip((target - pool.origin) / pool.span, -checks.LARGEST, checks.LARGEST)
    order = _nearby_together(points).astype(np.uint32)
    k, kind = min(int(k), int(pool.copies.sum())), [*DISTANCES].index(distance)
    for start in range(0, len(order), _BLOCK):
        batch = order[start : start + _BLOCK]
        queries = points.take(batch, axis=0)
        gaps = _gaps(pool, queries, kind)
        # Each query's own block comes first, so that it has a short reach before the rest.
        urgency = gaps.min(axis=0)
        urgency[gaps.argmin(axis=1)] = -1
        askers, rows = _search(pool, queries, k, kind, gaps, urgency.argsort())
        yield batch[askers], rows


def _nearby_together(points: Floats) -> NDArray[np.intp]:
    """Row numbers in the order of a k-d tree's leaves, each of which is one block."""
    order = np.arange(len(points))
    pending = [order]
    while pending:
        rows = pending.pop()
        if len(rows) > _BLOCK:
            widest = points[rows[:: len(rows) // 64]].std(axis=0).argmax()
            half = math.ceil(len(rows) / (2 * _BLOCK)) * _BLOCK
            rows[:] = rows[points[rows, widest].argpartition(half)]
            pending += rows[:half], rows[half:]
    return order


@kernel
def _gaps(pool: PoolIndex, queries: Floats, distance: int) -> Floats:
    """By query and block, the distance to the block's box. No point in the block is nearer."""
    gaps = np.zeros((len(queries), len(pool.points)), np.float64)
    for m in range(queries.shape[1]):
        for q in range(len(queries)):
            x, low, high, totals = queries[q, m], pool.low[m], pool.high[m], gaps[q]
            for b in range(len(totals)):
                totals[b] = _extend(distance, totals[b], x - min(max(x, low[b]), high[b]))
    return gaps


@kernel
def _search(
    pool: PoolIndex, queries: Floats, k: int, distance: int, gaps: Floats, blocks: NDArray[np.intp]
) -> tuple[Rows, Rows]:
    """Pairs of a query and a neighbour. Each block is fetched once for all that may need it."""
    nearest, reach = np.full((len(queries), k), np.inf), np.full(len(queries), np.inf)
    lengths = np.empty(_BLOCK, np.float64)
    found = []
    for b in blocks:
        block = pool.points[b]
        for q in range(len(queries)):
            if gaps[q, b] <= reach[q] and _reaches(block, queries[q], distance, lengths, reach[q]):
                for i in range(len(lengths)):
                    if lengths[i] <= reach[q] and pool.copies[b, i]:
                        found.append((q, pool.rows[b, i], lengths[i]))
                        reach[q] = _admit(nearest[q], lengths[i], pool.copies[b, i], distance)
    askers, rows = np.empty(len(found), np.uint32), np.empty(len(found), np.uint32)
    count = 0
    for q, row, length in found:
        askers[count], rows[count] = q, row
        count += length <= reach[q]
    return askers[:count], rows[:count]


@inline_step
def _measure(block: Floats, query: Floats, distance: int, lengths: Floats) -> None:
    """Put the distances to a block's points in `lengths`, for four registers of them at a time."""
    width = simd.WIDTH
    for i in range(0, _BLOCK, 4 * width):
        a = b = c = d = simd.fill(0.0)
        for m in range(len(query)):
            x, points = simd.fill(query[m]), block[m]
            a = _extend(distance, a, x - simd.load(points[i:]))
            b = _extend(distance, b, x - simd.load(points[i + width :]))
            c = _extend(distance, c, x - simd.load(points[i + 2 * width :]))
            d = _extend(distance, d, x - simd.load(points[i + 3 * width :]))
        for j, total in enumerate((a, b, c, d)):
            simd.store(lengths[i + j * width :], total)


@lean_step
def _reaches(block: Floats, query: Floats, distance: int, lengths: Floats, reach: float) -> bool:
    """Measure a block, and tell whether any of its points is within reach."""
    _measure(block, query, distance, lengths)
    count = 0
    for i in range(len(lengths)):
        count += lengths[i] <= reach
    return count > 0


@lean_step
def _admit(nearest: Floats, length: float, copies: int, distance: int) -> float:
    """Add copies of a distance to the rising list of the least; give how far a tie may now be."""
    for i in range(len(nearest) - 1, -1, -1):
        if nearest[i] <= length:
            break
        nearest[i] = max(nearest[i - copies], length) if i >= copies else length
    last = float(nearest[-1])
    return last + _TIE * _rounding(distance, last)
