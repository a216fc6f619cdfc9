import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn.naive_bayes import GaussianNB

import dq
from dq.learners import autospearman


def test_it_keeps_the_metrics_that_the_authors_package_keeps(data, reference):
    expected, found = dict(pl.read_csv(reference / "autospearman.csv").rows()), {}
    for file in expected:
        frame = pl.read_csv(data / file, infer_schema_length=None)
        metrics = frame[:, 1:66] if "RealBug" in frame.columns else frame[:, 3:23]
        found[file] = " ".join(dq.AutoSpearman().fit(metrics).get_feature_names_out()).lower()
    assert len(found) == 72
    assert found == expected


@pytest.mark.parametrize("seed", range(20))
def test_what_it_keeps_is_neither_correlated_nor_inflated(seed):
    random = np.random.default_rng(seed)
    metrics = (random.normal(size=(80, 5)) @ random.normal(size=(5, 9)) * 2).round()
    metrics[:, 8], metrics[:, 7] = metrics[:, 0] + metrics[:, 1], 4
    kept = metrics[:, autospearman.select(metrics)]
    assert autospearman.ranks(metrics.T)[0].tolist() == stats.rankdata(metrics.T, axis=1).tolist()
    assert np.triu(np.abs(stats.spearmanr(kept).statistic), 1).max() < 0.7
    assert np.linalg.inv(np.corrcoef(kept.T)).diagonal().max() < 5


def test_a_bad_parameter_is_refused():
    with pytest.raises(dq.DqError, match="correlation"):
        dq.AutoSpearman(correlation=70).fit([[1, 2], [2, 1]])


class Spy(GaussianNB):
    seen = []  # noqa: RUF012

    def fit(self, X, y):
        self.trained = X
        return super().fit(X, y)

    def predict_proba(self, X):
        Spy.seen.append((self.trained, X))
        return super().predict_proba(X)


def test_auto_is_fitted_on_training_rows_and_trains_on_no_vector_that_it_then_tests():
    random = np.random.default_rng(1)
    a, b, c, d = random.integers(0, 14, (4, 300))
    bug = (a + b) % 2
    # In training `second` follows `first`; in the test rows `third` does instead.
    train = {"first": a, "second": 2 * a + b, "third": b}
    test = {"first": c[:60], "second": d[:60], "third": c[:60]}
    dq.ingest(pl.DataFrame(train | {"bug": bug}), name="source")
    dq.ingest(pl.DataFrame(test | {"bug": bug[:60]}), name="target")
    Spy.seen.clear()
    dq.experiment(train="source", test="target", method=Spy(), metrics="auto", repeats=1, jobs=1)
    [(trained, tested)] = Spy.seen
    assert tested.tolist() == np.column_stack([test["first"], test["third"]]).tolist()
    vectors = set(map(tuple, tested))
    assert vectors & set(zip(a, b, strict=True))
    assert set(map(tuple, trained)) == set(zip(a, b, strict=True)) - vectors
