"""Section IV.D of Gray et al.: random data, which has nothing to learn, with some rows repeated."""

import numpy as np
import polars as pl
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier

from dq import database
from dq.experiments import classifiers
from dq.experiments.classifiers import Classifier
from dq.experiments.pools import Pool
from dq.leakage import folds
from dq.measures import Flags, Floats
from dq.progress import track

ROWS, FEATURES = 1000, 10
REPEATED_PERCENTS = (0, 25, 50, 75, 100)
# Weka tries log2(features) + 1 of the features at each split.
LEARNERS = {"forest": RandomForestClassifier(100, max_features=4), "bayes": "naive_bayes"}


def accuracies(repeats: int, seed: int) -> pl.DataFrame:
    """For each level of repeats, percent accuracy over `repeats` runs of 10-fold validation."""
    places, splits = [], []
    with database.scratch() as con:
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
    # Processes, not threads: a forest of small trees holds the GIL for much of its time.
    results = Parallel(n_jobs=-1, return_as="generator")(
        delayed(_test)(LEARNERS, *split, own_seed)
        for split, own_seed in zip(splits, seeds, strict=True)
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


def _test(
    learners: dict[str, str | Classifier], metrics: Floats, defective: Flags, test: Flags, seed: int
) -> dict[str, float]:
    """Each learner's accuracy on the `test` rows, having trained on the others."""
    one_source = np.zeros(len(metrics), np.int64)
    pool = Pool(metrics, defective, one_source, one_source).take(~test)
    accuracy = {}
    for name, learner in learners.items():
        _, flagged = classifiers.choose(learner).fit_predict(pool, metrics[test], seed)
        accuracy[name] = float((flagged == defective[test]).mean())
    return accuracy
