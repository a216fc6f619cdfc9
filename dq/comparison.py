"""Whether one method beats another across datasets, after Demšar (JMLR 2006).

Each function takes one value per dataset, never one per repeat: repeats on a dataset are not
independent. Higher is better, and a dataset where a value is NaN is left out.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dq.measures import Floats, auc

ALPHA = 0.05
# Values that differ by rounding alone must tie: 0.3 - 0.1 is not 0.2 in floats.
_DECIMALS = 12
_NEGLIGIBLE_D = 0.2


@dataclass(frozen=True)
class Paired:
    """One method against another, on the datasets where both have a value."""

    datasets: int
    wins: int
    ties: int
    losses: int
    mean_difference: float
    p_value: float
    cohens_d: float
    cliffs_delta: float


@dataclass(frozen=True)
class Ranking:
    """Several methods at once, on the datasets where all have a value. Rank 1 is the best."""

    datasets: int
    mean_ranks: tuple[float, ...]
    p_value: float
    critical_difference: float


def paired(method: ArrayLike, other: ArrayLike) -> Paired:
    """Wilcoxon's two-sided signed-rank test, with effect sizes that are positive if `method` wins.

    Cohen's d is the mean difference over the population deviation of the differences, which
    gives the figures of Hosseini et al. It is NaN if the differences do not vary.
    """
    ours, theirs = _complete(np.column_stack([method, other])).T
    if not len(ours):
        return Paired(0, 0, 0, 0, math.nan, math.nan, math.nan, math.nan)
    differences = (ours - theirs).round(_DECIMALS)
    mean = float(differences.mean())
    is_ours = np.repeat([True, False], len(ours))
    return Paired(
        datasets=len(differences),
        wins=int((differences > 0).sum()),
        ties=int((differences == 0).sum()),
        losses=int((differences < 0).sum()),
        mean_difference=mean,
        p_value=_wilcoxon(differences[differences != 0]),
        cohens_d=mean / float(differences.std()) if np.ptp(differences) else math.nan,
        cliffs_delta=2 * auc(is_ours, np.concatenate([ours, theirs]).round(_DECIMALS)) - 1,
    )


def holm(p_values: ArrayLike) -> Floats:
    """The p-values of a family of tests, corrected by Holm's method. NaN is no test, and stays.

    >>> holm([0.04, 0.01, 0.03]).tolist()
    [0.06, 0.03, 0.06]
    """
    corrected = np.array(p_values, dtype=float)
    tests = np.count_nonzero(~np.isnan(corrected))
    order = corrected.argsort()[:tests]
    corrected[order] = np.maximum.accumulate(corrected[order] * np.arange(tests, 0, -1))
    return corrected.clip(max=1)


def ranking(values: ArrayLike) -> Ranking:
    """Mean ranks, Friedman's test and Nemenyi's critical difference at `ALPHA`.

    `values` has a row for each dataset and a column for each method.
    """
    from scipy import stats

    table = _complete(values)
    datasets, methods = table.shape
    if not datasets:
        return Ranking(0, (math.nan,) * methods, math.nan, math.nan)
    if methods == 1:
        return Ranking(datasets, (1.0,), math.nan, math.nan)
    ranks = stats.rankdata(-table.round(_DECIMALS), axis=1)
    # This form of the statistic allows for ties and, unlike scipy's, for just two methods.
    centred = ranks - (methods + 1) / 2
    spread = (centred**2).sum()
    statistic = (methods - 1) * (centred.sum(axis=0) ** 2).sum() / spread if spread else 0
    q = stats.studentized_range.ppf(1 - ALPHA, methods, math.inf)
    return Ranking(
        datasets=datasets,
        mean_ranks=tuple(ranks.mean(axis=0).tolist()),
        p_value=float(stats.chi2.sf(statistic, methods - 1)),
        critical_difference=float(q) * math.sqrt(methods * (methods + 1) / (12 * datasets)),
    )


def scott_knott(values: ArrayLike) -> list[int]:
    """Each method's group by Scott-Knott ESD, from 1 for the best. `values` is as for `ranking`.

    After the R package ScottKnottESD of Tantithamthavorn et al. It needs one complete dataset.

    >>> scott_knott([[0.1, 0.50, 0.51], [0.2, 0.70, 0.69]])
    [2, 1, 1]
    """
    table = _complete(values)
    means = table.mean(axis=0).round(_DECIMALS)
    variances = table.var(axis=0, ddof=min(1, len(table) - 1))

    def groups(run: list[int]) -> list[list[int]]:
        best, worst = run[0], run[-1]
        gap, deviation = means[best] - means[worst], math.sqrt(variances[[best, worst]].mean())
        if not gap or gap < _NEGLIGIBLE_D * deviation:
            return [run]
        sizes, sums = np.arange(1, len(run)), (means[run] - means[run].mean()).cumsum()[:-1]
        cut = 1 + int((sums**2 / sizes + sums**2 / sizes[::-1]).argmax())
        return groups(run[:cut]) + groups(run[cut:])

    found = groups(np.argsort(-means, kind="stable").tolist())
    numbers = {method: number for number, group in enumerate(found, start=1) for method in group}
    return [numbers[method] for method in range(len(means))]


def _wilcoxon(differences: Floats) -> float:
    if len(differences) < 2:
        return 1.0
    from scipy import stats

    return float(stats.wilcoxon(differences).pvalue)


def _complete(values: ArrayLike) -> Floats:
    table = np.asarray(values, dtype=float)
    return table.compress(~np.isnan(table).any(axis=1), axis=0)
