"""What a count of seen data found."""

from pathlib import Path

from dq.progress import log


def no_rows(dataset: str, view: str) -> None:
    log.warning("%s.%s has no rows.", dataset, view)


def unseen_written(rows: int, file: Path) -> None:
    log.info("Wrote the %d unseen test rows to %s.", rows, file)


def split_leaks(rows: int) -> None:
    log.warning("The split leaks: %d test rows have a training row's metrics.", rows)
