"""Breiman's random forest (2001): full trees, grown by Gini's impurity on bootstrap samples.

A seed gives the trees that it gives scikit-learn's `RandomForestClassifier`, so this too reads
metrics in single precision, and spends its random numbers in the same order. It is faster because
each metric is sorted once for the whole forest, and equal rows are one row with a weight.

>>> pool, defective = np.arange(40.0)[:, None], np.arange(40) >= 20
>>> probability(pool, defective, np.array([[3.0], [35.0]]), seed=0)
array([0., 1.])
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dq.learners import checks
from dq.learners.coding import Rows
from dq.learners.compiler import exact_step, kernel, step
from dq.learners.vectors import distinct
from dq.measures import Flags, Floats

Singles = NDArray[np.float32]

TREES = 100
_SEEDS = 2**31 - 1
_TIE = np.float32(1e-7)  # No cut falls between values this close.


class Grower(NamedTuple):
    """A tree's sample, the target whose rows follow the tree as it grows, and arrays to work in."""

    values: Singles  # By metric and distinct row.
    drawn: Floats  # By distinct row, how often the sample has it,
    faulty: Floats  # and how often as a defective module.
    target: Singles  # By metric and row.
    rows: Rows  # By side, metric and place, rising in that metric. Children are on the other side.
    goes_left: Flags  # By distinct row.
    asking: Rows  # The target's rows. Like `rows`, those of a node lie together.
    metrics: Rows  # In the order that the draws so far have left them.
    constants: Rows  # The metrics with one value in a node, in the order that they were found.
    random: NDArray[np.uint32]  # The one word of state of Marsaglia's xorshift generator.
    waiting: NDArray[np.intp]  # The nodes that are yet to be grown.


def probability(
    pool_metrics: Floats, defective: Flags, target: Floats, seed: int, tried: int | None = None
) -> Floats:
    """For each target row, the mean over the trees of the defective share of its leaf.

    A node is cut on the best of `tried` random metrics: by default, the root of their number.
    """
    pool = checks.metrics(pool_metrics)
    defective, width = checks.labels(defective, len(pool)), pool.shape[1]
    firsts, numbers = distinct(np.column_stack([pool, defective]))
    values, size = _by_metric(pool[firsts]), len(firsts)
    rising = values.argsort(axis=1).astype(np.uint32)
    grower = Grower(
        values,
        drawn=np.empty(size),
        faulty=np.empty(size),
        target=_by_metric(checks.metrics(target, width)),
        rows=np.empty((2, width, size + 1), np.uint32),
        goes_left=np.empty(size, bool),
        asking=np.arange(len(target), dtype=np.uint32),
        metrics=np.empty(width, np.uint32),
        constants=np.empty(width, np.uint32),
        random=np.empty(1, np.uint32),
        waiting=np.empty((size + 1, 8), np.intp),
    )
    shares, random = np.zeros(len(target)), np.random.RandomState(seed)
    for own_seed in random.randint(_SEEDS, size=TREES).tolist():
        random.seed(own_seed)
        sample = numbers[random.randint(len(pool), size=len(pool))]
        grower.drawn[:] = np.bincount(sample, minlength=size)
        grower.faulty[:] = grower.drawn * defective[firsts]
        random.seed(own_seed)
        grower.random[0] = random.randint(_SEEDS) or 1
        _grow(
            grower, rising, tried or math.isqrt(width), len(pool), int(grower.faulty.sum()), shares
        )
    return shares / TREES


def _by_metric(metrics: Floats) -> Singles:
    largest = np.finfo(np.float32).max
    return np.array(metrics.clip(-largest, largest).T, np.float32, order="C")


@kernel
def _grow(
    grower: Grower, rising: Rows, tried: int, drawn: int, faulty: int, shares: Floats
) -> None:
    """Grow one tree, depth first and from the left, and add each target row's leaf to `shares`."""
    waiting, end = grower.waiting, 0
    for m in range(len(rising)):
        grower.metrics[m], end = m, 0
        for row in rising[m]:
            grower.rows[0, m, end] = row
            end += grower.drawn[row] > 0
    count = _wait(waiting, 0, (0, 0, end, 0, len(shares), 0, drawn, faulty))
    while count:
        count -= 1
        side, start, end, first, last, constants, drawn, faulty = waiting[count]
        rows, metric, cut = grower.rows[side], -1, 0
        if 0 < faulty < drawn:
            metric, cut, constants = _best_cut(
                grower, rows, start, end, constants, tried, drawn, faulty
            )
        if metric < 0:
            for row in grower.asking[first:last]:
                shares[row] += faulty / drawn
            continue
        own, values = rows[metric], grower.values[metric]
        drawn_left = faulty_left = 0
        for i in range(start, end):
            grower.goes_left[own[i]] = i < cut
            drawn_left += int(grower.drawn[own[i]]) * (i < cut)
            faulty_left += int(grower.faulty[own[i]]) * (i < cut)
        for m in grower.metrics[constants:]:
            _part(rows[m, start:end], grower.goes_left, grower.rows[1 - side, m], start, cut)
        threshold = values[own[cut - 1]] / 2.0 + values[own[cut]] / 2.0
        middle = first + _route(grower.asking[first:last], grower.target[metric], threshold)
        drawn, faulty = drawn - drawn_left, faulty - faulty_left
        count = _wait(waiting, count, (1 - side, cut, end, middle, last, constants, drawn, faulty))
        left = 1 - side, start, cut, first, middle, constants, drawn_left, faulty_left
        count = _wait(waiting, count, left)


@step
def _best_cut(
    grower: Grower,
    rows: Rows,
    start: int,
    end: int,
    known: int,
    tried: int,
    drawn: int,
    faulty: int,
) -> tuple[int, int, int]:
    """A node's metric, or -1 if none varies; where its right child starts; its count of constants.

    Metrics are drawn without replacement. Constant ones count as tried, until one varies.
    """
    metrics = grower.metrics
    # They lie as: known constants, drawn and then not; new constants; the undrawn; the measured.
    redrawn, constants, undrawn_end = 0, known, len(metrics)
    best, best_cut, least = -1, 0, math.inf
    while constants < undrawn_end:
        new, measured = constants - known, len(metrics) - undrawn_end
        if measured and redrawn + new + measured >= tried:
            break
        place = redrawn + _below(undrawn_end - new - redrawn, grower.random)
        if place < known:
            metrics[place], metrics[redrawn] = metrics[redrawn], metrics[place]
            redrawn += 1
            continue
        m = metrics[place + new]
        own, values = rows[m, start:end], grower.values[m]
        if values[own[-1]] <= values[own[0]] + _TIE:
            grower.constants[constants] = m
            metrics[place + new], metrics[constants] = metrics[constants], m
            constants += 1
            continue
        undrawn_end -= 1
        metrics[place + new], metrics[undrawn_end] = metrics[undrawn_end], m
        impurity, cut = _purest(grower, own, values, drawn, faulty)
        if impurity < least:
            best, best_cut, least = int(np.intp(m)), start + cut, impurity
    for i in range(constants):
        metrics[i] = grower.constants[i]
    return best, best_cut, constants


@exact_step
def _purest(
    grower: Grower, rows: Rows, values: Singles, drawn: float, faulty: float
) -> tuple[float, int]:
    """The least impurity that a cut of some rising rows leaves, and the first cut that does."""
    least, cut, drawn_left, faulty_left = math.inf, 0, 0.0, 0.0
    for i in range(1, len(rows)):
        drawn_left += grower.drawn[rows[i - 1]]
        faulty_left += grower.faulty[rows[i - 1]]
        if values[rows[i]] > values[rows[i - 1]] + _TIE:
            impurity = _gini(drawn_left, faulty_left)
            impurity += _gini(drawn - drawn_left, faulty - faulty_left)
            if impurity < least:
                least, cut = impurity, i
    return least, cut


@exact_step
def _gini(rows: float, faulty: float) -> float:
    """Gini's impurity of some rows, times their number."""
    clean = rows - faulty
    return rows * (1 - (clean * clean + faulty * faulty) / (rows * rows))


@step
def _part(rows: Rows, goes_left: Flags, children: Rows, start: int, cut: int) -> None:
    """Give each row to its child, in the same order."""
    left, right = np.uint64(start), np.uint64(cut)
    for row in rows:
        children[left if goes_left[row] else right] = row
        left += np.uint64(goes_left[row])
        right += np.uint64(not goes_left[row])


@step
def _route(asking: Rows, values: Singles, threshold: float) -> int:
    """Move the target rows that go left to the front, and give their number."""
    count = 0
    for i in range(len(asking)):
        row = asking[i]
        asking[i], asking[count] = asking[count], row
        count += values[row] <= threshold
    return count


@step
def _wait(waiting: NDArray[np.intp], count: int, node: tuple[int, ...]) -> int:
    for i in range(len(node)):
        waiting[count, i] = node[i]
    return count + 1


@step
def _below(limit: int, random: NDArray[np.uint32]) -> int:
    random[0] ^= random[0] << 13
    random[0] ^= random[0] >> 17
    random[0] ^= random[0] << 5
    return int((random[0] & _SEEDS) % limit)
