"""Seen data under scikit-learn's StratifiedKFold, counted in NumPy. Prints each file's percent."""

import sys

import numpy as np
import polars as pl
from sklearn.model_selection import StratifiedKFold

repeats, *files = sys.argv[1:]
percents = []
for file in files:
    rows = pl.read_parquet(file).drop("row_id")
    group = rows.select(pl.struct(pl.all()).rank("dense")).to_series().to_numpy().astype(np.intp)
    labels, sizes, seen = rows["defective"].to_numpy(), np.bincount(group), 0
    for seed in range(int(repeats)):
        for _, test in StratifiedKFold(10, shuffle=True, random_state=seed).split(group, labels):
            in_test = np.bincount(group[test], minlength=len(sizes))
            seen += int(in_test[in_test < sizes].sum())
    percents.append(100 * seen / int(repeats) / len(rows))
print(percents)
