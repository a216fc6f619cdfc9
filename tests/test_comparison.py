import csv
import math
from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from dq.comparison import holm, paired, ranking

nan = math.nan


def test_a_paired_comparison_matches_a_case_worked_by_hand():
    # The differences are 1, 2, 3, -4 and 0. Of the 16 ways to sign the ranks 1 to 4, 7 give a
    # negative sum of 4 or less. Of the 25 pairs of values, the first method wins 14 and loses 9.
    result = paired([2, 4, 6, 4, 5], [1, 2, 3, 8, 5])
    assert (result.datasets, result.wins, result.ties, result.losses) == (5, 3, 1, 1)
    assert result.mean_difference == pytest.approx(0.4)
    assert result.p_value == pytest.approx(2 * 7 / 16)
    assert result.cohens_d == pytest.approx(0.4 / math.sqrt(5.84))
    assert result.cliffs_delta == pytest.approx((14 - 9) / 25)


def test_cohens_d_of_the_published_medians_is_that_of_the_gis_study(reference):
    with (reference / "hosseini2016.csv").open() as file:
        rows = list(csv.DictReader(file))
    gis, nn_filter, naive = (
        [float(row["f1"]) for row in rows if row["method"] == method]
        for method in ("gis", "nn_filter", "naive")
    )
    assert paired(gis, nn_filter).cohens_d == pytest.approx(0.698, abs=5e-4)
    assert paired(gis, naive).cohens_d == pytest.approx(0.754, abs=5e-4)


@pytest.mark.parametrize("datasets", [6, 13, 62])
def test_a_paired_comparison_agrees_with_scipy(datasets):
    a, b = np.random.default_rng(datasets).random((2, datasets))
    result = paired(a, b)
    assert result.p_value == pytest.approx(stats.wilcoxon(a, b).pvalue)
    assert result.cohens_d == pytest.approx(stats.ttest_rel(a, b).statistic / (datasets - 1) ** 0.5)
    assert result.cliffs_delta == pytest.approx(
        2 * stats.mannwhitneyu(a, b).statistic / datasets**2 - 1
    )


def test_a_dataset_without_a_value_is_left_out():
    assert paired([1, nan, 5, 7], [0, 1, 2, None]) == paired([1, 5], [0, 2])
    assert ranking([[1, 2], [nan, 0], [3, 4]]) == ranking([[1, 2], [3, 4]])


def test_values_that_differ_by_rounding_alone_tie():
    np.testing.assert_equal(
        astuple(paired([0.3 - 0.1, 0.5], [0.2, 0.5])), (2, 0, 2, 0, 0, 1, nan, 0)
    )
    assert ranking([[0.3 - 0.1, 0.2]]).mean_ranks == (1.5, 1.5)


def test_one_or_two_datasets_are_no_evidence():
    np.testing.assert_equal(astuple(paired([0.75], [0.25])), (1, 1, 0, 0, 0.5, 1, nan, 1))
    assert paired([0.9, 0.8], [0.1, 0.2]).p_value == 0.5


def test_what_cannot_be_compared_is_nan():
    assert math.isnan(paired([nan], [1]).p_value)
    assert np.isnan(ranking([[nan, 1]]).mean_ranks).all()
    assert math.isnan(ranking([[1], [2]]).critical_difference)


def test_holm_keeps_the_order_caps_at_one_and_does_not_count_nan():
    np.testing.assert_allclose(holm([0.01, nan, 0.011, 0.7, 0.6]), [0.04, nan, 0.04, 1, 1])
    assert holm([]).size == 0


def test_the_best_method_has_rank_one_and_ties_share_their_ranks():
    assert ranking([[0.9, 0.5, 0.1], [0.9, 0.2, 0.2]]).mean_ranks == (1, 2.25, 2.75)


def test_friedmans_test_agrees_with_scipy_when_values_tie():
    values = np.random.default_rng(0).integers(0, 4, (15, 4))
    assert ranking(values).p_value == pytest.approx(stats.friedmanchisquare(*values.T).pvalue)


def test_methods_that_always_tie_do_not_differ():
    assert ranking(np.ones((5, 3))).p_value == 1


@pytest.mark.parametrize(("methods", "q"), [(2, 1.960), (4, 2.569), (10, 3.164)])
def test_the_critical_difference_uses_nemenyis_tabulated_values(methods, q):
    expected = q * math.sqrt(methods * (methods + 1) / (6 * 14))
    assert ranking(np.ones((14, methods))).critical_difference == pytest.approx(expected, rel=1e-3)
