"""Chromosomes, and the random numbers that they are drawn and changed with.

A chromosome is a training set. Each of its genes is a pool row with a label, in one number: twice
the number of the row's metric vector, plus 1 if it is defective.
"""

import numpy as np
from numpy.typing import NDArray

from dq.learners.coding import Rows
from dq.learners.compiler import inline_step
from dq.learners.vectors import scramble
from dq.measures import Flags

Genes = NDArray[np.uint32]
Random = NDArray[np.uint64]
"""The one word of state of a SplitMix64 generator."""


def rows_and_labels(genes: Genes) -> tuple[Rows, Flags]:
    """Each gene's vector, and whether it is defective."""
    return (genes >> 1).astype(np.uint32), genes & 1 == 1


@inline_step
def below(limit: int, random: Random) -> int:
    """A random whole number from 0 up to, but not including, `limit`."""
    return int(uniform(random) * limit)


@inline_step
def uniform(random: Random) -> float:
    """A random number from 0 up to 1."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    return float(np.int64(scramble(random[0]) >> np.uint64(11)) * 2.0**-53)
