"""Naive Bayes and the NN filter on the paper's 13 releases, against Weka and the paper."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import f1_score

from dq.database import catalog
from dq.learners import naive_bayes, neighbours


@pytest.fixture(scope="module")
def tasks(data):
    """By release: the pool's metrics and labels, then the target's."""
    columns = ["wmc", "dit", "noc", "cbo", "rfc", "lcom", "loc", "bug"]
    files = sorted(data / member["file"] for member in catalog.members("hosseini2016"))
    tables = {file.stem: pl.read_csv(file, infer_schema=False)[columns] for file in files}
    tables = {name: table.cast(float).to_numpy() for name, table in tables.items()}
    found = {}
    for name, target in tables.items():
        pool = np.vstack([table for other, table in tables.items() if other != name])
        found[name] = pool[:, :-1], pool[:, -1] > 0, target[:, :-1], target[:, -1] > 0
    assert len(found) == 13
    return found


@pytest.fixture(scope="module")
def published(reference):
    rows = pl.read_csv(reference / "hosseini2016.csv").iter_rows(named=True)
    return {(row["release"], row["method"]): row["f1"] for row in rows}


def test_naive_bayes_gives_wekas_probabilities(tasks, reference):
    weka = pl.read_csv(reference / "weka_naive_bayes.csv").sort("row")
    for name, (pool, labels, target, _) in tasks.items():
        found = naive_bayes.probability(naive_bayes.fit(pool, labels), target)
        expected = weka.filter(target=name)["p_defective"].to_numpy()
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-9)


def test_the_nn_filter_gives_the_papers_f1(tasks, published):
    for name, (pool, labels, target, defective) in tasks.items():
        rows = neighbours.nn_filter(pool, target)
        flagged = naive_bayes.probability(naive_bayes.fit(pool[rows], labels[rows]), target) >= 0.5
        assert abs(f1_score(defective, flagged) - published[name, "nn_filter"]) < 0.005
