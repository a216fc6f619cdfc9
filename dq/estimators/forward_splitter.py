"""Forward splits for scikit-learn, cut by the same SQL as `dq folds`."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_array, check_consistent_length

from dq.database import scripts
from dq.errors import DqError
from dq.experiments import choices
from dq.leakage import folds
from dq.learners.vectors import distinct

Indices = NDArray[np.intp]


class ForwardSplit(BaseCrossValidator):  # type: ignore[misc]
    """Rows are cut into `n_blocks` of time, and each block but the first is tested on its past.

    Each row's time is `times`, or else `groups`: dates, or numbers of seconds. Rows of one instant
    share a block. Training leaves out the latest `gap`, such as "90d", and any row
    that equals a test row.

    >>> splits = ForwardSplit(3, times=[30, 10, 20]).split([[1], [2], [3]])
    >>> [(train.tolist(), test.tolist()) for train, test in splits]
    [([1], [2]), ([1, 2], [0])]
    """

    __metadata_request__split = {"groups": True}  # noqa: RUF012

    def __init__(
        self, n_blocks: int = 10, *, times: Any = None, gap: str | timedelta | None = None
    ) -> None:
        if n_blocks < 2:
            raise DqError(f"n_blocks= must be 2 or more, not {n_blocks}.")
        self.n_blocks = n_blocks
        self.times = times
        self.gap = gap

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """One fewer than the blocks, or fewer still if ties or the gap leave some with no past."""
        if groups is None and self.times is None:
            return self.n_blocks - 1
        return len(self._blocks(groups))

    def split(
        self, X: ArrayLike, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Indices, Indices]]:
        """The training rows and the test rows of each block that has a past."""
        check_consistent_length(X, groups if self.times is None else self.times)
        metrics = check_array(X, dtype=np.float64, ensure_all_finite=False)
        _, vectors = distinct(np.nan_to_num(metrics, nan=np.inf, posinf=np.inf))
        for past, test in self._blocks(groups):
            yield np.flatnonzero(past & ~np.isin(vectors, vectors[test])), np.flatnonzero(test)

    def _blocks(self, groups: Any) -> list[tuple[NDArray[np.bool_], NDArray[np.bool_]]]:
        if (given := groups if self.times is None else self.times) is None:
            raise DqError("ForwardSplit needs the time of each row, as times= or as groups=.")
        time = pl.Series("time", given)
        if not (time.dtype.is_numeric() or time.dtype.is_temporal()):
            raise DqError(f"The times are of type {time.dtype}. Give dates or numbers.")
        seconds = time.cast(pl.Datetime).dt.epoch("us") / 1e6 if time.dtype.is_temporal() else time
        with folds.connection() as con:
            con.register(
                "timed", seconds.cast(float).fill_nan(None).to_frame().with_row_index("row_id")
            )
            query = (
                "from timed left join main.forward_folds('timed', ?) using (row_id) order by row_id"
            )
            rows = scripts.frame(con, query, self.n_blocks)
        moments, block = rows["time"].to_numpy(), rows["fold"].fill_null(0).to_numpy()
        gap = choices.gap(self.gap).total_seconds()
        tests = (block == number for number in range(2, block.max() + 1))
        splits = [(moments < moments[test].min() - gap, test) for test in tests]
        return [(past, test) for past, test in splits if past.any()]
