"""Storing results as they finish, in short transactions, and finding those of an earlier run."""

import hashlib
import json
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from importlib import metadata
from typing import Any

import numpy as np
import polars as pl

from dq import database, defaults
from dq.analysis import stored
from dq.database import Connection, Location, scripts
from dq.errors import DqError
from dq.experiments import provenance
from dq.experiments.loading import DEFAULT_VIEW
from dq.experiments.plan import Trial
from dq.experiments.studies import Study
from dq.experiments.tasks import Outcome
from dq.notes.experiments import not_stored, stored_as

_SECONDS_BETWEEN_WRITES = 5
_WORK_PER_WRITE = 20
"""However slow a write is, this many times as long passes before the next."""
_WORK_PER_READING = 2
"""Resuming reads the views again, so the first write waits for this many times as long."""


@dataclass
class Recording:
    """The results of one experiment. It holds the database only while it writes."""

    db: Location
    study: Study
    trials: Sequence[Trial]
    description: dict[str, Any]
    recipe_versions: dict[str, str]
    origins: dict[str, str]
    """How each dataset was made, as JSON."""
    results: list[dict[str, Any]]
    """All that exist. The first `written` of them are in the database."""
    written: int
    due: float
    """When to write next."""
    predictions: list[pl.DataFrame] = field(default_factory=list)
    """Those that are not yet in the database."""

    @classmethod
    def resume(
        cls,
        con: Connection,
        db: Location,
        command: str,
        study: Study,
        trials: Sequence[Trial],
        started: float,
    ) -> "Recording":
        """Start from what is stored of the same experiment on the same rows by the same code."""
        views = [study.design.view, study.design.train_view]
        versions = dict(
            con.execute(scripts.text("experiments/recipes_behind.sql"), views).fetchall()
        )
        description = _describe(con, command, study, versions)
        number = _find(con, description["fingerprint"])
        results = stored.results(con, number).to_dicts() if number else []
        origins = provenance.of_datasets(con, [each.name for each in study.datasets], study.design)
        now = time.monotonic()
        due = now + max(_SECONDS_BETWEEN_WRITES, _WORK_PER_READING * (now - started))
        return cls(db, study, trials, description, versions, origins, results, len(results), due)

    def add(self, outcome: Outcome) -> None:
        self.results += outcome.results
        self.predictions += outcome.predictions
        if (start := time.monotonic()) >= self.due:
            self.save()
            end = time.monotonic()
            self.due = end + max(_SECONDS_BETWEEN_WRITES, _WORK_PER_WRITE * (end - start))

    def save(self) -> None:
        """Write what is new, if the database allows. A later write may find it free."""
        if self.written < len(self.results):
            with suppress(DqError):
                with database.writing(self.db) as con:
                    self._write(con, self.results[self.written :])
                self.written, self.predictions = len(self.results), []

    def finish(
        self,
        notes: list[str],
        failed: Sequence[Sequence[str]],
        read: Callable[[Connection, int], pl.DataFrame],
    ) -> pl.DataFrame:
        """Write the rest, and return what `read` makes of the stored experiment.

        Each dataset and method that `failed` in one repeat loses the others: which of them shared
        its task depends on the number of workers.
        """
        try:
            with database.writing(self.db) as con:
                number = self._write(con, self.results[self.written :], notes)
                table = read(con, _discard(con, number, failed))
        except DqError as error:
            not_stored(len(self.results) - self.written, len(self.results), error)
            with database.scratch() as con:
                return read(con, _discard(con, self._write(con, self.results, notes), failed))
        stored_as(number)
        return table

    def _write(
        self, con: Connection, results: list[dict[str, Any]], notes: list[str] | None = None
    ) -> int:
        number = _find(con, self.description["fingerprint"]) or self._start(con)
        if self.predictions:
            con.register("new_rows", pl.concat(self.predictions, rechunk=True))
            con.execute(scripts.text("experiments/add_predictions.sql"), [number])
        if results:
            con.register("new_rows", pl.DataFrame(results, infer_schema_length=None))
            con.execute(scripts.text("experiments/add_results.sql"), [number])
        if notes is not None:
            con.execute(
                "update main.experiments set notes = ?, is_finished = true, "
                "run_at = current_localtimestamp() where experiment = ?",
                [notes, number],
            )
        return number

    def _start(self, con: Connection) -> int:
        [(number,)] = con.sql(scripts.text("experiments/next_number.sql")).fetchall()
        datasets = [
            {
                "dataset": each.name,
                "project": each.dataset.project,
                "data_hash": each.dataset.data_hash,
                "recipe_version": self.recipe_versions.get(each.name),
                "rows": len(each.defective),
                "defective": int(each.defective.sum()),
                "is_synthetic": each.dataset.is_synthetic,
                "provenance": self.origins[each.name],
            }
            for each in self.study.datasets
        ]
        methods = [
            {
                "dataset": self.study.datasets[trial.target].name,
                "method": trial.method,
                "training": self.study.design.methods[trial.method].training,
                "metrics": list(trial.metrics),
                "learned_from": [self.study.datasets[i].name for i in trial.sources],
                "split": trial.split,
            }
            for trial in self.trials
        ]
        con.execute(scripts.text("experiments/start.sql"), [number, self.description])
        for table, rows in (("experiment_datasets", datasets), ("experiment_methods", methods)):
            con.register("new_rows", pl.DataFrame(rows, infer_schema_length=None))
            con.execute(
                f"insert into main.{table} by name select ? as experiment, * from new_rows",
                [number],
            )
        return int(number)


def _describe(
    con: Connection, command: str, study: Study, recipe_versions: dict[str, str]
) -> dict[str, Any]:
    """A row of `experiments`, with a fingerprint of everything that decides the results."""
    design, methods = study.design, study.design.methods
    own = {name: method.learner.name for name, method in methods.items() if method.learner.is_users}
    learners = (method.learner.name for method in methods.values() if method.takes_learner)
    learner = ",".join(dict.fromkeys(learners)) or defaults.LEARNER
    settings = {name: asdict(m.settings) for name, m in methods.items() if m.settings}
    options = {
        "view": design.view,
        "metrics": design.select_metrics and "auto",
        "split": design.split,
        "gap": design.gap and f"{design.gap / timedelta(1):.10g}d",
        "train": design.train,
        "test": design.test,
        "train_label": design.train_label,
        "train_view": design.train_view,
    }
    [(sql_version,)] = con.sql("select main.sql_version()").fetchall()
    description = {
        "command": command,
        "methods": list(methods),
        "metrics": design.metrics and list(design.metrics),
        "view_name": design.view or DEFAULT_VIEW,
        "allow_overlap": all(method.allow_overlap for method in methods.values()),
        "repeats": design.repeats,
        "folds": design.folds,
        "seed": design.seed,
        "learner": learner,
        "settings": json.dumps(settings, default=float),
        "options": json.dumps({name: value for name, value in options.items() if value}),
        "estimators": json.dumps(own) if own else None,
        "method_version": stored.method_version(),
        "sql_version": sql_version,
    }
    libraries = [np.__version__, learner != defaults.LEARNER and metadata.version("scikit-learn")]
    # The code of a user's estimator may have changed, and nothing here would show it.
    salt = secrets.token_hex() if own else None
    rows = [(each.digest(), recipe_versions.get(each.name)) for each in study.datasets]
    everything = repr([description, libraries, salt, rows, scripts.version("experiments")])
    fingerprint = hashlib.sha256(everything.encode()).hexdigest()[:24]
    return description | {"fingerprint": fingerprint, "versions": provenance.versions()}


def _discard(con: Connection, number: int, failed: Sequence[Sequence[str]]) -> int:
    for table in ("experiment_results", "experiment_predictions") if failed else ():
        query = f"delete from main.{table} where experiment = ? and [dataset, method] in ?"
        con.execute(query, [number, [list(pair) for pair in failed]])
    return number


def _find(con: Connection, fingerprint: str) -> int | None:
    query = "select max(experiment) from main.experiments where fingerprint = ?"
    [(number,)] = con.execute(query, [fingerprint]).fetchall()
    return None if number is None else int(number)
