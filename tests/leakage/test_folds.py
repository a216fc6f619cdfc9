from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dq
from dq import database
from dq.database import batches
from dq.leakage.folds import assign


@pytest.fixture(scope="module")
def con():
    with database.scratch() as con:
        yield con


def test_no_nasa_set_has_a_seen_row_under_stored_folds(nasa):
    assert dq.folds(repeats=2)["seen_percent"].to_list() == [0] * 13
    assert dq.overlap(repeats=1)["stored_folds_percent"].to_list() == [0] * 13
    for name in ("mc1", "jm1", "cm1"):
        rows = dq.load(name, "prepared")
        metrics = rows.drop("row_id", "defective").columns
        assigned = rows.join(dq.load(name, "folds"), on="row_id")
        assert len(assigned) == 2 * len(rows)
        assert assigned.n_unique([*metrics, "repeat", "fold"]) == 2 * rows.n_unique(metrics)


def test_the_measure_of_stored_folds_does_see_a_leak(ingest_csv):
    ingest_csv("d", "a,b,bug\n 5,2,0\n 5,2,0\n 1,7,1\n 3,3,0")
    dq.folds(folds=2)
    dq.sql("update d.folds set fold = row_id % 2 + 1")
    assert dq.overlap(folds=2)["stored_folds_percent"][0] == 50


def test_a_huge_group_has_a_fold_to_itself_and_the_rest_are_even(con):
    metrics = np.r_[np.zeros(500), np.arange(1, 91)].reshape(-1, 1)
    defective = metrics[:, 0] > 70
    [folds] = assign(con, metrics, defective)
    assert sorted(Counter(folds[~defective]).values()) == [7] * 2 + [8] * 7 + [500]
    assert list(Counter(folds[defective]).values()) == [2] * 10


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 9), st.booleans()), min_size=5, max_size=40),
    st.integers(2, 5),
)
def test_groups_stay_whole_and_classes_are_as_even_as_the_largest_group_allows(con, groups, k):
    sizes, labels = map(np.array, zip(*groups, strict=True))
    group, defective = np.repeat(np.arange(len(sizes)), sizes), np.repeat(labels, sizes)
    for folds in assign(con, group.reshape(-1, 1).astype(float), defective, folds=k, repeats=2):
        assert len(set(zip(group, folds, strict=True))) == len(sizes)
        assert set(folds) == set(range(1, k + 1))
        for label in set(labels):
            counts = np.bincount(folds[defective == label], minlength=k + 1)[1:]
            assert counts.max() - counts.min() <= sizes[labels == label].max()


@pytest.mark.parametrize("leak_free", [True, False])
def test_folds_depend_on_the_seed_and_the_repeat_but_not_on_the_threads(con, leak_free):
    rng = np.random.default_rng(0)
    data = rng.integers(0, 500, (130_000, 2)).astype(float), rng.random(130_000) < 0.2

    def folds(threads, seed):
        con.execute(f"set threads = {threads}")
        return assign(con, *data, repeats=2, seed=seed, leak_free=leak_free)

    first = folds(1, seed=7)
    assert (first == folds(4, seed=7)).all()
    assert (first[0] == first[1]).mean() < 0.15
    assert (first == folds(2, seed=8)).mean() < 0.15


def test_too_few_distinct_rows_are_refused_and_nothing_is_stored(ingest_csv):
    ingest_csv("d", "a,b,bug\n 5,2,0\n 5,2,0\n 1,7,1")
    with pytest.raises(dq.DqError, match="2 distinct rows"):
        dq.folds()
    assert dq.sql("from fold_settings").is_empty()


def test_a_dataset_that_cannot_have_the_folds_is_skipped_and_named(ingest_csv, caplog):
    ingest_csv("tiny", "a,b,bug\n 5,2,0\n 5,2,0\n 1,7,1")
    ingest_csv("spotless", "a,b,bug\n 5,2,0\n 6,9,0\n 1,7,0\n 3,3,0")
    assert dq.folds(folds=3).select("dataset", "folds").rows() == [("spotless", 3)]
    assert "Skipped 1 dataset (tiny): it has under 3 distinct rows" in caplog.text
    assert dq.sql("select dataset from fold_settings").rows() == [("spotless",)]
    assert dq.overlap(folds=3)["stored_folds_percent"].to_list() == [0, None]

    ingest_csv("dated", "date,a,b,bug\n 2020-01-01,5,2,0\n 2020-02-01,6,9,1", time="date")
    assert dq.folds(split="forward").select("dataset", "split").rows() == [("dated", "forward")]
    assert "Skipped 2 datasets (spotless and tiny): each has no time" in caplog.text


def test_datasets_in_one_batch_have_the_folds_and_seen_data_that_each_has_alone(empty):
    names, rng = ["one", "two"], np.random.default_rng(0)
    for name, rows in zip(names, (60, 45), strict=True):
        a, b, bug = rng.integers(0, [[6], [6], [2]], (3, rows))
        dq.ingest(pl.DataFrame({"wmc": a, "loc": b, "bug": bug}), name=name)
    dq.folds(names, folds=4, repeats=2, seed=5)
    shares = dq.overlap(names, folds=4, repeats=2, seed=5)
    with database.reading(None) as con:
        assert len(batches.of(con, names)) == 1
        for name, *seen in shares.select("dataset", "seen_percent", "seen_metrics_percent").rows():
            alone = f"('{name}.prepared', 4, 2, 5)"
            stored = con.sql(f"from {name}.folds").fetchall()
            assert sorted(stored) == sorted(con.sql(f"from leak_free_folds{alone}").fetchall())
            assert con.sql(f"from seen_data{alone}").fetchall() == [pytest.approx(seen)]
    assert shares["seen_percent"].min() > 0


def test_a_users_own_table_named_folds_is_not_replaced(sample):
    dq.sql("create table synth_elm.folds as select 42 as mine")
    with pytest.raises(dq.DqError, match="already exists"):
        dq.folds("synth_elm")
    assert dq.sql("from synth_elm.folds").item() == 42
