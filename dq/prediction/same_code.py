"""Whether two datasets are copies or releases of one project, going by their content.

Metrics are compared in their own units, so a change of scale changes no verdict.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from dq.experiments.rows import DatasetRows
from dq.learners.coding import distinct
from dq.measures import Floats

_SHARE_OF_KIN = 0.1
_FEWEST_ROWS_OF_KIN = 3
_FEWEST_NAMESAKES = 10
_CORRELATION_OF_KIN = 0.7
_MOST_UNITS_IN_A_GAP = 100


def related(target: DatasetRows, others: Iterable[DatasetRows]) -> list[DatasetRows]:
    """Those that equal the target, or share a tenth of their larger modules with it."""
    own = _in_units(target)
    found = []
    for other in others:
        theirs = _in_units(other)
        if shared := [metric for metric in own if metric in theirs]:
            ours, rows = (np.column_stack([each[m] for m in shared]) for each in (own, theirs))
            if _are_related(ours, rows):
                found.append(other)
    return found


def have_namesakes(
    ours: DatasetRows, our_names: Sequence[str], theirs: DatasetRows, their_names: Sequence[str]
) -> bool:
    """Whether many modules have the same names in both, and are of much the same relative size."""
    row_of = {name: row for row, name in enumerate(their_names)}
    pairs = {name: (row, row_of[name]) for row, name in enumerate(our_names) if name in row_of}
    shared = [metric for metric in ours.columns if metric in theirs.columns]
    enough = max(_FEWEST_NAMESAKES, _SHARE_OF_KIN * min(len(our_names), len(their_names)))
    if not shared or len(pairs) < enough:
        return False
    metric = ours.dataset.size if ours.dataset.size in shared else shared[0]
    our_rows, their_rows = np.transpose(list(pairs.values()))
    ranks = [
        np.searchsorted(np.sort(values), values)
        for values in (ours.columns[metric][our_rows], theirs.columns[metric][their_rows])
    ]
    return all(map(np.any, ranks)) and bool(np.corrcoef(ranks).min() >= _CORRELATION_OF_KIN)


def _are_related(ours: Floats, theirs: Floats) -> bool:
    if ours.shape == theirs.shape and (np.sort(ours, axis=0) == np.sort(theirs, axis=0)).all():
        return True
    # Small modules look alike in any two projects.
    ours = ours[distinct(ours)[0]]
    larger = ours[np.log1p(np.abs(ours)).sum(axis=1).argsort(kind="stable")[len(ours) // 2 :]]
    # Rows spliced from two of a like size show how many would match by chance.
    spliced = larger.copy()
    spliced[:, ::2] = np.roll(larger[:, ::2], 1, axis=0)
    beyond_chance = _matches(larger, theirs) - _matches(spliced, theirs)
    return beyond_chance >= max(
        _FEWEST_ROWS_OF_KIN, _SHARE_OF_KIN * min(len(larger), len(theirs) / 2)
    )


def _matches(rows: Floats, others: Floats) -> int:
    _, vectors = distinct(np.vstack([rows, others]))
    return int(np.isin(vectors[: len(rows)], vectors[len(rows) :]).sum())


def _in_units(modules: DatasetRows) -> dict[str, Floats]:
    """Each metric whose values are whole multiples of some unit, as those multiples."""
    counted = {}
    for metric, values in modules.columns.items():
        levels = np.unique(values)
        if len(levels) > 1 and (unit := _unit(levels)):
            counted[metric] = np.rint(values / unit)
    return counted


def _unit(levels: Floats) -> float | None:
    """The greatest common divisor of some rising values, if it is not far below their least gap.

    >>> _unit(np.array([0.0, 20.0, 50.0]))
    10.0
    """
    gap = float(np.diff(levels).min())
    for parts in range(1, _MOST_UNITS_IN_A_GAP + 1):
        multiples = levels * (parts / gap)
        if np.abs(multiples - np.rint(multiples)).max() < 1e-3:
            return gap / parts
    return None
