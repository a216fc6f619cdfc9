"""Where rows have a time, a model learns only from the past."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

import dq
from dq.experiments.methods import METHODS

START = datetime(2020, 1, 1)
PREDICTIONS = "from experiment_predictions where dataset = 'shop' order by all"


@pytest.fixture
def commits(modules):
    """`commits(seed, rows)` has a row a day, in shuffled order. `day` is also a metric."""

    def make(seed, rows=100, first=0):
        days = np.random.default_rng(seed).permutation(rows) + first
        dates = [START + timedelta(int(day)) for day in days]
        return modules(seed, rows).with_columns(day=days, date=pl.Series(dates))

    return make


@pytest.fixture
def timed(empty):
    def ingest(**frames):
        for name, frame in frames.items():
            dq.ingest(frame, name=name, time="date", keep="day", replace=True)

    return ingest


def days_of(spy):
    return [([row[-1] for row in train], [row[-1] for row in test]) for train, _, test in spy.calls]


@pytest.mark.parametrize(("gap", "latest"), [(None, [24, 49, 74]), ("30d", [19, 44])])
def test_each_block_is_predicted_from_the_rows_before_it(timed, commits, spy, gap, latest):
    timed(shop=commits(1))
    table = dq.experiment(method="within_project", learner=spy, folds=4, gap=gap, jobs=1)
    assert [sorted(train) for train, _ in days_of(spy)] == [[*range(day + 1)] for day in latest]
    assert [min(test) for _, test in days_of(spy)] == [25, 50, 75][-len(latest) :]
    scored = table.select("split", "repeats", pl.sum_horizontal("tp", "fp", "tn", "fn"))
    assert set(scored.rows()) == {("forward", 1, 25 * len(latest))}


def test_shuffled_folds_must_be_asked_for_and_say_what_they_do(timed, commits, spy, caplog):
    timed(shop=commits(1))
    dq.experiment(method="within_project", learner=spy, split="folds", repeats=1)
    assert all(max(train) > min(test) for train, test in days_of(spy))
    assert "learn from the future in shop" in caplog.text


def test_other_projects_teach_only_their_past_too(timed, commits, spy, caplog):
    timed(shop=commits(1), mill=commits(2, first=40))
    table = dq.experiment(method=[spy, "recommended"], folds=4, jobs=1)
    assert len(spy.calls) == 3
    assert all(max(train) < min(test) for train, test in days_of(spy))
    assert table.filter(method="recommended")["dataset"].to_list() == ["mill", "shop"]
    assert "No result for spy on shop: nothing to learn from is older" in caplog.text


def test_no_forward_prediction_changes_when_later_rows_or_labels_do(timed, commits):
    is_late, metrics = pl.col("day") >= 75, ["wmc", "rfc", "loc"]
    methods = [name for name in METHODS if "release" not in name]

    def changed(rows):
        """Late rows become early ones with the other label, which stage 5 would remove."""
        early = rows.sort("day").select(*metrics, bug=1 - pl.col("bug"))
        return rows.with_columns(
            pl.when(is_late).then(early[name].gather(rows["day"] % 25)).otherwise(name).alias(name)
            for name in early.columns
        )

    def with_gaps(rows):
        return rows.with_columns(pl.when(pl.col("day") % 9 > 0).then("wmc"))

    found = []
    for change in (lambda rows: rows, changed):
        frames = {"shop": commits(1), "mill": commits(2, 150, first=-50)}
        for name, rows in frames.items():
            shown = with_gaps(change(rows) if name == "shop" else rows)
            if name == "mill" and change is changed:
                shown = shown.with_columns(bug=pl.when(is_late).then(1).otherwise("bug"))
            dq.ingest(shown.drop("day"), name=name, time="date", effort="loc", replace=True)
        dq.sql("delete from experiment_predictions")
        dq.experiment(method=methods, folds=4, repeats=1)
        early = (frames["shop"]["day"] < 75).arg_true() + 1
        predicted = dq.sql(PREDICTIONS).drop("experiment")
        found.append((predicted.filter(pl.col("row_id").is_in(early.implode())), predicted))
    (before, all_before), (after, all_after) = found
    assert len(before) == 50 * len(methods)
    assert before.equals(after)
    assert not all_before.equals(all_after)


def test_rows_of_one_instant_share_a_block_and_undated_ones_are_in_none(timed, commits, caplog):
    day = pl.col("day")
    date = pl.when(day < 95).then(START + pl.duration(days=day // 30))
    timed(shop=commits(1).with_columns(date=date))
    assert dq.folds(repeats=3).select("split", "folds", "repeats").row(0) == ("forward", 4, 1)
    blocks = dq.sql(
        "select fold, min(day), max(day) from shop.folds join shop.prepared using (row_id) "
        "group by fold order by fold"
    )
    assert blocks.rows() == [(1, 0, 29), (2, 30, 59), (3, 60, 89), (4, 90, 94)]
    dq.experiment(method="within_project")
    assert "neither tested nor learned from: shop (5)" in caplog.text
    assert dq.folds(split="folds").select("split", "folds").row(0) == ("folds", 10)


def test_forward_splits_and_gaps_need_a_time(add, modules):
    add(shop=modules(1))
    for call, options in (
        (dq.folds, {"split": "forward"}),
        (dq.experiment, {"split": "forward"}),
        (dq.experiment, {"gap": "90d"}),
    ):
        with pytest.raises(dq.DqError, match="time"):
            call(**options)


def test_leak_cost_shows_what_shuffling_through_time_adds(timed, commits):
    # Labels come in spells, which a learner can look up only if it has seen the future.
    timed(shop=commits(1, 200).select("day", "date", bug=pl.col("day") // 10 % 2))
    mcc = dq.leak_cost(learner=KNeighborsClassifier(1), repeats=2).row(0, named=True)
    assert mcc["plain"] > 0.7 > 0.2 > mcc["leak_free"]
    assert mcc["from_time"] == pytest.approx(mcc["difference"], abs=0.15)
    assert mcc["repeats"] == 2


def test_the_splitter_gives_the_forward_splits_of_an_experiment(timed, commits, spy):
    rows = commits(1)
    timed(shop=rows)
    dq.experiment(method="within_project", learner=spy, folds=5, gap="25d", jobs=1)
    X, days = rows.select("wmc", "day"), rows["day"].to_numpy()
    splitter = dq.ForwardSplit(5, gap="25d")
    splits = splitter.split(X, groups=rows["date"])
    assert [(days[train].tolist(), days[test].tolist()) for train, test in splits] == days_of(spy)
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 3]}, cv=splitter)
    assert search.fit(X, rows["bug"], groups=rows["date"].to_numpy()).n_splits_ == 3


def test_kameis_changes_go_forward(data):
    dq.ingest(data / "kamei/bugzilla.csv")
    table = dq.experiment(method="within_project", learner="random_forest", repeats=1)
    forest = table.filter(method="within_project").row(0, named=True)
    assert forest["split"] == "forward"
    assert (forest["mcc"], forest["auc"]) == pytest.approx((0.37, 0.76), abs=0.025)


@pytest.mark.parametrize("early_rows", [5, 95])
def test_two_instants_are_enough_to_go_forward(timed, commits, early_rows):
    is_late = (pl.col("day") >= early_rows).cast(int)
    timed(shop=commits(1).with_columns(date=START + pl.duration(days=is_late)))
    assert dq.folds().select("split", "folds").row(0) == ("forward", 2)
    assert set(dq.experiment(method="cla")["split"]) == {"forward"}
