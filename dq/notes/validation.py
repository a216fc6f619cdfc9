"""How a run of a suite went."""

from collections import Counter
from pathlib import Path

import polars as pl

from dq.phrases import counted, listed
from dq.progress import closing_log, log

WORST_FIRST = ("fail", "error", "warn", "pass", "skipped")


def conclusion(results: pl.DataFrame) -> None:
    counts = Counter(results["status"])
    closing_log.info(
        "%s.", ", ".join(f"{counts[name]} {name}" for name in WORST_FIRST if counts[name])
    )
    ran = results.group_by("dataset", maintain_order=True).agg(
        ran=(pl.col("status") != "skipped").sum(), rules=pl.len()
    )
    if counts.keys() <= {"skipped", "error"}:
        closing_log.warning("No rule could run on any dataset, so nothing was checked.")
    elif little := [f"{name} ({n} of {rules})" for name, n, rules in ran.rows() if 2 * n < rules]:
        closing_log.warning("Few of the rules could run on %s.", listed(little))


def not_stored(error: Exception) -> None:
    log.warning("The results could not be stored: %s", error)


def failing_rows_written(rows: int, file: Path) -> None:
    log.info("Wrote %s to %s.", counted(rows, "failing row"), file)
