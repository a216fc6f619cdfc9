"""Ways to make other projects' metrics more like the target's."""

import numpy as np
from numpy.typing import NDArray

from dq.measures import Floats


def log_metrics(metrics: Floats) -> Floats:
    """`log(1 + x)`, mirrored for negative values so that it keeps their order."""
    return np.copysign(np.log1p(np.abs(metrics)), metrics)


def with_target_medians(pool: Floats, target: Floats) -> Floats:
    """The pool, shifted so that its medians are the target's (Camargo Cruz and Ochimizu).

    >>> with_target_medians(np.array([[1.0], [2], [6]]), np.array([[5.0]])).ravel().tolist()
    [4.0, 5.0, 9.0]
    """
    shifted: Floats = pool - np.median(pool, axis=0) + np.median(target, axis=0)
    return shifted


def with_target_means(pool: Floats, datasets: NDArray[np.intp], target: Floats) -> Floats:
    """The pool, with each dataset scaled so that its means are the target's (Watanabe et al.).

    >>> with_target_means(np.array([[1.0], [3], [7]]), np.array([0, 0, 1]), np.array([[4.0]])).T
    array([[2., 6., 4.]])
    """
    scaled = pool.copy()
    for dataset in np.unique(datasets):
        rows = datasets == dataset
        means = pool[rows].mean(axis=0)
        scaled[rows] *= np.divide(target.mean(axis=0), means, np.ones(len(means)), where=means != 0)
    return scaled
