"""Methods that need no labels, and so set the bar for those that do.

Each gives a score for every module, higher for the more suspect, and the modules that it flags.
ManualDown and ManualUp are from Zhou et al. (TOSEM 2018), CLA from Nam and Kim (ASE 2015).
"""

import numpy as np

from dq.measures import Flags, Floats


def flag_all(metrics: Floats) -> tuple[Floats, Flags]:
    """Every module is flagged, and all tie."""
    return np.ones(len(metrics)), np.ones(len(metrics), dtype=bool)


def manual_down(size: Floats) -> tuple[Floats, Flags]:
    """The largest modules come first, and those above the median size are flagged."""
    return _above_median(size)


def manual_up(size: Floats) -> tuple[Floats, Flags]:
    """The smallest modules come first, and those below the median size are flagged."""
    return _above_median(-size)


def cla(metrics: Floats) -> tuple[Floats, Flags]:
    """A module scores 1 for each metric above its median, and is flagged above the median score."""
    return _above_median((metrics > np.median(metrics, axis=0)).sum(axis=1, dtype=float))


def _above_median(scores: Floats) -> tuple[Floats, Flags]:
    return scores, scores > np.median(scores)
