"""Stored validation results: grouped into runs of a suite, and written as Data Docs."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dq.database import Connection, scripts
from dq.notes.validation import WORST_FIRST
from dq.phrases import in_order
from dq.presentation import pages
from dq.progress import track


@dataclass(frozen=True)
class Run:
    """One suite on one view of one dataset."""

    dataset: str
    suite: str
    view: str
    is_synthetic: bool
    rules: list[dict[str, Any]]
    """Its rows of `validation_results`."""

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(rule["status"] for rule in self.rules)
        return {status: found[status] for status in WORST_FIRST if found[status]}

    @property
    def status(self) -> str:
        """The worst of its rules'. It is no pass if some of them did not run."""
        return "partial" if [*self.counts] == ["pass", "skipped"] else next(iter(self.counts))

    @property
    def is_outdated(self) -> bool:
        return not self.rules[0]["is_current"]

    @property
    def standing(self) -> str:
        return "outdated" if self.is_outdated else self.status

    @property
    def page(self) -> str:
        names = map(pages.slug, (self.suite, self.view, self.dataset))
        return f"data_docs/validations/{'/'.join(names)}.html"

    @property
    def suite_page(self) -> str:
        """A suite that was edited between runs has a page for each version."""
        version = self.rules[0]["sql_version"]
        return f"data_docs/expectations/{pages.slug(self.suite)}/{pages.slug(version)}.html"


def stored_runs(con: Connection) -> list[Run]:
    """By dataset, suite and view."""
    query = (
        "select validations.*, is_synthetic from main.validations join main.datasets "
        "using (dataset) order by dataset, suite, view_name, rule_number"
    )
    key = ["dataset", "suite", "view_name", "is_synthetic"]
    runs = scripts.frame(con, query).rows_by_key(key, named=True, include_key=True)
    places = {name: place for place, name in enumerate(in_order({name for name, *_ in runs}))}
    return [
        Run(name, suite, view, flag, rules)
        for (name, suite, view, flag), rules in sorted(runs.items(), key=lambda r: places[r[0][0]])
    ]


def write_data_docs(folder: Path, runs: list[Run]) -> None:
    """An index, and Great Expectations' page for each run and for each suite."""
    pages.write(folder, "data_docs/index.html", "data_docs_index.html", runs=runs)
    if not runs:
        return
    from dq.validation import gx

    def write(page: str, body: str, run: Run) -> None:
        pages.write(folder, page, "data_docs.html", body=body, run=run, page=page, gx=gx.VERSION)

    for run in track(runs, "Rendering Data Docs"):
        suite_link = "../" * run.page.count("/") + run.suite_page
        write(run.page, gx.results_docs(run.rules, run.status, suite_link), run)
    for page, run in {run.suite_page: run for run in runs}.items():
        write(page, gx.suite_docs(run.rules), run)
