"""Section IV.D of Gray et al.: random data, which has nothing to learn, with some rows repeated."""

import numpy as np
import polars as pl
from joblib import Parallel, delayed

from dq.leakage import folds
from dq.learners import forest, naive_bayes
from dq.measures import Flags, Floats
from dq.progress import track

ROWS, FEATURES = 1000, 10
REPEATED_PERCENTS = (0, 25, 50, 75, 100)
_FEATURES_TRIED = 4
"""At each split. Weka tries log2(features) + 1."""


def accuracies(repeats: int, seed: int) -> pl.DataFrame:
    """For each level of repeats, percent accuracy over `repeats` runs of 10-fold validation."""
    places, splits = [], []
    with folds.connection() as con:
        for level in REPEATED_PERCENTS:
            metrics, defective = random_data(level, seed)
            for prefix in ("", "leak_free_"):
                assigned = folds.assign(
                    con, metrics, defective, repeats=repeats, seed=seed, leak_free=bool(prefix)
                )
                tests = [repeat == fold for repeat in assigned for fold in np.unique(repeat)]
                splits += [(metrics, defective, test) for test in tests]
                places += [(level, prefix)] * len(tests)

    seeds = np.random.SeedSequence(seed).generate_state(len(splits)).tolist()
    results = Parallel(-1, "threading", return_as="generator")(
        delayed(_test)(*split, own_seed) for split, own_seed in zip(splits, seeds, strict=True)
    )
    scores = [
        (f"{level} %", f"{prefix}{learner}_percent", 100 * accuracy)
        for result, (level, prefix) in zip(
            track(results, "Growing forests", len(splits)), places, strict=True
        )
        for learner, accuracy in result.items()
    ]
    runs = pl.DataFrame(scores, ["repeated_rows", "column", "accuracy"], orient="row")
    return runs.pivot("column", index="repeated_rows", aggregate_function="mean")


def random_data(repeated_percent: int, seed: int) -> tuple[Floats, Flags]:
    """Uniform features and balanced labels, with a second copy of that share of each class."""
    metrics = np.random.default_rng(seed).random((ROWS, FEATURES))
    defective = np.arange(ROWS) % 2 == 1
    rows = np.concatenate([np.arange(ROWS), np.arange(ROWS * repeated_percent // 100)])
    return metrics[rows], defective[rows]


def _test(metrics: Floats, defective: Flags, test: Flags, seed: int) -> dict[str, float]:
    """Each learner's accuracy on the `test` rows, having trained on the others."""
    training, target = (metrics[~test], defective[~test]), metrics[test]
    # A tied vote of the trees is for the clean class, as in scikit-learn's forest.
    flagged = {
        "forest": forest.probability(*training, target, seed, _FEATURES_TRIED) > 0.5,
        "bayes": naive_bayes.probability(naive_bayes.fit(*training), target) >= 0.5,
    }
    return {name: float((flags == defective[test]).mean()) for name, flags in flagged.items()}
