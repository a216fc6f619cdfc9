"""Leak-free folds by scikit-learn's StratifiedGroupKFold. Prints each file's number of rows."""

import sys

import polars as pl
from sklearn.model_selection import StratifiedGroupKFold

assigned = []
for file in sys.argv[1:]:
    rows = pl.read_parquet(file)
    group = rows.select(pl.struct(pl.exclude("row_id", "defective")).rank("dense")).to_series()
    splitter = StratifiedGroupKFold(10, shuffle=True, random_state=0)
    assigned.append(sum(len(test) for _, test in splitter.split(group, rows["defective"], group)))
print(assigned)
