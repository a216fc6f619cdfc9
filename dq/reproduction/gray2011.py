"""Gray, Bowes, Davey, Sun and Christianson (2011): the misuse of the NASA data sets."""

from pathlib import Path

import polars as pl

from dq import database, inventory
from dq.database import scripts
from dq.leakage.overlap import overlap
from dq.reproduction import random_data
from dq.reproduction.published import beside

COLLECTION = "nasa_mdp"
REPEATS = 10
"""Of the forest's cross-validation."""

_SHUFFLES = 1000
_MOST_REPEATED = ("pc5", "mc1", "pc2")


def tables(db: Path, repeats: int, seed: int) -> dict[str, pl.DataFrame]:
    """The paper's results, from a database of its 13 data sets."""
    sizes = inventory.datasets(db=db)
    sizes = sizes.select("dataset", "metrics", "rows", "recorded_values", "defective_percent")
    with database.reading(db) as con:
        removed = scripts.frame(con, scripts.text("reproduction/gray2011_removed.sql"))
        counts = scripts.frame(con, scripts.text("reproduction/gray2011_counts.sql"))
    seen = overlap(repeats=_SHUFFLES, seed=seed, db=db)
    seen = seen.select("dataset", "repeated_percent", "seen_percent", "expected_percent")
    return {
        "table1": beside("gray2011_table1", sizes, "dataset"),
        "counts": beside("gray2011_counts", counts, "finding"),
        "shares": beside("gray2011_shares", _shares(removed, seen), "finding"),
        "removed": removed,
        "seen": seen,
        "correlation": seen.select(
            between=pl.lit("Repeated and seen data"),
            pearson=pl.corr("repeated_percent", "seen_percent"),
        ),
        "forest": beside("gray2011_forest", random_data.accuracies(repeats, seed), "repeated_rows"),
    }


def _shares(removed: pl.DataFrame, seen: pl.DataFrame) -> pl.DataFrame:
    """The paper prints no values for its figures but these, in its text."""

    def extremes(finding: str, column: str) -> dict[str, float]:
        shares = [share for share in removed[column] if share]
        return {f"{finding}, least": min(shares), f"{finding}, most": max(shares)}

    def worst(finding: str, table: pl.DataFrame, column: str) -> dict[str, float]:
        shares = dict(table.select("dataset", column).rows())
        return {f"{finding}, {name.upper()}": shares[name] for name in _MOST_REPEATED}

    found = (
        extremes("Rows removed in stage 4", "impossible_percent")
        | worst("Repeated rows removed in stage 5", removed, "repeated_percent")
        | extremes("Recorded values removed", "values_removed_percent")
        | worst("Test rows seen in training", seen, "seen_percent")
    )
    return pl.DataFrame({"finding": list(found), "percent": list(found.values())})
