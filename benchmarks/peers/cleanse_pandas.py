"""Read a CSV file, apply Gray's five stages in pandas and write Parquet. Prints what is kept."""

import sys

import pandas as pd

rows = pd.read_csv(sys.argv[1], engine="pyarrow")
defective = rows.pop("error_count").fillna(0) >= 1
rows = rows.drop(columns="module")

rows = rows[[name for name in rows if rows[name].nunique(dropna=False) > 1]]
names = list(rows)
rows = rows[[b for i, b in enumerate(names) if not any(rows[a].equals(rows[b]) for a in names[:i])]]
rows.loc[rows.decision_density.isna() & (rows.decision_count == 0), "decision_density"] = 0
metrics = list(rows)
rows["defective"] = defective
rows = rows[
    (rows.halstead_length == rows.num_operators + rows.num_operands)
    & (rows.cyclomatic_complexity <= rows.num_operators + 1)
    & (rows.call_pairs <= rows.num_operators)
]
rows = rows.drop_duplicates()
rows = rows[~rows.duplicated(metrics, keep=False)]

rows.to_parquet("pandas.parquet")
print([len(metrics), len(rows), int(rows.defective.sum())])
