import numpy as np
import polars as pl
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

import dq

WHOLE_TARGET = {"check_methods_subset_invariance": "The rows selected depend on the whole target."}
RANDOM_PARTS = {"check_methods_sample_order_invariance": "Rows fall into parts by their position."}
ESTIMATORS = {
    dq.AutoSpearman: {},
    dq.NaiveBayes: {},
    dq.NNFilter: WHOLE_TARGET,
    dq.Recommended: WHOLE_TARGET,
    dq.GIS: WHOLE_TARGET | RANDOM_PARTS,
}


@parametrize_with_checks(
    [estimator() for estimator in ESTIMATORS],
    expected_failed_checks=lambda estimator: ESTIMATORS[type(estimator)],
    xfail_strict=True,
)
def test_estimators_follow_scikit_learns_conventions(estimator, check):
    check(estimator)


@pytest.fixture
def pool():
    size = np.arange(400.0)
    return pl.DataFrame({"loc": size, "wmc": size // 7}), np.where(size >= 200, "yes", "no")


@pytest.mark.parametrize("estimator", [dq.NaiveBayes, dq.NNFilter, dq.GIS])
def test_a_frame_with_named_classes_is_predicted_in_those_names(estimator, pool):
    target = pl.DataFrame({"loc": [5.0, 390.0] * 20, "wmc": [0.0, 55.0] * 20})
    assert estimator().fit(*pool).predict(target).tolist() == ["no", "yes"] * 20


def test_the_nn_filter_names_the_rows_that_it_learns_from(pool):
    target = pl.DataFrame({"loc": [10.0, 304.0], "wmc": [1.0, 43.0]})
    rows = dq.NNFilter(k=3).fit(*pool).sample_indices(target)
    assert rows.tolist() == [9, 10, 11, 303, 304, 305]


def test_the_selections_of_gis_explain_its_predictions(pool):
    metrics, target = pool[0].to_numpy(), pool[0].to_numpy()[::9] + 0.5
    gis = dq.GIS(parts=3, mutation_probability=1, random_state=None).fit(metrics, pool[1])
    rebuilt, used = np.full(len(target), np.nan), set()
    for part in gis.selections(target):
        model = dq.NaiveBayes().fit(metrics[part.pool_rows], part.defective)
        rebuilt[part.target_rows] = model.predict_proba(target[part.target_rows])[:, 1]
        used.update(part.pool_rows)
    assert gis.predict_proba(target)[:, 1] == pytest.approx(rebuilt)
    assert gis.sample_indices(target).tolist() == sorted(used)


def test_a_grid_search_sets_the_parameters_of_gis(pool):
    grid = GridSearchCV(dq.GIS(), {"chromosome_share": [1e-6, 0.2]}, cv=2, error_score="raise")
    assert grid.fit(*pool).best_params_ == {"chromosome_share": 0.2}


@pytest.mark.parametrize("estimator", [dq.NNFilter(k=0), dq.GIS(population=1)])
def test_a_bad_parameter_is_refused_on_fitting(estimator, pool):
    with pytest.raises(dq.DqError, match="Give a whole number"):
        estimator.fit(*pool)


@pytest.mark.parametrize(
    "settings", [{"n_splits": 1}, {"n_splits": 500}, {"n_repeats": 0}, {"random_state": -1}]
)
def test_an_error_of_the_splitter_names_its_own_keyword(settings, pool):
    [keyword] = settings
    with pytest.raises(dq.DqError, match=keyword):
        list(dq.LeakFreeKFold(**settings).split(*pool))
