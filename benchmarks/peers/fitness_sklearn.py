"""The seconds that one GaussianNB fit and predict takes, on data the size of a GIS evaluation."""

import sys
import time

import numpy as np
import polars as pl
from sklearn.naive_bayes import GaussianNB

EVALUATIONS = 3000
VALIDATION_ROWS = 600

pool = pl.concat((pl.read_parquet(file) for file in sys.argv[2:]), how="vertical_relaxed")
metrics = pool.select("wmc", "dit", "noc", "cbo", "rfc", "lcom", "loc").to_numpy().astype(float)
labels, rng = pool["defective"].to_numpy(), np.random.default_rng(0)
validation = metrics[rng.choice(len(pool), VALIDATION_ROWS)]
chromosomes = rng.integers(len(pool), size=(EVALUATIONS, len(pool) // 20))

start = time.perf_counter()
for rows in chromosomes:
    GaussianNB().fit(metrics[rows], labels[rows]).predict(validation)
print((time.perf_counter() - start) / EVALUATIONS)
