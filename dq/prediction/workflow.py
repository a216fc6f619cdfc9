"""`dq predict`, for a file of metrics or a git repository."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from dq.column_options import ColumnOptions
from dq.database import Location
from dq.errors import DqError
from dq.notes import prediction as notes
from dq.prediction.ordering import Budget
from dq.spelling import option


def predict(
    file: Any,
    *,
    at: str | None = None,
    include: str | Iterable[str] | None = None,
    budget: str | float | None = None,
    db: Location = None,
    **options: Unpack[ColumnOptions],
) -> pl.DataFrame:
    """Rank the modules of a file or frame, the most suspect first. The database is only read.

    A `score` places a module within the file, and is not a probability. `drivers` are the metrics
    that raise it most. With a `budget`, in lines or such as "20%", modules are ranked by their risk
    for each line, and those that fit in it are `flagged`; without, those whose scores stand apart.
    The other options are those of `ingest`.

    Given the folder of a git repository, it ranks the files at HEAD, or `at` another revision, by
    their size and history. That needs no database. `include` is as in `mine`.
    """
    limit = None if budget is None else Budget.of(budget)
    # Each is imported when it is needed: a repository is ranked without numba.
    if isinstance(file, str | os.PathLike) and Path(file).expanduser().is_dir():
        from dq.prediction.repository import rank_repository

        _refuse(dict(options), "a file of metrics")
        ranked = rank_repository(file, at or "HEAD", include, limit)
    else:
        from dq.prediction.ranking import rank_file

        _refuse({"at": at, "include": include}, "the folder of a git repository")
        ranked = rank_file(file, limit, db, options)
    if limit:
        notes.budget_spent(ranked, limit.amount, is_percent=limit.is_percent)
    else:
        notes.split_in_two(ranked)
    return ranked


def _refuse(options: dict[str, Any], their_use: str) -> None:
    for name in (name for name, value in options.items() if value is not None):
        raise DqError(f"{option(name)} is only for {their_use}. Leave it out.")
