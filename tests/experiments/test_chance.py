"""A default run cannot flatter: labels that say nothing score at chance, and pick no test row."""

from pathlib import Path

import numpy as np
import polars as pl
import polars.selectors as cs
import pytest

import dq
from dq.experiments.methods import METHODS


def repetitive(seed, rows=1500):
    """Most rows repeat, the small ones most of all, and the labels are random."""
    random = np.random.default_rng(seed)
    loc = np.rint(random.lognormal(2.5, 1.3, rows)) + 1
    wmc = loc // 10 + random.integers(0, 2, rows) + seed
    return pl.DataFrame({"wmc": wmc, "loc": loc, "bug": (random.random(rows) < 0.3).astype(int)})


@pytest.mark.parametrize("seed", [0, 10])
def test_every_method_is_at_chance_on_random_labels(add, seed):
    names = ["shop_1", "shop_2", "shop_3", "mill_1", "mill_2", "mill_3"]
    add(**{name: repetitive(seed + i) for i, name in enumerate(names)})
    means = (
        dq.experiment(method=list(METHODS), repeats=1).group_by("method").agg(pl.mean("auc", "mcc"))
    )
    assert len(means) == len(METHODS)
    # The mean of four AUCs has a standard error of 0.008, and that of four MCCs of 0.013.
    assert (means["auc"] - 0.5).abs().max() < 0.03
    assert means["mcc"].abs().max() < 0.05
    # The same tables do flatter where stage 5 picks the test rows.
    flattered = dq.experiment(method="manual_down", view="clean").filter(method="manual_down")
    assert flattered["auc"].mean() > 0.53


def test_size_is_at_chance_on_a_real_set_with_shuffled_labels(data, caplog):
    rows = pl.read_csv(data / "jureczko/prop-2.csv", infer_schema_length=None)
    dq.ingest(rows.with_columns(pl.col("bug").shuffle(seed=1)), name="shuffled", by=False)
    assert dq.experiment(method="manual_down")["auc"][0] == pytest.approx(0.5, abs=0.015)
    assert "drops test rows" not in caplog.text
    assert dq.experiment(method="manual_down", view="clean")["auc"][0] > 0.52
    assert "The view clean drops test rows whose labels conflict" in caplog.text


@pytest.mark.parametrize("seed", range(3))
def test_a_targets_labels_change_neither_its_tested_rows_nor_any_prediction(add, seed):
    random = np.random.default_rng(seed)
    target = repetitive(seed, 200).rename({"wmc": "tangle"})
    add(shop_1=repetitive(7, 200).rename({"wmc": "tangle"}))
    add(mill=repetitive(9, 300).rename({"wmc": "tangle"}))
    # Labels that a metric predicts very well, though honestly, and then random ones.
    honest = (target["loc"] * random.lognormal(0, 0.5, 200) > 25).cast(int)
    found = []
    for labels in (honest, target["bug"]):
        add(shop_2=target.with_columns(bug=labels))
        dq.sql("delete from experiment_predictions")
        dq.experiment(method=[name for name in METHODS if name != "within_project"], repeats=1)
        query = "from experiment_predictions where dataset = 'shop_2' order by all"
        found.append(dq.sql(query).drop("experiment"))
    assert len(found[0]) == 200 * (len(METHODS) - 1)
    assert found[0].equals(found[1])


@pytest.mark.parametrize("options", [{}, {"allow_overlap": True}])
def test_stage_5_cleanses_the_pool_exactly_as_the_view_clean(add, spy, options):
    add(shop=repetitive(1, 50).with_columns(pl.col("wmc") + 100), mill=repetitive(2, 300))
    dq.experiment(method=[spy], train="mill", test="shop", **options)
    [(train, labels, test)] = spy.calls
    clean = dq.load("mill")
    assert (train, labels) == (clean["wmc", "loc"].to_numpy().tolist(), [*clean["defective"]])
    assert len(clean) < 100 and len(test) == 50


def test_a_label_under_an_odd_name_does_not_drive_a_prediction():
    file = Path(__file__).parents[1] / "ingestion/files/has_issue.csv"
    without = pl.read_csv(file).drop(cs.contains("issue"))
    assert without.width == pl.read_csv(file).width - 1
    assert dq.predict(file).equals(dq.predict(without))


def test_scoring_nothing_is_a_failure(run):
    run("ingest", Path(__file__).parents[1] / "ingestion/files/blank_bugcount.csv")
    assert "Nothing could be scored" in run("experiment", status=2).stderr
