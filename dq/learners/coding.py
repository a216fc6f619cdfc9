"""Metrics as small whole numbers, so that work is done once for each distinct value."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dq.measures import Floats

Rows = NDArray[np.uint32]
"""Positions in an array. Being unsigned spares compiled loops the test for a negative index."""


class Coded(NamedTuple):
    """A table in which metric `m` of row `r` is `values[codes[r, m]]`."""

    codes: Rows
    values: Floats  # The distinct values of each metric in turn, rising.
    starts: Rows  # Those of metric `m` are `values[starts[m] : starts[m + 1]]`.


def encode(metrics: Floats) -> Coded:
    """The coded form of a table of rows by metrics.

    >>> [part.tolist() for part in encode(np.array([[7.0, 1], [5, 1], [7, 2]]))]
    [[[1, 2], [0, 2], [1, 3]], [5.0, 7.0, 1.0, 2.0], [0, 2, 4]]
    """
    columns = np.array(np.transpose(metrics), dtype=np.float64, order="C")
    order = columns.argsort(axis=1)
    order += len(metrics) * np.arange(len(columns))[:, None]
    rising, is_new = columns.take(order), np.ones(columns.shape, bool)
    is_new[:, 1:] = rising[:, 1:] != rising[:, :-1]
    codes = np.empty(columns.size, np.uint32)
    codes[order.ravel()] = is_new.cumsum(dtype=np.uint32) - 1
    starts = np.append(0, is_new.sum(axis=1).cumsum()).astype(np.uint32)
    return Coded(codes.reshape(columns.shape).T.copy(), rising[is_new], starts)


def take(table: Coded, rows: Rows) -> Coded:
    """Some rows of a table, with only the values that they hold."""
    codes, is_held = table.codes.take(rows, axis=0), np.zeros(len(table.values), bool)
    is_held[codes] = True
    held_before = np.append(0, is_held.cumsum()).astype(np.uint32)
    return Coded(held_before.take(codes), table.values[is_held], held_before.take(table.starts))
