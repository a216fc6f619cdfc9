"""Any training set with any learner, the bootstrap, and ranking under a budget."""

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import dq


def test_several_learners_run_side_by_side_as_each_does_alone(add, modules):
    add(shop_1=modules(1), shop_2=modules(2))
    both = dq.experiment(method="previous_release", learner=["naive_bayes", ("mine", GaussianNB())])
    for name, learner in (("naive_bayes", "naive_bayes"), ("mine", GaussianNB())):
        alone = dq.experiment(method="previous_release", learner=learner).drop_nulls("pool_rows")
        assert (
            both.filter(method=f"previous_release+{name}")
            .drop("method")
            .equals(alone.drop("method"))
        )
    assert len(dq.compare(1, against="previous_release+mine")) == 3


def test_named_sides_are_the_only_source_and_the_only_target(add, modules, spy, caplog):
    add(shop_1=modules(1), shop_2=pl.concat([modules(2), modules(1).head(2)]), mill=modules(3))
    table = dq.experiment(train="shop_2", test=["shop_1"], learner=spy, method="naive")
    [(train, _, test)] = spy.calls
    assert (train, test) == tuple(modules(i).drop("bug").to_numpy().tolist() for i in (2, 1))
    assert set(table["dataset"]) == {"shop_1"}
    assert "shop_2 is a later release" in caplog.text
    assert "within_project" not in dq.experiment(train="mill", test="shop_1", repeats=1)["method"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"train": "synth_elm"}, "Give both"),
        ({"train": "synth_elm", "test": "synth_elm"}, "on both sides"),
        ({"train": "synth_elm", "test": "synth_birch", "method": "within_project"}, "its own"),
        ({"train_label": "nothing"}, "has no column nothing"),
        ({"split": "random"}, "no split named"),
        ({"gap": "90"}, "a number and a unit"),
        ({"gap": "90d", "split": "folds"}, "needs forward splits"),
        ({"settings": {"effort_aware": {"budget": 20}}}, "from 0 to 1"),
    ],
)
def test_a_design_that_makes_no_sense_is_refused(sample, options, message):
    with pytest.raises(dq.DqError, match=message):
        dq.experiment(**options)


def test_one_label_is_learned_from_and_the_other_tested_on(modules, spy):
    guessed = pl.when(pl.col("wmc") > 10).then((pl.col("rfc") % 3 == 0).cast(int))
    source, target = (modules(seed).with_columns(guessed=guessed) for seed in (1, 2))
    for name, rows in (("mill", source), ("shop", target)):
        dq.ingest(rows, name=name, label="bug")
    table = dq.experiment(method=[spy], train="mill", test="shop", train_label="GUESSED")
    [(train, labels, _)] = spy.calls
    known = source.drop_nulls("guessed")
    assert (train, labels) == (known["wmc", "rfc", "loc"].to_numpy().tolist(), [*known["guessed"]])
    assert table["tp"][0] == target["bug"].sum()


def test_a_view_to_train_on_leaves_the_test_rows_alone(add, modules, spy):
    add(shop=modules(1))
    dq.sql("create view shop.small as from shop.prepared where loc < 3000")
    dq.experiment(method="within_project", learner=spy, train_view="small", repeats=1)
    assert max(row[2] for train, _, _ in spy.calls for row in train) < 3000
    assert sum(len(test) for _, _, test in spy.calls) == 60


@pytest.mark.parametrize("is_in_pipeline", [False, True])
def test_groups_reach_an_inner_search(add, modules, is_in_pipeline):
    groups = []

    class Watched(GroupKFold):
        def split(self, X, y, **given):
            groups.append(len(set(given["groups"])))
            return super().split(X, y, **given)

    search = GridSearchCV(LogisticRegression(), {"C": [0.1, 1]}, cv=Watched(2))
    learner = make_pipeline(StandardScaler(), search) if is_in_pipeline else search
    add(shop_1=modules(1), shop_2=modules(2), shop_3=modules(3))
    table = dq.experiment(method="earlier_releases", learner=learner, repeats=1)
    assert table["pool_rows"].count() == 2
    assert sorted(groups) == [2, 60]


def test_the_bootstrap_tests_on_what_it_did_not_draw(add, modules, spy):
    add(shop=pl.concat([modules(1, 200)] * 2))
    options = {"method": "within_project", "split": "bootstrap", "view": "prepared"}
    dq.experiment(**options, learner=spy, repeats=20)
    for train, _, test in spy.calls:
        assert len(train) == 400
        assert not set(map(tuple, train)) & set(map(tuple, test))
        assert len(set(map(tuple, train + test))) == 200
    assert np.mean([len(test) for _, _, test in spy.calls]) / 400 == pytest.approx(
        1 / np.e, abs=0.02
    )
    assert len({str(test) for _, _, test in spy.calls}) == 20


def test_under_the_bootstrap_every_method_is_scored_on_the_rows_that_were_not_drawn(add, modules):
    add(shop=pl.concat([modules(1)] * 2), mill=modules(2).drop("rfc"))
    options = {"method": "within_project,naive,gis", "split": "bootstrap", "repeats": 4}
    dq.experiment(**options)
    tested = dq.sql(
        "select repeat, list(row_id order by row_id) as row_ids from experiment_predictions "
        "where dataset = 'shop' group by method, repeat"
    )
    assert len(tested) == 5 * 4
    assert tested.n_unique() == tested["row_ids"].n_unique() == 4
    assert tested["row_ids"].list.len().max() < 70
    dq.experiment(**options | {"method": "cla"})
    assert len(dq.compare([1, 2], ranks=True)) == 6
    dq.experiment(**options | {"method": "cla", "seed": 1})
    with pytest.raises(dq.DqError, match=r"different rows.*seed= and repeats="):
        dq.compare([1, 3])


def test_stored_predictions_give_the_stored_scores(sample):
    table = dq.experiment("synth_rover", method="within_project", repeats=1)
    rows = dq.sql(
        "from experiment_predictions join synth_rover.prepared using (row_id) "
        "where method = 'within_project'"
    )
    scored = table.row(0, named=True)
    assert roc_auc_score(rows["defective"], rows["score"]) == pytest.approx(scored["auc"])
    assert len(rows.filter("flagged", "defective")) == scored["tp"]
    assert len(rows) == len(dq.load("synth_rover", "stage4_no_impossible_rows"))


def test_effort_is_unknown_where_the_size_has_a_gap(add, modules):
    add(shop=modules(1).with_columns(pl.when(pl.int_range(60) > 0).then("loc")))
    table = dq.experiment(method="cla")
    assert (table["popt"].count(), table["auc"].count()) == (0, 3)


def test_a_measure_of_effort_gets_its_own_verdict_and_table(sample, run):
    done = run("experiment", "--method", "recommended", "--measure", "popt", "--format", "latex")
    assert "In mean Popt, recommended fails to beat manual_up" in done.stderr
    assert "F1" not in done.stderr
    assert r"Method & MCC & Recall at 20 \% & Popt & Initial false alarms" in done.stdout


def test_a_budget_goes_further_by_risk_for_each_line_and_says_what_to_expect(sample, caplog):
    dq.export("synth_elm", "mine.csv", view="prepared")
    defective = dq.load("synth_elm", "prepared").filter("defective")["row_id"].implode()
    ranked = dq.predict("mine.csv", budget="20%")
    assert ranked.filter("flagged")["size"].sum() <= ranked["size"].sum() / 5
    found = ranked.filter(pl.col("row_id").is_in(defective))["flagged"].mean()
    by_score = dq.predict("mine.csv").with_columns(read=pl.col("size").cum_sum() / pl.sum("size"))
    assert found > 0.25 > (by_score.filter(pl.col("row_id").is_in(defective))["read"] <= 0.2).mean()
    assert "% of their defective modules in the first 20% of their lines" in caplog.text
