"""Compiled code does not check its bounds, so arrays are checked before it gets them."""

import numpy as np

from dq.errors import DqError
from dq.measures import Flags, Floats

LARGEST = 1e150


def metrics(table: Floats, columns: int | None = None) -> Floats:
    """A table as floats. With `columns` it is a target; otherwise it is to be learned from."""
    table = np.asarray(table, np.float64)
    if columns is None and (table.ndim != 2 or not table.size):
        raise DqError("There is nothing to learn from. Give at least one row and one metric.")
    if columns is not None and table.shape[1:] != (columns,):
        raise DqError(f"The target has shape {table.shape}. Give rows of {columns} metrics.")
    if table.size and not -LARGEST <= table.min() <= table.max() <= LARGEST:
        row, column = np.argwhere(~(np.abs(table) <= LARGEST))[0]
        raise DqError(
            f"Metric {column + 1} has the value {table[row, column]}, but a learner needs numbers "
            f"between {-LARGEST} and {LARGEST}. Mend that value, or leave the metric out."
        )
    return table


def labels(defective: Flags, rows: int) -> Flags:
    """One flag for each of so many rows."""
    if np.shape(defective) != (rows,):
        raise DqError(f"There are {np.size(defective)} labels for {rows} rows. Give one for each.")
    return np.array(defective, bool)
