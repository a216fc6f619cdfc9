import numpy as np
import polars as pl
import pytest

import dq
from dq.experiments.methods import METHODS

ONCE = {"repeats": 1, "jobs": 1}


def call_on(spy, frame, *metrics):
    """The spy's one call whose test rows are those of `frame`."""
    [call] = [call for call in spy.calls if call[2] == frame.select(metrics).to_numpy().tolist()]
    return call


def row_of(table, dataset, method):
    return table.row(
        by_predicate=(pl.col("dataset") == dataset) & (pl.col("method") == method), named=True
    )


def rows_scored(table, dataset, method="flag_all"):
    row = row_of(table, dataset, method)
    return row["tp"] + row["fp"] + row["tn"] + row["fn"]


def test_repeated_rows_are_tested_unless_a_view_without_them_is_named(add, modules):
    add(shop=pl.concat([modules(1), modules(1).head(15)]))
    assert rows_scored(dq.experiment(method="cla"), "shop") == 75
    assert rows_scored(dq.experiment(method="cla", view="clean"), "shop") == 60


@pytest.mark.parametrize("allow_overlap", [False, True])
def test_folds_keep_rows_together_that_are_equal_in_the_chosen_metrics(
    add, modules, spy, allow_overlap
):
    add(shop=modules(1, 200))
    dq.experiment(
        method="within_project", metrics="wmc", learner=spy, allow_overlap=allow_overlap, **ONCE
    )
    assert len(spy.calls) == 10
    assert sum(len(test) for _, _, test in spy.calls) == 200
    leaks = [row for train, _, test in spy.calls for row in test if row in train]
    assert bool(leaks) == allow_overlap


def test_folds_keep_rows_together_that_become_equal_when_gaps_are_filled(add, spy):
    # The median of wmc is 5, so each of the last 20 rows becomes one of the first 20.
    loc = [*range(100, 300, 10)]
    add(shop=pl.DataFrame({"wmc": [5] * 20 + [None] * 20, "loc": loc * 2, "bug": [0, 1] * 20}))
    dq.experiment(method="within_project", learner=spy, **ONCE)
    assert sum(len(test) for _, _, test in spy.calls) == 40
    assert not [row for train, _, test in spy.calls for row in test if row in train]


@pytest.mark.parametrize(
    ("method", "source"), [("naive", "mill"), ("nn_filter", "mill"), ("earlier_releases", "shop_1")]
)
def test_pool_rows_equal_to_a_target_row_are_left_out_and_counted(
    add, modules, spy, method, source
):
    target = modules(1)
    twins = target.head(7).with_columns(pl.col("rfc") + 1)
    add(shop_2=target, **{source: pl.concat([modules(2), twins])})
    table = dq.experiment(method=method, metrics="wmc,loc", learner=spy, **ONCE)
    train, _, test = call_on(spy, target, "wmc", "loc")
    assert not [row for row in test if row in train]
    counted = row_of(table, "shop_2", method)
    assert (counted["overlap_rows"], counted["pool_rows"]) == (7, 60)


def test_every_method_with_a_pool_loses_the_equal_rows_unless_overlap_is_allowed(
    add, modules, caplog
):
    add(shop=modules(1), mill=pl.concat([modules(2), modules(1).head(7)]))
    pooled = [name for name, method in METHODS.items() if method.training == "other_projects"]
    for allow_overlap, counts in ((False, (60, 7)), (True, (67, 0))):
        table = dq.experiment(method=pooled, allow_overlap=allow_overlap, **ONCE)
        rows = table.filter(pl.col("method").is_in(pooled), dataset="shop")
        assert rows.select("pool_rows", "overlap_rows").rows() == [counts] * len(pooled)
    assert "equal a test row are left out: 7" in caplog.text


def test_shared_sums_give_each_target_the_model_of_its_own_pool_alone(add, modules):
    common = modules(9, 6)
    frames = {
        name: pl.concat([modules(seed), common[seed : seed + 2]])
        for seed, name in enumerate(["farm", "mill", "shop_1", "shop_2", "yard"])
    }
    add(**frames)
    dq.experiment(method="recommended")
    scores = dq.sql("from experiment_predictions where method = 'recommended' order by row_id")
    metrics = ["wmc", "rfc", "loc"]
    for name, target in frames.items():
        pool = pl.concat(
            rows.join(target, metrics, "anti").with_columns(dataset=pl.lit(other))
            for other, rows in frames.items()
            if other[:4] != name[:4]
        )
        model = dq.Recommended(size="loc").fit(
            pool[metrics], pool["bug"], pool["dataset"], pool["dataset"].str.head(4)
        )
        expected = model.predict_proba(target[metrics])[:, 1]
        assert scores.filter(dataset=name)["score"].to_numpy() == pytest.approx(expected, abs=1e-9)


def test_stage_5_compares_no_row_with_another_datasets(add, modules):
    flipped = modules(1).head(7).with_columns(bug=1 - pl.col("bug"))
    add(shop=modules(1), mill=pl.concat([modules(2), flipped]), farm=modules(3))
    assert row_of(dq.experiment(method="naive"), "farm", "naive")["pool_rows"] == 127


def test_a_pool_holds_no_release_of_the_targets_project(add, modules, spy):
    add(shop_1=modules(1), shop_2=modules(2), mill=modules(3))
    dq.experiment(method=[spy], **ONCE)
    train, labels, _ = call_on(spy, modules(2), "wmc", "rfc", "loc")
    assert train == modules(3).drop("bug").to_numpy().tolist()
    assert labels == modules(3)["bug"].to_list()


def test_earlier_releases_are_those_of_a_lower_version(add, modules, caplog):
    add(
        shop_init=modules(1, 20), shop_1_2=modules(2, 30), shop_1_10=modules(3, 40), mill=modules(4)
    )
    table = dq.experiment(method="earlier_releases").filter(method="earlier_releases")
    assert dict(table.select("dataset", "pool_rows").rows()) == {"shop_1_2": 20, "shop_1_10": 50}
    assert "No result for earlier_releases on mill and shop_init" in caplog.text


@pytest.mark.parametrize("metrics", ["all", "wmc,rfc,loc"])
def test_a_metric_that_cleansing_dropped_is_still_available(add, modules, spy, metrics):
    target = modules(1).with_columns(wmc=3, rfc="loc")
    add(shop=target, mill=modules(2))
    assert dq.load("shop").columns == ["row_id", "rfc", "defective"]
    dq.experiment(method=[spy], metrics=metrics, **ONCE)
    assert len(call_on(spy, target, "wmc", "rfc", "loc")[0]) == 60


def test_a_dropped_metric_comes_back_with_the_fill_of_stage_3(add, modules, spy):
    add(
        shop=modules(1).with_columns(decision_count=0, decision_density=pl.lit(None, pl.Float64)),
        mill=modules(2).with_columns(decision_count="wmc", decision_density=pl.col("rfc") / 7),
    )
    dq.experiment(method=[spy], metrics="loc,decision_density", **ONCE)
    assert call_on(spy, modules(1).with_columns(filled=0), "loc", "filled")


def test_a_view_of_ones_own_gives_no_label_or_identifier_away(add, modules, spy):
    add(shop=modules(1))
    dq.sql(
        "create view shop.mine as select row_id, p.loc, bug, 'x' as note, defective "
        "from shop.prepared as p join shop.raw using (row_id)"
    )
    dq.experiment(method="within_project", view="mine", learner=spy, **ONCE)
    assert {len(train[0]) for train, _, _ in spy.calls} == {1}
    with pytest.raises(dq.DqError, match="view='prepared'"):
        dq.experiment(view="raw")


def test_datasets_without_the_metrics_are_left_out_and_named(add, modules, caplog):
    add(shop=modules(1), mill=modules(2), farm=modules(3).drop("wmc"))
    table = dq.experiment(method="naive", metrics="wmc,loc")
    assert set(table["dataset"]) == {"shop", "mill"}
    assert "Left out farm: no values of wmc" in caplog.text


def test_each_kind_of_dataset_is_pooled_with_its_own_kind(sample, caplog):
    table = dq.experiment(method="naive", view="prepared", allow_overlap=True)
    assert row_of(table, "synth_rover", "naive")["pool_rows"] == 214 + 404
    assert row_of(table, "synth_alder_1_0", "naive")["pool_rows"] == 190 + 230 + 150
    assert "for lack of them: synth_lander, synth_orbiter and synth_rover" in caplog.text


def test_rows_and_datasets_without_a_label_are_neither_trained_on_nor_scored(add, modules, caplog):
    partly = modules(2).with_columns(pl.when(pl.int_range(60) >= 25).then("bug"))
    add(shop=modules(1), mill=partly, farm=modules(3).drop("bug"))
    table = dq.experiment(method="naive")
    assert row_of(table, "shop", "naive")["pool_rows"] == rows_scored(table, "mill") == 35
    assert "farm" not in table["dataset"]
    assert "Left out farm: no label" in caplog.text
    assert "mill (25)" in caplog.text


def test_gaps_and_infinities_get_the_median_of_their_own_dataset(add, modules, spy, caplog):
    target = pl.DataFrame(
        {"wmc": [1, None, 2, np.inf, 9.0], "loc": [10, 30, 20, 70, 50], "bug": [0, 1, 0, 1, 0]},
        strict=False,
    )
    add(shop=target, mill=modules(2))
    dq.experiment(method=[spy], metrics="wmc,loc", **ONCE)
    assert call_on(spy, target.with_columns(wmc=pl.Series([1, 2, 2, 2, 9])), "wmc", "loc")
    assert "median: shop (2)" in caplog.text


def test_a_seed_gives_one_result_whatever_the_threads_and_the_other_methods(add, modules):
    add(shop=modules(1), mill=modules(2))
    methods = ["gis", "within_project"]

    def results(method, **options):
        dq.sql("delete from experiment_results")
        return dq.experiment(method=method, repeats=6, **options).filter(
            pl.col("method").is_in(methods)
        )

    alone = results(methods, jobs=1)
    assert alone.equals(results(["cla", "gis", "naive", "within_project"], jobs=5))
    for method in methods:
        assert not alone.filter(method=method).equals(results(method, seed=1))


@pytest.mark.parametrize("protocol", [{}, {"view": "prepared", "allow_overlap": True}])
def test_a_copy_counts_once_and_teaches_neither_its_original_nor_its_releases(
    add, modules, caplog, protocol
):
    copy = modules(1).reverse().select("loc", "rfc", "wmc", "bug")
    add(farm=modules(1), shop_1=copy, shop_2=modules(2), mill=modules(3, 70))
    table = dq.experiment(method="naive", **protocol).filter(method="naive")
    assert dict(table.select("dataset", "pool_rows").rows()) == {
        "shop_1": 70,
        "shop_2": 70,
        "mill": 120,
    }
    assert "Left out farm: a copy of shop_1" in caplog.text
    assert dq.sql("from experiment_status")["is_current"].all()


def test_a_copy_that_lacks_a_column_is_still_a_copy(add, modules):
    add(farm=modules(1), shop=modules(1).drop("rfc"), mill=modules(3, 70))
    table = dq.experiment(method="naive")
    assert dict(table.filter(method="naive")["dataset", "pool_rows"].rows()) == {
        "farm": 70,
        "mill": 60,
    }


def test_a_metric_that_a_view_of_ones_own_dropped_stays_out_of_its_pools(add, modules, spy):
    add(shop=modules(1), mill=modules(2))
    for name, suspect in (("shop", "wmc"), ("mill", "rfc")):
        dq.sql(f"create view {name}.mine as select * exclude ({suspect}) from {name}.prepared")
    dq.experiment(method=[spy], view="mine", **ONCE)
    assert {len(train[0]) for train, _, _ in spy.calls} == {1}


@pytest.mark.parametrize("jobs", [1, 4])
def test_a_method_that_fails_in_one_repeat_has_no_result_with_any_threads(add, modules, jobs):
    add(shop=modules(1), tiny=modules(2, 4).with_columns(bug=pl.Series([0, 1, 0, 1])))
    # One bootstrap sample in ten draws all of four rows.
    table = dq.experiment(method="within_project", split="bootstrap", repeats=40, jobs=jobs)
    assert table.filter(method="within_project")["dataset", "repeats"].rows() == [("shop", 40)]
    assert len(dq.sql("from experiment_predictions where dataset = 'tiny' and repeat > 1")) == 0
