import polars as pl
import pytest

import dq

AS_PUBLISHED = {"view": "prepared", "allow_overlap": True}


def test_the_gis_study_gives_the_papers_f1_and_the_baselines_beat_it(hosseini, reference):
    methods = "gis,nn_filter,naive,within_project,recommended,cla"
    ours = dq.experiment(method=methods, metrics="ck_loc", repeats=30, **AS_PUBLISHED)
    paper = pl.read_csv(reference / "hosseini2016.csv").with_columns(
        dataset=pl.col("release").str.replace_all(r"\W", "_")
    )
    gaps = ours.join(paper, ["dataset", "method"]).select(
        "method", gap=pl.col("f1") - pl.col("f1_right")
    )
    assert len(gaps) == 13 * 4
    for method, on_each in (("naive", 0.001), ("nn_filter", 0.005), ("gis", 0.06)):
        assert gaps.filter(method=method)["gap"].abs().max() <= on_each
    for method in ("gis", "within_project"):
        assert abs(gaps.filter(method=method)["gap"].mean()) <= 0.015

    means = ours.group_by("method").agg(pl.mean("f1", "gmean", "mcc", "auc"))
    means = means.rows_by_key("method", unique=True)
    assert means["flag_all"] == pytest.approx((0.510, 0.582, 0, 0.50), abs=0.01)
    assert means["manual_down"] == pytest.approx((0.484, 0.527, 0.21, 0.72), abs=0.01)
    assert means["cla"] == pytest.approx((0.487, 0.530, 0.27, 0.72), abs=0.01)
    assert means["recommended"][2] >= 0.25


def test_recommended_passes_the_best_published_cross_project_means(data):
    dq.ingest(collection="herbold2018")
    ours = dq.experiment(method="recommended", **AS_PUBLISHED).filter(method="recommended")
    assert ours["mcc"].count() == 62
    assert ours["mcc"].mean() >= 0.30
    assert ours["auc"].mean() >= 0.745
