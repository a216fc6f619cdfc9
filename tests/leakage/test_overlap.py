import csv

import polars as pl
import pytest

import dq


def test_seen_data_is_what_gray_et_al_found(nasa):
    found = dq.overlap(["pc5", "mc1", "pc2"], repeats=20)
    assert found.select("dataset", pl.col("seen_percent").round()).rows() == [
        ("mc1", 84),
        ("pc2", 82),
        ("pc5", 91),
    ]
    assert (found["seen_percent"] - found["expected_percent"]).abs().max() < 0.3


def test_every_share_is_near_the_reference(nasa, reference):
    # The mean of a large set settles in fewer shuffles.
    sizes = dq.sql(
        "select rows > 2000 as is_large, list(dataset) from cleansing_summary group by 1"
    )
    shares = [
        dq.overlap(names, repeats=10 if is_large else 200) for is_large, names in sizes.rows()
    ]
    ours = pl.concat(shares).rows_by_key("dataset", named=True, unique=True)
    with (reference / "gray2011.csv").open() as file:
        for row in csv.DictReader(file):
            found = ours[row["dataset"]]
            assert round(found["repeated_percent"], 1) == float(row["repeated_percent"])
            for share in ("seen_percent", "seen_metrics_percent"):
                assert found[share] == pytest.approx(float(row[share]), abs=0.3)
            assert found["expected_percent"] == pytest.approx(float(row["seen_percent"]), abs=0.3)


def test_the_expectation_for_a_pair_among_four_rows_is_a_third(ingest_csv):
    # In 2 folds of 2, a pair is split with probability 2/3, and is half of the rows.
    ingest_csv("d", "a,b,bug\n 5,,0\n 5,,0\n 1,7,0\n 3,3,0")
    found = dq.overlap(folds=2, repeats=3000).row(0, named=True)
    assert found["expected_percent"] == pytest.approx(100 / 3)
    assert found["seen_percent"] == pytest.approx(100 / 3, abs=1.5)


def test_a_split_is_checked_by_metrics_and_by_metrics_with_label(ingest_csv, run, tmp_path):
    ingest_csv("train", "a,b,extra,bug\n 5,2,4,0\n 1,,9,1\n 3,3,1,0")
    (tmp_path / "t.csv").write_text("B;A;name;bug\n2;5;w;0\n?;1;x;0\n8;8;y;1\n8;8;z;1\n")
    options = ["--unseen", "unseen.csv", "--format", "json"]
    [found] = run("overlap", "--train", "train", "--test", "t.csv", *options, status=1).json
    assert [found[key] for key in ("metrics", "test_rows", "seen", "seen_metrics")] == [2, 4, 1, 2]
    assert pl.read_csv("unseen.csv")["name"].to_list() == ["y", "z"]
    run("overlap", "--train", "train", "--test", "unseen.csv", status=0)


def test_a_release_repeats_much_of_the_one_before(data):
    found = dq.overlap(train=data / "jureczko/camel-1.4.csv", test=data / "jureczko/camel-1.6.csv")
    assert round(found["seen_metrics_percent"][0]) == 38


def test_datasets_with_no_metric_in_common_are_not_called_free_of_leaks(sample):
    with pytest.raises(dq.DqError, match="no metric in common"):
        dq.overlap(train="synth_elm", test="synth_rover")


def test_batches_of_repeats_give_what_one_query_gives(sample, monkeypatch):
    monkeypatch.setattr("dq.leakage.overlap._ROWS_SORTED_AT_ONCE", 2000)
    found = dq.overlap("synth_rover", repeats=10, seed=3)
    whole = dq.sql("from seen_data('synth_rover.prepared', 10, 10, 3)")
    assert found.select(whole.columns).row(0) == pytest.approx(whole.row(0), rel=1e-12)
