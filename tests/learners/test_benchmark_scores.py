"""The label-free baselines and the recommended method, on the collections of two studies."""

import csv
import re

import numpy as np
import pytest

from dq import measures
from dq.database import catalog
from dq.learners import baselines, recommended

CK_LOC = ["loc", "wmc", "dit", "noc", "cbo", "rfc", "lcom"]
ALL = [*CK_LOC, "ca", "ce", "npm", "lcom3", "dam", "moa", "mfa", "cam", "ic", "cbm", "amc"]
ALL += ["max_cc", "avg_cc"]


def releases(data, collection, names):
    """Each release's metrics, with size first, its labels, and its name and project on each row."""
    for member in catalog.members(collection):
        with (data / member["file"]).open(encoding="utf-8", errors="replace") as file:
            rows = [[float(row[name]) for name in [*names, "bug"]] for row in csv.DictReader(file)]
        table, name = np.array(rows), member["dataset"]
        project = re.sub(r"(_init|[_\d]+)$", "", name)
        yield table[:, :-1], table[:, -1] > 0, np.full(len(rows), name), np.full(len(rows), project)


def means(results):
    return {
        name: np.mean([result[name] for result in results])
        for name in ("f1", "gmean", "mcc", "auc")
    }


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        (baselines.flag_all, [0.510, 0.582, 0, 0.50]),
        (lambda metrics: baselines.manual_down(metrics[:, 0]), [0.484, 0.527, 0.21, 0.72]),
        (baselines.cla, [0.487, 0.530, 0.27, 0.72]),
    ],
    ids=["flag_all", "manual_down", "cla"],
)
def test_the_baselines_give_the_means_of_a_separate_implementation(data, method, expected):
    results = []
    for metrics, defective, _, _ in releases(data, "hosseini2016", CK_LOC):
        scores, flagged = method(metrics)
        results.append(measures.score(defective, flagged, scores))
    assert list(means(results).values()) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("collection", "names", "mcc", "auc"),
    [
        ("herbold2018", ALL, 0.30, 0.745),
        ("hosseini2016", ALL, 0.25, 0.73),
        ("hosseini2016", CK_LOC, 0.25, 0.73),
    ],
)
def test_the_recommended_method_beats_the_published_ones(data, collection, names, mcc, auc):
    targets = list(releases(data, collection, names))
    columns = [np.concatenate(column) for column in zip(*targets, strict=True)]
    results = []
    for metrics, defective, _, project in targets:
        is_other = columns[-1] != project[0]
        model = recommended.fit(*(column[is_other] for column in columns), size=0)
        scores, flagged = recommended.predict(model, metrics)
        results.append(measures.score(defective, flagged, scores))
    assert means(results)["mcc"] >= mcc
    assert means(results)["auc"] >= auc
