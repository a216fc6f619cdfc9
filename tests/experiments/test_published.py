import polars as pl
import polars.selectors as cs
import pytest

import dq

AS_PUBLISHED = {"view": "prepared", "allow_overlap": True}


def means_of(collection, method):
    dq.ingest(collection=collection)
    scores = dq.experiment(method=method, **AS_PUBLISHED).group_by("method")
    return scores.agg(pl.len(), cs.float().mean()).rows_by_key("method", named=True, unique=True)


def test_the_cross_project_methods_reach_their_published_means(data):
    means = means_of("herbold2018", "recommended,effort_aware,turhan,camargo_cruz,watanabe")
    assert means["recommended"]["len"] == 62
    assert means["recommended"]["mcc"] >= 0.30
    assert means["recommended"]["auc"] >= 0.745
    assert means["effort_aware"]["recall_at_20"] >= 0.45
    for method, published in (
        ("turhan", (0.294, 0.731)),
        ("camargo_cruz", (0.274, 0.732)),
        ("watanabe", (0.209, 0.708)),
    ):
        assert (means[method]["mcc"], means[method]["auc"]) == pytest.approx(published, abs=0.01)


def test_on_jira_risk_for_each_line_finds_more_than_smallest_first_with_fewer_alarms(data):
    means = means_of("jira", "recommended,effort_aware")
    assert [round(means["recommended"][name], 3) for name in ("mcc", "auc")] == [0.344, 0.827]
    assert means["effort_aware"]["recall_at_20"] >= 0.45
    alarms = [means[name]["initial_false_alarms"] for name in ("effort_aware", "manual_up")]
    assert 5 * alarms[0] < alarms[1]
