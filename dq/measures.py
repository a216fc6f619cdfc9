"""How good a prediction is: measures of its flags, of its ranking and of the effort it asks for.

A measure is NaN where the dataset leaves it undefined, whatever the method did, so no method
escapes a mean by flagging nothing. Precision alone also needs a flag. Modules that tie in score
count as if read in random order.

The measures of flags and `auc` call no other function here, so that numba can compile each alone.
"""

import math

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]


def recall(tp: float, fp: float, tn: float, fn: float) -> float:
    """The share of defective modules that are flagged."""
    return tp / (tp + fn) if tp + fn else math.nan


def precision(tp: float, fp: float, tn: float, fn: float) -> float:
    """The share of flagged modules that are defective."""
    return tp / (tp + fp) if tp + fp else math.nan


def f1(tp: float, fp: float, tn: float, fn: float) -> float:
    """The harmonic mean of precision and recall; 0 if no defective module is flagged."""
    return 2 * tp / (2 * tp + fp + fn) if tp + fn else math.nan


def gmean(tp: float, fp: float, tn: float, fn: float) -> float:
    """The geometric mean of precision and recall; 0 if no defective module is flagged."""
    if not tp + fn:
        return math.nan
    return tp / math.sqrt(float(tp + fp) * (tp + fn)) if tp else 0.0


def false_alarm_rate(tp: float, fp: float, tn: float, fn: float) -> float:
    """The share of clean modules that are flagged."""
    return fp / (fp + tn) if fp + tn else math.nan


def g_measure(tp: float, fp: float, tn: float, fn: float) -> float:
    """The harmonic mean of recall and 1 - false alarm rate; 0 if either is 0."""
    if not (tp + fn and fp + tn):
        return math.nan
    return 2 / ((tp + fn) / tp + (fp + tn) / tn) if tp and tn else 0.0


def mcc(tp: float, fp: float, tn: float, fn: float) -> float:
    """Matthews' correlation of flags with labels; 0 if every module is flagged, or none."""
    if not (tp + fn and fp + tn):
        return math.nan
    # In floats, because the product of four counts overflows 64 bits at 110,000 rows.
    margins = float(tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return (tp * tn - fp * fn) / math.sqrt(margins) if margins else 0.0


def auc(defective: Flags, scores: Floats) -> float:
    """The chance that a defective module scores above a clean one, with a tie counting half."""
    faulty, clean = np.sort(scores[defective]), np.sort(scores[~defective])
    if not (len(faulty) and len(clean)):
        return math.nan
    below, not_above = np.searchsorted(clean, faulty), np.searchsorted(clean, faulty, side="right")
    return float((below + not_above).mean() / (2 * len(clean)))


def initial_false_alarms(defective: Flags, scores: Floats) -> float:
    """How many clean modules come before the first defective one, from the highest score down."""
    if not defective.any():
        return math.nan
    first = scores[defective].max()
    tied = defective[scores == first]
    return float((scores > first).sum() + (~tied).sum() / (tied.sum() + 1))


def recall_at_20(defective: Flags | Floats, scores: Floats, size: Floats) -> float:
    """The share of defective modules read in full within 20 % of the code, highest score first.

    A module is equally likely to take each place among those that it ties with, and they count at
    their mean size. Given bug counts in place of labels, it is the share of the bugs.
    """
    if not _has_effort(defective, size):
        return math.nan
    lines_ahead, lines_tied = _ahead_and_tied(scores, size)
    _, places = _ahead_and_tied(scores, np.ones(len(size)))
    spare = size.sum() / 5 - lines_ahead - size
    others = lines_tied - size
    chance = (spare >= others).astype(float)
    cut = (spare >= 0) & (spare < others)
    chance[cut] = (spare[cut] * (places[cut] - 1) // others[cut] + 1) / places[cut]
    return float(np.average(chance, weights=defective))


def popt(defective: Flags | Floats, scores: Floats, size: Floats) -> float:
    """The area under defective modules found against code read: 1 at best, 0 at worst.

    Given bug counts in place of labels, it is the area under the bugs found.
    """
    if not _has_effort(defective, size):
        return math.nan
    # The area above that curve is the mean amount of code read on reaching a defective module.
    ahead, tied = _ahead_and_tied(scores, size)
    actual = np.average(ahead + tied / 2, weights=defective)
    bugs, lines = defective[defective > 0], size[defective > 0]
    densest_first = np.argsort(lines / bugs)
    bugs, lines = bugs[densest_first], lines[densest_first]
    best = np.average(lines.cumsum() - lines / 2, weights=bugs)
    worst = size.sum() - best
    return math.nan if math.isclose(worst, best) else float((worst - actual) / (worst - best))


OF_FLAGS = {
    measure.__name__: measure
    for measure in (recall, precision, f1, gmean, false_alarm_rate, g_measure, mcc)
}
OF_EFFORT = ("recall_at_20", "popt", "bugs_at_20", "popt_bugs")
NAMES = (*OF_FLAGS, "auc", *OF_EFFORT, "initial_false_alarms")
LOWER_IS_BETTER = frozenset({"false_alarm_rate", "initial_false_alarms"})


def score(
    defective: Flags,
    flagged: Flags,
    scores: Floats,
    size: Floats | None = None,
    bugs: Floats | None = None,
) -> dict[str, float | None]:
    """The confusion counts and each measure in `NAMES`, which is None where it is undefined."""
    unknown = np.full(len(scores), np.nan)
    size, bugs = unknown if size is None else size, unknown if bugs is None else bugs * defective
    tn, fp, fn, tp = np.bincount(2 * defective + flagged, minlength=4).tolist()
    values = {
        "tp": tp,
        "fp": fp,
        "tn": tn,
        "fn": fn,
        **{name: measure(tp, fp, tn, fn) for name, measure in OF_FLAGS.items()},
        "auc": auc(defective, scores),
        "recall_at_20": recall_at_20(defective, scores, size),
        "popt": popt(defective, scores, size),
        "bugs_at_20": recall_at_20(bugs, scores, size),
        "popt_bugs": popt(bugs, scores, size),
        "initial_false_alarms": initial_false_alarms(defective, scores),
    }
    return {name: None if math.isnan(value) else value for name, value in values.items()}


def _ahead_and_tied(scores: Floats, amounts: Floats) -> tuple[Floats, Floats]:
    """For each module, the sum of `amounts` over higher scores, and over its own score."""
    _, block = np.unique(scores, return_inverse=True)
    totals = np.bincount(block, weights=amounts).astype(float)
    return (totals.sum() - totals.cumsum())[block], totals[block]


def _has_effort(defective: Flags | Floats, size: Floats) -> bool:
    """Whether there is something to find, and every size is a known amount of code."""
    return bool(defective.sum() > 0 and (size >= 0).all() and 0 < size.sum() < math.inf)
