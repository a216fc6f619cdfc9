"""What the audit says as it runs, and of its findings as a whole."""

from collections.abc import Sequence

import polars as pl

from dq.phrases import counted, listed
from dq.progress import closing_log, log
from dq.spelling import command

SEVERITIES = ("critical", "warning", "info")


def labels(datasets: pl.DataFrame) -> None:
    """Of files, on which no `dq ingest` has said what it decided."""
    for (label,), rows in datasets.drop_nulls().group_by("label", maintain_order=True):
        log.info("The label of %s is %s.", listed(rows["dataset"].to_list(), 2), label)


def tally(found: pl.DataFrame) -> str:
    """How many findings there are of each severity, worst first."""
    counts = ((len(found.filter(severity=name)), name) for name in SEVERITIES)
    return ", ".join(f"{count:,} {name}" for count, name in counts if count)


def conclusion(found: pl.DataFrame, datasets: Sequence[str]) -> None:
    subject = datasets[0] if len(datasets) == 1 else counted(len(datasets), "dataset")
    closing_log.info("Audited %s: %s.", subject, tally(found) or "no check found anything")
    critical = found.filter(severity="critical")["dataset"].unique(maintain_order=True).to_list()
    if critical and len(datasets) > 1:
        closing_log.info("Critical: %s.", listed(critical, 12))


def ingest_first(paths: Sequence[str] | None) -> None:
    """`paths` is None for a frame."""
    loading = "`dq.ingest(frame, name='frame')`"
    if paths:
        loading = command("ingest", *paths) if len(paths) == 1 else f"{command('ingest')} on them"
    closing_log.info("Nothing was stored. The remedies name datasets, so first run %s.", loading)


def not_stored(error: Exception) -> None:
    log.warning("The findings could not be stored: %s", error)
