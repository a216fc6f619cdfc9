"""Metrics as small whole numbers, so that work is done once for each distinct value or row."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dq.learners.compiler import kernel, lean_step, step
from dq.measures import Floats

Rows = NDArray[np.uint32]
"""Positions in an array. Being unsigned spares compiled loops the test for a negative index."""


class Coded(NamedTuple):
    """A table in which metric `m` of row `r` is `values[codes[r, m]]`."""

    codes: Rows
    values: Floats  # The distinct values of each metric in turn, rising.
    starts: Rows  # Those of metric `m` are `values[starts[m] : starts[m + 1]]`.


def encode(metrics: Floats) -> Coded:
    """The coded form of a table of rows by metrics."""
    columns = np.array(np.transpose(metrics), dtype=np.float64, order="C")
    return _encode(columns, columns.argsort(axis=1))


@kernel
def _encode(columns: Floats, order: NDArray[np.intp]) -> Coded:
    codes = np.empty((columns.shape[1], len(columns)), np.uint32)
    values = np.empty(columns.size, np.float64)
    starts = np.zeros(len(columns) + 1, np.uint32)
    count = 0
    for m in range(len(columns)):
        for row in order[m]:
            if count == starts[m] or columns[m, row] != values[count - 1]:
                values[count] = columns[m, row]
                count += 1
            codes[row, m] = count - 1
        starts[m + 1] = count
    return Coded(codes, values[:count], starts)


@step
def take(table: Coded, rows: Rows) -> Coded:
    """Some rows of a table, with only the values that they hold."""
    codes = np.empty((len(rows), table.codes.shape[1]), np.uint32)
    values = np.empty(codes.size, np.float64)
    starts = np.zeros(len(table.starts), np.uint32)
    recoded = np.zeros(len(table.values), np.uint32)
    count = 0
    for m in range(codes.shape[1]):
        for row in rows:
            recoded[table.codes[row, m]] = 1
        for code in range(table.starts[m], table.starts[m + 1]):
            if recoded[code]:
                recoded[code] = count
                values[count] = table.values[code]
                count += 1
        for i in range(len(rows)):
            codes[i, m] = recoded[table.codes[rows[i], m]]
        starts[m + 1] = count
    return Coded(codes, values[:count], starts)


def distinct(metrics: Floats) -> tuple[Rows, Rows]:
    """Each distinct metric vector's first row, rising, and each row's vector by its number."""
    # Adding zero turns -0.0 into 0.0, after which equal numbers have equal bits.
    bits = np.add(metrics, 0.0, dtype=np.float64, order="C").view(np.uint64)
    return _distinct(bits)


@kernel
def _distinct(bits: NDArray[np.uint64]) -> tuple[Rows, Rows]:
    """By a hash table, as sorting whole rows takes ten times as long."""
    firsts, vectors = np.empty(len(bits), np.uint32), np.empty(len(bits), np.uint32)
    slots = np.zeros(2 * len(bits), np.uint32)  # A row number plus one, or 0 where free.
    count = 0
    for row in range(len(bits)):
        key = np.uint64(0)
        for word in bits[row]:
            key = scramble(key ^ word)
        slot = np.int64(key >> np.uint64(1)) % len(slots)
        while slots[slot] and not _are_equal(bits, row, slots[slot] - 1):
            slot = (slot + 1) % len(slots)
        if slots[slot]:
            vectors[row] = vectors[slots[slot] - 1]
        else:
            slots[slot], firsts[count], vectors[row] = row + 1, row, count
            count += 1
    return firsts[:count], vectors


@lean_step
def _are_equal(bits: NDArray[np.uint64], row: int, other: int) -> bool:
    differences = 0
    for m in range(bits.shape[1]):
        differences += bits[row, m] != bits[other, m]
    return differences == 0


@lean_step
def scramble(word: np.uint64) -> np.uint64:
    """64 bits that look unrelated to `word`: the output function of SplitMix64."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))
