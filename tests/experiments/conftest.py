import hashlib
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

import dq


@pytest.fixture(scope="session")
def modules():
    """`modules(seed, rows)` is a frame of distinct rows in which larger modules have more bugs."""

    def make(seed, rows=60):
        random = np.random.default_rng(seed)
        loc = random.choice(np.arange(10, 5000), rows, replace=False)
        return pl.DataFrame(
            {
                "wmc": loc // 100 + random.integers(0, 30, rows),
                "rfc": loc // 50 + random.integers(0, 90, rows),
                "loc": loc,
                "bug": (random.random(rows) < loc / 6000).astype(int),
            }
        )

    return make


@pytest.fixture
def add(request, built_once):
    """`add(name=frame, ...)` ingests frames. A name such as `shop_2` is a release of shop.

    Tests that start with the same frames share the work.
    """

    def extend(name, frame, db):
        dq.ingest(frame, name=name, replace=True, db=shutil.copy2("dq.duckdb", db))

    def ingest(**frames):
        is_first, so_far = not Path("dq.duckdb").exists(), hashlib.sha256()
        request.getfixturevalue("empty")
        for name, frame in frames.items():
            if is_first:
                so_far.update(f"{name}{frame.schema}{frame.write_csv()}".encode())
                built_once(so_far.hexdigest()[:16], partial(extend, name, frame))
            else:
                dq.ingest(frame, name=name, replace=True)

    return ingest


@pytest.fixture
def spy():
    """A classifier that keeps, in `calls`, the training rows, labels and test rows of each fit."""

    class Spy(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            self.seen_ = X.tolist(), y.tolist()
            return self

        def predict(self, X):
            Spy.calls.append((*self.seen_, X.tolist()))
            return np.ones(len(X), int)

    Spy.calls = []
    return Spy()
