import numpy as np
import polars as pl
import pytest

import dq

# Two releases on different scales, then one with no defect.
POOL = pl.DataFrame({"wmc": [1, 2, 3, 4, 10, 30, 7, 8], "loc": [5, 9, 70, 80, 100, 900, 1, 2]})
LABELS = ["no", "no", "yes", "yes", "no", "yes", "no", "no"]
GROUPS = list("aaaabbcc")


def weights(size=None, **groups):
    return dq.Recommended(size).fit(POOL, LABELS, **groups).model_.weights.tolist()


def test_the_rows_of_a_group_with_one_class_are_not_learned_from():
    assert dq.Recommended().fit(POOL, LABELS, GROUPS).sample_indices_.tolist() == [0, 1, 2, 3, 4, 5]


def test_without_groups_the_pool_is_one_dataset():
    assert weights() == weights(groups=[1] * 8) != weights(groups=GROUPS)


def test_releases_of_one_name_in_different_projects_stay_apart():
    assert weights(groups=["1.0"] * 8, projects=GROUPS) == pytest.approx(weights(groups=GROUPS))


def test_size_is_given_by_name_or_position_and_gains_weight():
    assert weights("loc") == weights(1)
    assert weights("loc")[1] > weights()[1]


@pytest.mark.parametrize("size", ["lines", 2, -1])
def test_a_size_column_that_is_not_there_is_refused(size):
    with pytest.raises(dq.DqError, match=r"no size column .* loc"):
        weights(size)


def test_groups_of_the_wrong_length_are_refused():
    with pytest.raises(ValueError, match="inconsistent numbers of samples"):
        weights(groups=GROUPS[1:])


def test_only_a_metric_that_varies_in_the_target_drives_its_scores():
    model = dq.Recommended().fit(POOL, LABELS, GROUPS)
    target = pl.DataFrame({"wmc": [3, 3], "loc": [10, 500]})
    assert model.predict(target).tolist() == ["no", "yes"]
    assert np.sign(model.contributions(target)).tolist() == [[0, -1], [0, 1]]
    assert model.predict(target[:1]).tolist() == ["no"]
