import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from dq.learners import recommended
from dq.learners.coding import encode

pytestmark = pytest.mark.filterwarnings("error")
quick = settings(derandomize=True, max_examples=25, deadline=None)


def release(seed, rows=200, columns=4):
    """Skewed counts with many ties, where the second metric alone causes defects."""
    random = np.random.default_rng(seed)
    latent = random.normal(size=(rows, columns))
    return np.exp(latent + 1).round(), latent[:, 1] + random.normal(size=rows) / 2 > 0.7


def fit(releases, projects=None, size=None):
    metrics, defective = map(np.concatenate, zip(*releases, strict=True))
    datasets = np.repeat(range(len(releases)), [len(labels) for _, labels in releases])
    projects = datasets if projects is None else np.array(projects)[datasets]
    return recommended.fit(metrics, defective, datasets, projects, size)


POOL = [release(seed) for seed in range(100, 108)]
MODEL = fit(POOL, size=0)


def test_standardising_matches_a_case_worked_by_hand():
    # The excesses are 0, 2, 6; the offset is half of 4; so the logs are those of 2, 4 and 8.
    scaled = recommended.standardise(encode(np.array([[5.0, 0.1], [7, 0.1], [11, 0.1]])))
    np.testing.assert_allclose(scaled.T, [[-(1.5**0.5), 0, 1.5**0.5], [0, 0, 0]], atol=1e-12)


@quick
@given(st.integers(0, 99), st.integers(1, 30))
def test_values_of_rows_that_were_left_out_do_not_affect_the_scale(seed, rows):
    metrics, _ = release(seed, 30)
    table = encode(metrics)
    found = recommended.standardise(table._replace(codes=table.codes[:rows]))
    np.testing.assert_allclose(found, recommended.standardise(encode(metrics[:rows])), atol=1e-12)


@pytest.mark.parametrize("columns", [3, 40, 60])
def test_the_weights_blend_scikit_learns_ridge_with_the_rule_of_thumb(columns):
    # 20 modules in each class are worth 10 / (10 + 10), against the rule's 2: a trust of 1/5.
    defective = np.arange(40) < 20
    metrics = np.random.default_rng(0).random((40, columns)) + defective[:, None]
    scaled = recommended.standardise(encode(metrics))
    ridge = Ridge(alpha=40).fit(scaled, np.where(defective, 2, -2))
    assert fit([(metrics, defective)]).weights == pytest.approx(ridge.coef_ / 5 + 0.8 / columns)


def test_the_metric_that_causes_defects_outweighs_size():
    target, defective = release(0)
    assert MODEL.weights.argmax() == 1
    assert roc_auc_score(defective, recommended.predict(MODEL, target)[0]) > 0.9


def test_one_source_can_show_that_less_of_a_metric_is_worse():
    (source, labels), (target, defective) = release(0), release(1)
    scores, _ = recommended.predict(fit([(-source[:, [1]], labels)]), -target[:, [1]])
    assert roc_auc_score(defective, scores) > 0.9


@quick
@given(st.integers(0, 99), st.lists(st.floats(1e-6, 1e6), min_size=4, max_size=4))
def test_the_units_of_the_target_do_not_matter(seed, units):
    target, _ = release(seed)
    scores, flagged = recommended.predict(MODEL, target)
    rescaled, reflagged = recommended.predict(MODEL, (target + 1) * units)
    assert (rescaled.argsort(kind="stable") == scores.argsort(kind="stable")).all()
    assert (reflagged == flagged).all()


@quick
@given(st.integers(0, 99), st.integers(1, 50))
def test_the_row_order_of_the_target_does_not_matter(seed, rows):
    target, _ = release(seed, rows)
    order = np.random.default_rng(seed).permutation(rows)
    expected = np.array(recommended.predict(MODEL, target))[:, order]
    np.testing.assert_allclose(recommended.predict(MODEL, target[order]), expected)


def test_the_units_of_each_source_and_the_row_order_of_the_pool_do_not_matter():
    metrics, defective = map(np.concatenate, zip(*POOL, strict=True))
    codes = np.repeat(range(8), 200)
    order = np.random.default_rng(0).permutation(len(codes))
    columns = (metrics * 10.0 ** codes[:, None], defective, codes, codes)
    model = recommended.fit(*(column[order] for column in columns), size=0)
    assert model.weights == pytest.approx(MODEL.weights)


def test_contributions_add_up_to_how_far_the_logit_is_above_the_average():
    target, _ = release(0)
    scores, _ = recommended.predict(MODEL, target)
    logits = np.log(scores / (1 - scores))
    sums = recommended.contributions(MODEL, target).sum(axis=1)
    np.testing.assert_allclose(sums, logits - logits.mean(), atol=1e-9)


def test_four_releases_of_a_project_count_as_two_projects():
    row_weights = fit([release(0)] * 5, projects=[0, 0, 0, 0, 1]).row_weights
    assert row_weights[-200:].sum() == pytest.approx(1 / 3)


@pytest.mark.parametrize("label", [False, True])
def test_a_source_of_one_class_is_not_used(label):
    model = fit([*POOL, (release(0)[0], np.full(200, label))], size=0)
    assert model.weights == pytest.approx(MODEL.weights)
    assert not model.row_weights[-200:].any()


@pytest.mark.parametrize("rows", [0, 5])
@pytest.mark.parametrize(("size", "weights"), [(None, [0.5, 0.5]), (1, [0.25, 0.75])])
def test_a_pool_with_nothing_to_learn_from_leaves_the_rule_of_thumb(rows, size, weights):
    model = fit([(np.ones((rows, 2)), np.zeros(rows, dtype=bool))], size=size)
    assert model.weights.tolist() == weights


@pytest.mark.parametrize("rows", [1, 3])
def test_modules_that_cannot_be_told_apart_score_a_half_and_are_not_flagged(rows):
    scores, flagged = recommended.predict(MODEL, np.full((rows, 4), 0.1))
    assert (scores.tolist(), flagged.any()) == ([0.5] * rows, False)


@pytest.mark.parametrize(("small", "large"), [(1, 1), (9, 2), (2, 9)])
def test_the_flags_start_at_the_gap_between_two_groups(small, large):
    size = np.r_[np.arange(small), 1000 + np.arange(large)].astype(float)
    _, flagged = recommended.predict(MODEL, np.tile(size[:, None], 4))
    assert flagged.tolist() == [False] * small + [True] * large


def test_one_absurd_value_does_not_hide_the_rest():
    target, defective = release(0)
    target[0, 1] = 1e9
    scores, flagged = recommended.predict(MODEL, target)
    assert roc_auc_score(defective, scores) > 0.85
    assert flagged.mean() > 0.2


def test_thousands_of_metrics_and_few_rows_still_single_out_the_cause():
    assert fit([release(seed, 100, 3000) for seed in range(3)]).weights.argmax() == 1
