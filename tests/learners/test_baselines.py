import math

import numpy as np
import pytest

from dq.learners import baselines, transfer


def as_lists(prediction):
    return [values.tolist() for values in prediction]


def test_flag_all_flags_every_module_and_ranks_none_above_another():
    assert as_lists(baselines.flag_all(np.eye(2))) == [[1, 1], [True, True]]


def test_manual_down_puts_large_modules_first_and_manual_up_small_ones():
    size = np.array([10.0, 40, 20, 30])
    assert as_lists(baselines.manual_down(size)) == [[10, 40, 20, 30], [0, 1, 0, 1]]
    assert as_lists(baselines.manual_up(size)) == [[-10, -40, -20, -30], [1, 0, 1, 0]]


def test_modules_of_the_median_size_are_all_left_unflagged():
    size = np.array([1.0, 5, 5, 9])
    assert baselines.manual_down(size)[1].tolist() == [0, 0, 0, 1]
    assert baselines.manual_up(size)[1].tolist() == [1, 0, 0, 0]


def test_cla_counts_the_metrics_above_their_median():
    metrics = np.array([[1.0, 9, 7], [2, 1, 7], [3, 8, 7], [4, 2, 7]])
    assert as_lists(baselines.cla(metrics)) == [[1, 0, 2, 1], [0, 0, 1, 0]]


def test_log_metrics_keeps_zero_and_negative_values_finite_and_in_order():
    assert transfer.log_metrics(np.array([-9.0, 0, 1])) == pytest.approx(
        [-math.log(10), 0, math.log(2)]
    )
