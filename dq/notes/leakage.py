"""What a count of seen data found."""

from collections.abc import Sequence
from pathlib import Path

from dq.phrases import counted, listed
from dq.progress import closing_log, log
from dq.spelling import option


def no_rows(dataset: str, view: str) -> None:
    log.warning("%s.%s has no rows.", dataset, view)


def unseen_written(rows: int, file: Path) -> None:
    log.info("Wrote the %d unseen test rows to %s.", rows, file)


def split_leaks(seen: int, unchanged: int | None) -> None:
    if seen:
        closing_log.warning("The split leaks: %d test rows have a training row's metrics.", seen)
    if unchanged:
        closing_log.warning(
            "%d test modules are unchanged in their code: the training set has each under the same "
            "name, with the same code metrics.",
            unchanged,
        )


def no_folds(datasets: Sequence[str], folds: int, *, lack_time: bool) -> None:
    if datasets:
        too_few = f"under {folds} distinct rows of metrics. Ask for fewer with {option('folds')}"
        reason = "no time for its rows" if lack_time else too_few
        closing_log.warning(
            "Skipped %s (%s): %s has %s.",
            counted(len(datasets), "dataset"),
            listed(datasets, most=10),
            "each" if len(datasets) > 1 else "it",
            reason,
        )


def forward_folds(datasets: Sequence[str]) -> None:
    if datasets:
        closing_log.warning(
            f"The folds of {listed(datasets, most=3)} are blocks of time: predict each from the "
            "lower folds alone. A row with no time, or with the metrics of a lower fold's row, is "
            f"in none. {option('split', 'folds')} shuffles instead."
        )
