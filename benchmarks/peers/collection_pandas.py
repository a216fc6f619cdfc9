"""Read each CSV file of a folder, cleanse it in pandas and write it. Prints the rows kept."""

import sys
from pathlib import Path

import pandas as pd

cleansed = Path("cleansed")
cleansed.mkdir(exist_ok=True)
kept = []
for file in sorted(Path(sys.argv[1]).glob("*.csv")):
    rows = pd.read_csv(file)
    defective = rows.pop("bug") >= 1
    # It is told which columns are no metrics.
    cells = rows.select_dtypes("number").filter(regex="^(?!bug)")
    columns = zip(cells, cells.to_numpy(float).T, strict=True)
    metrics = {x.tobytes(): name for name, x in columns if x.min() < x.max()}.values()
    rows = cells[[*metrics]].assign(defective=defective).drop_duplicates()
    rows = rows[~rows.duplicated([*metrics], keep=False)]
    rows.to_csv(cleansed / file.name, index=False)
    kept.append(len(rows))
print(sum(kept))
