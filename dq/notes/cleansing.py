"""What cleansing removed and left."""

from collections.abc import Sequence

import polars as pl

from dq.progress import log
from dq.spelling import command, option


def recipe_built(views: Sequence[str], removed: pl.DataFrame) -> None:
    log.info("Each dataset now has the views %s.", ", ".join(views))
    reasons = removed.group_by("stage", "reason").agg(pl.sum("removed_rows"))
    commonest = reasons.sort("stage", -pl.col("removed_rows"), "reason")
    for stage, reason, _ in commonest.unique("stage", keep="first", maintain_order=True).rows():
        log.info("The usual reason at stage %s: %s.", stage, reason)


def gaps_left(summary: pl.DataFrame) -> None:
    for name, gaps in summary.select("dataset", "missing_left").rows():
        if gaps:
            where = command("sql", f"from metric_gaps('{name}.clean')")
            log.warning(f"{name} keeps {gaps} missing values, which are not 0 / 0. See {where}.")


def what_was_kept(summary: pl.DataFrame) -> None:
    """From rows of `cleansing_summary`, for one who takes the clean rows away."""
    counts = summary.sum().row(0, named=True)
    is_useless = 0 in summary["clean_rows"] or 0 in summary["clean_metrics"]
    named = summary["dataset"] if len(summary) == 1 else ()
    kept = "{clean_rows:,} of {rows:,} rows and {clean_metrics:,} of {metrics:,} metrics"
    gaps = ", with missing values" * bool(counts["missing_left"])
    (log.warning if is_useless or gaps else log.info)(
        f"Cleansing kept {kept.format(**counts)}{gaps}. {command('clean', *named)} says why; "
        f"{option('view', 'prepared')} has them all."
    )
