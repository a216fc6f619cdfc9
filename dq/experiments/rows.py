"""The rows of a dataset as learners need them: labelled, numeric and without gaps."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dq.database.catalog import Dataset
from dq.measures import Flags, Floats

LONG_AGO, UNDATED = -1e18, 1e18


@dataclass(frozen=True, eq=False)
class DatasetRows:
    """One view of one dataset, in file order. A metric with no value at all is not among them."""

    dataset: Dataset
    row_ids: NDArray[np.int64]
    columns: dict[str, Floats]
    defective: Flags
    in_view: frozenset[str]
    """The other metrics were dropped by cleansing, and come from `prepared`."""
    gaps: dict[str, int]
    """How many values of each metric were missing or infinite, and hold its median instead."""
    effort: Floats
    bugs: Floats
    """Like `effort`, NaN where it is unknown."""
    time: Floats
    """In seconds. A dataset without times has its release's date, or else lies in any past."""
    labelled_at: Floats
    """When its label could be known: at its time, or if it was mined, once the fixes are in."""
    blocks: NDArray[np.int64]
    """Each row's block of time, from 1. It is 0 for a row with no time."""
    train_labels: Flags
    """The label to learn from, which is `defective` unless the design names another."""
    has_label: Flags
    """Whether it has that label, and is in the view to train on."""
    trainable_until: Floats
    """When a row stops being fit to learn from: -inf if it never is, inf if it stays so."""
    unlabelled: int = 0
    """How many rows were left out for want of a label."""
    is_chosen_by_labels: bool = False
    """Whether the view lacks rows that stage 5 removes, and so may pick test rows by label."""
    related: frozenset[str] = frozenset()
    """The datasets that hold the same code."""
    earlier: tuple[str, ...] = ()
    """Those of them that are known to be earlier, the oldest first."""
    labelled_earlier: tuple[str, ...] = ()
    """Those of the earlier whose labels could be known by its date."""
    previous: tuple[str, ...] = ()
    """The latest of those, or all that may be the latest."""

    @property
    def name(self) -> str:
        return self.dataset.name

    @property
    def size(self) -> Floats | None:
        return self.columns.get(self.dataset.size or "")

    @property
    def has_time(self) -> bool:
        return bool((self.blocks > 1).any())

    @property
    def has_late_labels(self) -> bool:
        return bool((self.labelled_at > self.time).any())

    def is_labelled_before(self, other: "DatasetRows") -> bool:
        """False if its labels are known to rest on fixes that came after the other's date."""
        is_comparable = self.has_late_labels and other.time.max() > LONG_AGO
        return not is_comparable or self.labelled_at.min() < other.time.max()

    @property
    def cost(self) -> Floats:
        """What each module takes to read, for a method: its effort without gaps, or its size."""
        if (is_known := np.isfinite(self.effort)).any():
            return filled(self.effort, is_known)
        return self.effort if self.size is None else self.size

    def matrix(self, metrics: Sequence[str]) -> Floats:
        """A fresh array of rows by metrics."""
        values = np.empty((len(self.defective), len(metrics)))
        for place, metric in enumerate(metrics):
            values[:, place] = self.columns[metric]
        return values

    def digest(self) -> str:
        """Changes with anything that a method could see, whatever made the view."""
        names = (list(self.columns), sorted(self.in_view), sorted(self.related), self.earlier)
        digest = hashlib.sha256(repr((self.dataset, names)).encode())
        for values in (*vars(self).values(), *self.columns.values()):
            if isinstance(values, np.ndarray):
                digest.update(values.tobytes())
        return digest.hexdigest()


def filled(values: Floats, typical: Flags) -> Floats:
    """`values` with the median of the `typical` ones in each gap."""
    if (is_known := np.isfinite(values)).all():
        return values
    return np.where(is_known, values, np.median(values[typical]) if typical.any() else 0)
