"""Section IV.D of Gray et al.: random data, which has nothing to learn, with some rows repeated."""

from collections import defaultdict
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from dq import database
from dq.leakage import folds
from dq.learners import naive_bayes
from dq.measures import Flags, Floats
from dq.progress import track

ROWS, FEATURES, TREES = 1000, 10, 100
REPEATED_PERCENTS = (0, 25, 50, 75, 100)
_FEATURES_PER_SPLIT = 4  # Weka's default: log2(features) + 1.


def accuracies(repeats: int, seed: int) -> list[dict[str, Any]]:
    """For each level of repeats, percent accuracy over `repeats` runs of 10-fold validation."""
    # Each test set: its level, whether its folds are leak-free, the data and the rows to test.
    splits = []
    with database.scratch() as con:
        for level in REPEATED_PERCENTS:
            metrics, defective = random_data(level, seed)
            for leak_free in (False, True):
                assigned = folds.assign(
                    con, metrics, defective, repeats=repeats, seed=seed, leak_free=leak_free
                )
                tests = [repeat == fold for repeat in assigned for fold in np.unique(repeat)]
                splits += [(level, leak_free, (metrics, defective, test)) for test in tests]

    forests = Parallel(n_jobs=-1, return_as="generator")(
        delayed(_forest_accuracy)(*split, TREES, [seed, number])
        for number, (*_, split) in enumerate(splits)
    )
    scores: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for forest, (level, leak_free, split) in zip(
        track(forests, "Growing forests", len(splits)), splits, strict=True
    ):
        prefix = "leak_free_" * leak_free
        scores[level][f"{prefix}forest_percent"].append(forest)
        scores[level][f"{prefix}bayes_percent"].append(_bayes_accuracy(*split))
    return [
        {"repeats": f"{level} %"} | {name: 100 * float(np.mean(v)) for name, v in by_name.items()}
        for level, by_name in scores.items()
    ]


def random_data(repeated_percent: int, seed: int) -> tuple[Floats, Flags]:
    """Uniform features and balanced labels, with a second copy of that share of each class."""
    metrics = np.random.default_rng(seed).random((ROWS, FEATURES))
    defective = np.arange(ROWS) % 2 == 1
    rows = np.concatenate([np.arange(ROWS), np.arange(ROWS * repeated_percent // 100)])
    return metrics[rows], defective[rows]


def _forest_accuracy(
    metrics: Floats, defective: Flags, test: Flags, trees: int, seed: list[int]
) -> float:
    from sklearn.ensemble import RandomForestClassifier

    state = int(np.random.default_rng(seed).integers(2**32))
    forest = RandomForestClassifier(trees, max_features=_FEATURES_PER_SPLIT, random_state=state)
    forest.fit(metrics[~test], defective[~test])
    return float(forest.score(metrics[test], defective[test]))


def _bayes_accuracy(metrics: Floats, defective: Flags, test: Flags) -> float:
    model = naive_bayes.fit(metrics[~test], defective[~test])
    flagged = naive_bayes.probability(model, metrics[test]) >= 0.5
    return float((flagged == defective[test]).mean())
