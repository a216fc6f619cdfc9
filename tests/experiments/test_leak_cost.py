import polars as pl
import pytest
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier

import dq
from dq import database
from dq.analysis import stored


def test_a_learner_that_memorises_scores_only_under_plain_folds(add, modules):
    noise = modules(1, 100).with_columns(pl.col("bug").shuffle(seed=1))
    add(shop=pl.concat([noise] * 5))
    mcc = dq.leak_cost(learner=KNeighborsClassifier(1), repeats=3).row(0, named=True)
    assert (mcc["measure"], mcc["plain"]) == ("mcc", pytest.approx(1, abs=0.02))
    assert abs(mcc["leak_free"]) < 0.25
    assert 0.6 < mcc["low"] < mcc["difference"] < mcc["high"]


def test_the_interval_is_that_of_a_paired_t_test_and_is_stored(sample, run):
    rows = run("leak-cost", "synth_rover", "--learner", "naive_bayes", "--format", "json").json
    results = dq.sql("from experiment_results order by repeat")
    assert results.select(pl.sum_horizontal("tp", "fp", "tn", "fn")).unique().item() == 507
    plain, free = (results.filter(method=m)["auc"] for m in ("plain_folds", "leak_free_folds"))
    [auc] = [row for row in rows if row["measure"] == "auc"]
    assert (auc["plain"], auc["leak_free"]) == pytest.approx((plain.mean(), free.mean()))
    interval = stats.ttest_rel(plain, free).confidence_interval()
    assert (auc["low"], auc["high"]) == pytest.approx(tuple(interval))
    with database.reading(None) as con:
        [found] = stored.experiments(con, "leak_cost")
        assert stored.leak_costs(con, found["experiment"]).to_dicts() == rows
        assert not stored.experiments(con)


def test_one_repeat_is_too_few_for_an_interval():
    with pytest.raises(dq.DqError, match="at least 2 repeats"):
        dq.leak_cost(repeats=1)


def test_few_repeats_come_with_a_caution(sample, run):
    command = ("leak-cost", "synth_elm", "--learner", "naive_bayes")
    assert "very wide" in run(*command, "--repeats", 2).stderr
    assert "very wide" not in run(*command).stderr


@pytest.mark.parametrize(
    ("columns", "reason"),
    [({"bug": 0}, "needs both classes"), ({"wmc": 1, "rfc": 2, "loc": 3}, "cannot be split")],
)
def test_a_dataset_that_cannot_be_scored_fails_and_says_why_once(
    add, modules, run, columns, reason
):
    add(shop=modules(1).with_columns(**columns))
    done = run("leak-cost", "--learner", "naive_bayes", status=2)
    assert (done.stdout, done.stderr.count(reason)) == ("", 1)
