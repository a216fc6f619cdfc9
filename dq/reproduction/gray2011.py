"""Gray, Bowes, Davey, Sun and Christianson (2011): the misuse of the NASA data sets."""

from pathlib import Path
from statistics import correlation
from typing import Any

from dq import database, inventory
from dq.database import scripts
from dq.leakage.overlap import overlap
from dq.reproduction import artificial, gray2011_figures
from dq.reproduction.published import Reproduction, beside, without
from dq.table import Table

COLLECTION = "nasa_mdp"
REPEATS = 10
"""Of the forest's cross-validation."""

_SHUFFLES = 1000
_MOST_REPEATED = ("pc5", "mc1", "pc2")
_ERRATA = (
    "The paper gives 90, 78 and 74 % as the rows that stage 5 removes from PC5, MC1 and PC2. "
    "Those are the repeated rows alone, as a share of what stage 4 leaves.",
)


def reproduce(db: Path, repeats: int, seed: int) -> Reproduction:
    """The paper's results, from a database of its 13 data sets."""
    sizes = inventory.datasets(db=db)
    sizes = sizes.select("dataset", "metrics", "rows", "recorded_values", "defective_percent")
    with database.reading(db) as con:
        removed = Table.of(con.sql(scripts.text("report/gray2011_removed.sql")))
        counts = Table.of(con.sql(scripts.text("report/gray2011_counts.sql")))
    seen = overlap(repeats=_SHUFFLES, seed=seed, db=db)
    seen = seen.select("dataset", "repeated_percent", "seen_percent", "expected_percent")
    _, repeated_shares, seen_shares, _ = zip(*seen.rows(), strict=True)
    r = correlation(repeated_shares, seen_shares)
    forest = artificial.accuracies(repeats, seed)

    tables = {
        "table1": beside("gray2011_table1", sizes.records(), "dataset"),
        "counts": beside("gray2011_counts", counts.records(), "finding"),
        "shares": beside("gray2011_shares", _shares(removed, seen), "finding"),
        "removed": removed,
        "seen": seen,
        "correlation": Table(["between", "pearson"], [("Repeated and seen data", r)]),
        "forest": beside("gray2011_forest", forest, "repeated_rows"),
    }
    figures = {
        "figure1": gray2011_figures.rows_removed(removed),
        "figure2": gray2011_figures.values_removed(removed),
        "figure3": gray2011_figures.repeated_and_seen(seen),
        "figure4": gray2011_figures.seen_against_repeated(seen, r),
        "forest": gray2011_figures.accuracy(tables["forest"]),
    }
    headlines = {
        "Table I: the data sets": without(tables["table1"], "recorded_values"),
        "Counts in the text": tables["counts"],
        "Figures 1 to 3: the shares in the text": tables["shares"],
        "Figure 4": tables["correlation"],
        "Accuracy on random data with repeated rows": tables["forest"],
    }
    return Reproduction(tables, figures, headlines, _ERRATA)


def _shares(removed: Table, seen: Table) -> list[dict[str, Any]]:
    """The paper prints no values for its figures but these, in its text."""

    def extremes(finding: str, column: str) -> dict[str, float]:
        shares = [share for (share,) in removed.select(column).rows() if share]
        return {f"{finding}, least": min(shares), f"{finding}, most": max(shares)}

    def worst(finding: str, table: Table, column: str) -> dict[str, float]:
        shares = dict(table.select("dataset", column).rows())
        return {f"{finding}, {name.upper()}": shares[name] for name in _MOST_REPEATED}

    found = (
        extremes("Rows removed in stage 4", "impossible_percent")
        | worst("Repeated rows removed in stage 5", removed, "repeated_percent")
        | extremes("Recorded values removed", "values_removed_percent")
        | worst("Test rows seen in training", seen, "seen_percent")
    )
    return [{"finding": finding, "percent": share} for finding, share in found.items()]
