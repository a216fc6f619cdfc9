"""Which rows are equal in every metric, and so are one vector."""

import numpy as np
from numpy.typing import NDArray

from dq.learners.coding import Rows
from dq.learners.compiler import kernel, step
from dq.measures import Floats


def distinct(metrics: Floats) -> tuple[Rows, Rows]:
    """Each distinct metric vector's first row, rising, and each row's vector by its number."""
    # Adding zero turns -0.0 into 0.0, after which equal numbers have equal bits.
    bits = np.add(metrics, 0.0, dtype=np.float64, order="C").view(np.uint64)
    firsts, vectors = np.empty(len(bits), np.uint32), np.empty(len(bits), np.uint32)
    count = _number(bits, np.zeros(2 * len(bits), np.uint32), firsts, vectors)
    return firsts[:count], vectors


@kernel
def _number(bits: NDArray[np.uint64], slots: Rows, firsts: Rows, vectors: Rows) -> int:
    """By a hash table, as sorting whole rows takes ten times as long.

    A slot holds a row number plus one, or 0 while it is free.
    """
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
    return count


@step
def _are_equal(bits: NDArray[np.uint64], row: int, other: int) -> bool:
    differences = 0
    for m in range(bits.shape[1]):
        differences += bits[row, m] != bits[other, m]
    return differences == 0


@step
def scramble(word: np.uint64) -> np.uint64:
    """64 bits that look unrelated to `word`: the output function of SplitMix64."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))
