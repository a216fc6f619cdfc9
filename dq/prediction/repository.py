"""Ranking the files of a git repository by their size, their recent commits and their fixes."""

import os
from collections.abc import Iterable

import numpy as np
import polars as pl

from dq import database
from dq.errors import DqError
from dq.learners import effort_aware, recommended
from dq.measures import Floats
from dq.mining import git, history, rows, source_files
from dq.notes import mining as notes
from dq.prediction.ordering import Budget, ordered
from dq.spelling import option


def rank_repository(
    path: str | os.PathLike[str],
    revision: str,
    include: str | Iterable[str] | None,
    budget: Budget | None,
) -> pl.DataFrame:
    """The files in or under `path`. Nothing is read but the revision and its ancestors."""
    included = source_files.kinds(include)
    with git.opened(path) as source, database.scratch() as con:
        commit = source.commit(revision)
        commits, at = source.log([commit]), {commit: commit}
        history.store(con, "", source, commits, at, included, known={}, with_lines=False)
        outside = "delete from git_release_files where not starts_with(path, ?)"
        con.execute(outside, [source.folder])
        [files] = rows.files(rows.Mined(con, "", source, included), [commit])
    if files.is_empty():
        raise DqError(
            f"{path} has no source file at {revision}. Only committed files count, less tests, "
            "vendored and generated files and text that is not source code. Add any of those, as "
            f"with {option('include', 'other')}. {git.NOT_METRICS}"
        )

    factors = risk_factors(files)
    logs = np.log(factors.clip(min=1e-3))
    strongest = np.argsort(logs.mean(axis=0) - logs, axis=1, kind="stable").tolist()
    drivers = [
        [notes.reasons(file)[factor] for factor in order if factor < 2 or file["past_fixes"]]
        for file, order in zip(files.iter_rows(named=True), strongest, strict=True)
    ]
    size, risk = factors[:, 0], factors.prod(axis=1, keepdims=True)
    label_free = effort_aware.calibrate(recommended.from_sums([], 1, None), [], np.empty(0, bool))
    notes.ranked_by_history(commit)
    row_ids = np.arange(1, len(files) + 1)
    return ordered(
        label_free, risk, size, budget, row_id=row_ids, module=files["path"], drivers=drivers
    )


def risk_factors(files: pl.DataFrame) -> Floats:
    """Each file's size, activity and rate of fixes. Its risk is their product."""
    fixes_a_year = (1 + pl.col("past_fixes")) / (1 + pl.col("age_days") / 365)
    factors = files.select("loc_total", pl.col("decayed_commits") + 1, rate=fixes_a_year.sqrt())
    return factors.cast(pl.Float64).to_numpy()
