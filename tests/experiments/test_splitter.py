import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import dq
from dq.estimators.splitter import LeakFreeKFold


def test_scikit_learn_accepts_it_and_memorising_stops_paying():
    random = np.random.default_rng(0)
    X, y = np.tile(random.random((100, 3)), (4, 1)), np.tile(random.choice(["yes", "no"], 100), 4)
    memory = KNeighborsClassifier(1)
    assert cross_val_score(memory, X, y, cv=StratifiedKFold(4)).mean() == 1
    assert cross_val_score(memory, X, y, cv=LeakFreeKFold(4)).mean() < 0.65
    search = GridSearchCV(memory, {"n_neighbors": [1, 3]}, cv=LeakFreeKFold(4, n_repeats=2)).fit(
        X, y
    )
    assert search.n_splits_ == 8
    assert search.best_score_ < 0.65


def test_its_folds_are_those_of_dq_folds_even_with_gaps(sample):
    dq.folds("synth_rover", folds=5, repeats=2, seed=7)
    folds = dq.sql(
        "select list(row_id - 1 order by row_id) from synth_rover.folds "
        "group by repeat, fold order by repeat, fold"
    )
    rows = dq.load("synth_rover", "prepared")
    splits = LeakFreeKFold(5, n_repeats=2, random_state=7).split(
        rows.drop("row_id", "defective"), rows["defective"]
    )
    assert [test.tolist() for _, test in splits] == folds.to_series().to_list()


@pytest.mark.parametrize(
    ("y", "message"), [([0, 1, 0, 1], "2 distinct rows"), ([0, 1, 2, 3], "4 classes")]
)
def test_data_that_cannot_be_split_is_refused(y, message):
    with pytest.raises(dq.DqError, match=message):
        list(LeakFreeKFold(3).split([[1], [1], [2], [2]], y))


def test_a_group_stays_in_one_fold_and_so_do_groups_that_share_a_row():
    groups = np.repeat(list("abcdef"), 4)
    X = np.arange(24.0)[:, None]
    X[4] = X[0]
    tests = [set(groups[test]) for _, test in LeakFreeKFold(5).split(X, np.arange(24) % 2, groups)]
    assert sorted(map(sorted, tests)) == [["a", "b"], ["c"], ["d"], ["e"], ["f"]]
