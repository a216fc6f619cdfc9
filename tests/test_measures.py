import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from dq import measures

quick = settings(derandomize=True, max_examples=60, deadline=None)
# Few distinct scores, so that most cases have ties.
module = st.tuples(st.booleans(), st.booleans(), st.integers(0, 3), st.integers(0, 30))


def score(defective, flagged=None, scores=None, size=None):
    """By default nothing is flagged, and the modules are ranked as they are written."""
    return measures.score(
        np.array(defective, dtype=bool),
        np.array(flagged or [0] * len(defective), dtype=bool),
        np.array(scores or range(len(defective), 0, -1), dtype=float),
        size and np.array(size, dtype=float),
        np.array(defective, dtype=float),
    )


def undefined(result):
    return {name for name, value in result.items() if value is None}


def test_the_measures_of_flags_match_a_case_worked_by_hand():
    result = score([1, 1, 1, 1, 1, 0, 0, 0, 0, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0])
    assert [result[count] for count in ("tp", "fp", "tn", "fn")] == [3, 1, 4, 2]
    assert {name: result[name] for name in measures.OF_FLAGS} == pytest.approx(
        {
            "recall": 0.6,
            "precision": 0.75,
            "f1": 2 / 3,
            "gmean": math.sqrt(0.45),
            "false_alarm_rate": 0.2,
            "g_measure": 2 * 0.6 * 0.8 / 1.4,
            "mcc": 10 / math.sqrt(600),
        }
    )


@quick
@given(st.lists(module, max_size=30))
def test_measures_agree_with_scikit_learn(modules):
    defective, flagged, scores, _ = zip(
        (True, True, 1, 1), (False, True, 2, 1), *modules, strict=True
    )
    result = score(defective, flagged, scores)
    assert result["recall"] == pytest.approx(metrics.recall_score(defective, flagged))
    assert result["precision"] == pytest.approx(metrics.precision_score(defective, flagged))
    assert result["f1"] == pytest.approx(metrics.f1_score(defective, flagged))
    assert result["mcc"] == pytest.approx(metrics.matthews_corrcoef(defective, flagged))
    assert result["auc"] == pytest.approx(metrics.roc_auc_score(defective, scores))


def test_flagging_nothing_scores_zero_and_leaves_only_precision_undefined():
    result = score([1, 0, 0], size=[1, 2, 3])
    assert undefined(result) == {"precision"}
    assert [result[name] for name in ("recall", "f1", "gmean", "g_measure", "mcc")] == [0] * 5


def test_flagging_everything_is_no_better_than_chance():
    result = score([1, 1] + [0] * 8, [1] * 10, [1] * 10, [7] * 10)
    assert [result[name] for name in ("mcc", "auc", "popt", "recall_at_20")] == [0, 0.5, 0.5, 0.2]


def test_a_dataset_of_one_class_leaves_undefined_what_needs_the_other():
    clean, defective = score([0, 0], [1, 0], size=[1, 2]), score([1, 1], [1, 0], size=[1, 2])
    assert undefined(clean) == set(measures.NAMES) - {"precision", "false_alarm_rate"}
    assert undefined(defective) == {"false_alarm_rate", "g_measure", "mcc", "auc"}


def test_no_modules_leave_every_measure_undefined():
    assert undefined(score([])) == set(measures.NAMES)


@pytest.mark.parametrize("size", [None, [0, 0], [5, -1], [5, math.nan], [5, math.inf]])
def test_effort_is_undefined_without_usable_sizes(size):
    assert undefined(score([1, 0], [1, 0], size=size)) == set(measures.OF_EFFORT)


def test_mcc_does_not_overflow_on_millions_of_modules():
    assert measures.mcc(*np.array([3, 1, 3, 1]) * 10**6) == pytest.approx(0.5)


def test_effort_measures_match_a_case_worked_by_hand():
    # Of 100 lines, the defective modules span 5-20 and 20-60. The areas under the curves are
    # 0.7375 for this order, 0.7875 for the best (0-15, 15-55) and 0.2125 for the worst.
    result = score([0, 1, 1, 0], size=[5, 15, 40, 40])
    assert result["recall_at_20"] == 0.5
    assert result["popt"] == pytest.approx((0.7375 - 0.2125) / (0.7875 - 0.2125))
    assert result["initial_false_alarms"] == 1


def test_a_module_that_the_budget_cuts_short_is_not_found():
    assert score([1, 0], size=[21, 79])["recall_at_20"] == 0


def test_popt_is_one_for_the_best_order_and_zero_for_the_worst():
    assert score([1, 1, 0], size=[2, 9, 4])["popt"] == pytest.approx(1)
    assert score([0, 1, 1], size=[4, 9, 2])["popt"] == pytest.approx(0)


@quick
@given(st.lists(module, min_size=1, max_size=4), st.booleans())
def test_tied_scores_give_the_mean_over_every_order_of_the_ties(modules, is_one_size_a_score):
    modules = [(True, True, 1, 3), *modules]
    names = ["auc", "popt", "initial_false_alarms"]
    if is_one_size_a_score:
        modules = [(*module[:3], 1 + module[2] ** 3) for module in modules]
        names.append("recall_at_20")
    defective, flagged, scores, size = zip(*modules, strict=True)
    tied = score(defective, flagged, scores, size)
    untied = [
        score(defective, flagged, list(np.add(scores, np.divide(order, 10))), size)
        for order in itertools.permutations(range(len(modules)))
    ]
    for name in set(names) - undefined(tied):
        assert tied[name] == pytest.approx(np.mean([result[name] for result in untied]))


@quick
@given(st.lists(module, min_size=1, max_size=30), st.data())
def test_row_order_never_matters(modules, data):
    shuffled = data.draw(st.permutations(modules))
    expected = score(*zip(*modules, strict=True))
    assert score(*zip(*shuffled, strict=True)) == pytest.approx(expected)


def test_measures_of_effort_can_weigh_by_bug_count():
    bugs, size = np.array([1.0, 0, 3]), np.array([10.0, 30, 60])
    found = measures.score(bugs > 0, bugs > 0, np.array([3.0, 2, 1]), size, bugs)
    assert (found["recall_at_20"], found["bugs_at_20"]) == (0.5, 0.25)
    # A bug is reached after 53.75 lines on average, at best after 31.25, at worst after 68.75.
    assert found["popt_bugs"] == pytest.approx((68.75 - 53.75) / (68.75 - 31.25))
