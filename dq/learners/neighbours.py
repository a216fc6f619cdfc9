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
from dq.learners.coding import Rows
from dq.learners.compiler import inline_step, kernel, look_up, step
from dq.learners.vectors import distinct
from dq.measures import Floats

_BLOCK = 128  # How many nearby rows, of the pool or of the target, are handled together.
_REGION = 32  # How many nearby blocks of the pool are ruled out together.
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
    boxes: Floats  # By corner, metric and block, the box around the block.
    regions: Floats  # The same for each run of blocks.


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
    low, high = blocks.min(axis=2).T, blocks.max(axis=2).T
    runs = np.arange(0, len(blocks), _REGION)
    regions = np.array([np.minimum.reduceat(low, runs, 1), np.maximum.reduceat(high, runs, 1)])
    return PoolIndex(origin, span, blocks, firsts[filled], copies, np.array([low, high]), regions)


def pairs(pool: PoolIndex, target: Floats, k: int, distance: str) -> Iterator[tuple[Rows, Rows]]:
    """Batches of pairs, as two arrays: a target row, and a pool row that it keeps."""
    with np.errstate(over="ignore"):
        points = np.clip((target - pool.origin) / pool.span, -checks.LARGEST, checks.LARGEST)
    order = _nearby_together(points).astype(np.uint32)
    k, kind = min(int(k), int(pool.copies.sum())), [*DISTANCES].index(distance)
    found = np.empty((_BLOCK * min(8 * k, 1024), 3))
    for start in range(0, len(order), _BLOCK):
        batch = order[start : start + _BLOCK]
        queries = points.take(batch, axis=0)
        count, reach = _near(pool, queries, k, kind, found)
        if count > len(found):
            found = np.empty((2 * count, 3))
            _near(pool, queries, k, kind, found)
        askers, rows = found[:count, :2].T.astype(np.uint32)
        is_near = found[:count, 2] <= reach[askers]
        yield batch[askers[is_near]], rows[is_near]


def _near(
    pool: PoolIndex, queries: Floats, k: int, distance: int, found: Floats
) -> tuple[int, Floats]:
    """The count that `_search` comes to over the pool, and how far each query's neighbours are.

    A query's own region and block come first, so that it has a short reach before the rest.
    """
    nearest, reach = np.full((len(queries), k), np.inf), np.full(len(queries), np.inf)
    apart, count = _gaps(pool.regions, queries, distance), 0
    is_own = np.bincount(apart.argmin(axis=1), minlength=apart.shape[1]) > 0
    for is_due in (is_own, ~is_own):
        is_near = is_due & (apart <= reach[:, None]).any(axis=0)
        if len(blocks := np.flatnonzero(is_near.repeat(_REGION)[: len(pool.points)])):
            gaps = _gaps(pool.boxes.take(blocks, axis=2), queries, distance)
            urgency = gaps.min(axis=0)
            urgency[gaps.argmin(axis=1)] = -1
            order, room = urgency.argsort(), (nearest, reach, np.empty(_BLOCK), found)
            count = _search(
                pool, queries, distance, blocks[order], gaps.T.take(order, axis=0), *room, count
            )
    return count, reach


def _gaps(boxes: Floats, queries: Floats, distance: int) -> Floats:
    """By query and box, the distance to the box. No point in it is nearer."""
    gaps = np.zeros((len(queries), boxes.shape[2]))
    lows, highs = np.ascontiguousarray(boxes)
    _add_gaps(lows, highs, queries, distance, gaps)
    return gaps


def _nearby_together(points: Floats) -> NDArray[np.intp]:
    """Row numbers in the order of a k-d tree's leaves, each of which is one block.

    Each region is one of its branches.
    """
    order = np.arange(len(points))
    pending = [order]
    while pending:
        rows = pending.pop()
        if len(rows) > _BLOCK:
            widest = points[rows[:: len(rows) // 64]].std(axis=0).argmax()
            unit = _BLOCK * _REGION if len(rows) > _BLOCK * _REGION else _BLOCK
            half = math.ceil(len(rows) / (2 * unit)) * unit
            rows[:] = rows[points[rows, widest].argpartition(half)]
            pending += rows[:half], rows[half:]
    return order


@kernel
def _add_gaps(lows: Floats, highs: Floats, queries: Floats, distance: int, gaps: Floats) -> None:
    for m in range(queries.shape[1]):
        for q in range(len(queries)):
            x, low, high, totals = queries[q, m], lows[m], highs[m], gaps[q]
            for b in range(len(totals)):
                totals[b] = _extend(distance, totals[b], x - min(max(x, low[b]), high[b]))


@kernel
def _search(
    pool: PoolIndex,
    queries: Floats,
    distance: int,
    blocks: NDArray[np.intp],
    gaps: Floats,
    nearest: Floats,
    reach: Floats,
    lengths: Floats,
    found: Floats,
    count: int,
) -> int:
    """Count the query, row and distance of each point that was within `reach` when it was met, and
    list as many as fit in `found`. Each block is fetched once for all that may need it."""
    for place, b in enumerate(blocks):
        block = pool.points[b]
        for q in range(len(queries)):
            is_near = gaps[place, q] <= reach[q]
            if is_near and _reaches(block, queries[q], distance, lengths, reach[q]):
                for i in range(len(lengths)):
                    if lengths[i] <= reach[q] and pool.copies[b, i]:
                        if count < len(found):
                            found[count, 0], found[count, 1] = q, pool.rows[b, i]
                            found[count, 2] = lengths[i]
                        count += 1
                        reach[q] = _admit(nearest[q], lengths[i], pool.copies[b, i], distance)
    return count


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


@step
def _reaches(block: Floats, query: Floats, distance: int, lengths: Floats, reach: float) -> bool:
    """Measure a block, and tell whether any of its points is within reach."""
    _measure(block, query, distance, lengths)
    count = 0
    for i in range(len(lengths)):
        count += lengths[i] <= reach
    return count > 0


@step
def _admit(nearest: Floats, length: float, copies: int, distance: int) -> float:
    """Add copies of a distance to the rising list of the least; give how far a tie may now be."""
    for i in range(len(nearest) - 1, -1, -1):
        if nearest[i] <= length:
            break
        nearest[i] = max(nearest[i - copies], length) if i >= copies else length
    last = float(nearest[-1])
    return last + _TIE * _rounding(distance, last)
