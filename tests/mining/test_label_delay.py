"""A mined label rests on later fixes, which must not reach a model that is tested before them."""

import pytest

import dq


def test_a_release_learns_only_from_releases_whose_labels_were_known_by_then(mined_mill, caplog):
    mined_mill("file")
    dq.experiment(method="previous_release,earlier_releases", learner="logistic_regression")
    pools = "select dataset, learned_from from experiment_methods where len(learned_from) > 0"
    assert dq.sql(pools).rows() == [("mill_1_2", ["mill_1_0"])] * 2
    assert "old enough for theirs to have been known" in caplog.text


def test_training_on_a_release_that_shares_its_fixes_with_the_test_is_named(mined_mill, caplog):
    mined_mill("file")
    dq.experiment(train="mill_1_0", test="mill_1_2", method="naive")
    assert "learn from the future" not in caplog.text
    dq.experiment(train="mill_1_1", test="mill_1_2", method="naive")
    assert "the labels of mill_1_1 rest on fixes that also label" in caplog.text


@pytest.mark.parametrize(("gap", "days"), [(None, 300), ("100d", 400)])
def test_a_change_is_learned_from_only_once_its_label_is_known(mined_mill, gap, days):
    mined_mill("change")
    dq.experiment(method="within_project", gap=gap, folds=8)
    first = dq.sql(
        "select day(min(time) - (select min(time) from mill_changes.modules)) "
        "from experiment_predictions join mill_changes.modules using (row_id)"
    ).item()
    assert days < first < days + 120
