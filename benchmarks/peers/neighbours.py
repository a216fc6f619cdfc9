"""The 10 nearest of a million rows to each of 10,000, by dq or by scikit-learn's best search.

Prints the number and the sum of the rows selected. The k-d tree beats the ball tree and brute
force on these 7 skewed metrics.
"""

import sys

import numpy as np

rng = np.random.default_rng(0)
points = np.exp(rng.normal(size=(1_010_000, 1)) * 0.7 + rng.normal(size=(1_010_000, 7)) * 0.7)
pool, target = points[:1_000_000], points[1_000_000:]

if sys.argv[1] == "dq":
    from dq.learners.neighbours import nn_filter

    selected = nn_filter(pool, target, k=10)
else:
    from sklearn.neighbors import NearestNeighbors
    from sklearn.preprocessing import MinMaxScaler

    scaler = MinMaxScaler().fit(pool)
    search = NearestNeighbors(n_neighbors=10, algorithm=sys.argv[1], n_jobs=-1)
    nearest = search.fit(scaler.transform(pool)).kneighbors(scaler.transform(target))[1]
    selected = np.unique(nearest)
print([len(selected), int(selected.sum())])
