"""The first page: the datasets and the kinds of finding, worst first."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from dq.notes.audit import SEVERITIES
from dq.phrases import in_order

Record = dict[str, Any]

_MOST_IN_ONE_TABLE, _WORST_SHOWN = 40, 15


@dataclass(frozen=True)
class Section:
    """The releases of a project, or all datasets that are alone in theirs."""

    project: str | None
    datasets: list[Record]

    @property
    def counts(self) -> dict[str, int]:
        """How many of them have each severity as their worst, but for the least."""
        worst = Counter(summary["severity"] for summary in self.datasets)
        return {severity: worst[severity] for severity in SEVERITIES[:-1] if worst[severity]}


def arrange(summaries: Sequence[Record], findings: pl.DataFrame) -> dict[str, Any]:
    """The variables of `overview.html`. Beside real data the `sample` counts in no total."""
    found = by_dataset(findings)
    places = {
        name: place for place, name in enumerate(findings["dataset"].unique(maintain_order=True))
    }

    def order(summary: Record) -> tuple[int, ...]:
        counts = Counter(finding["severity"] for finding in found[summary["dataset"]])
        return -counts["critical"], -counts["warning"], places.get(summary["dataset"], len(places))

    ranked = [
        summary | {"severity": next((f["severity"] for f in found[summary["dataset"]]), None)}
        for summary in sorted(_by_name(summaries), key=order)
    ]
    counted = [summary for summary in ranked if not summary["is_synthetic"]] or ranked
    names = {summary["dataset"] for summary in counted}
    is_long = len(counted) > _MOST_IN_ONE_TABLE
    return {
        "datasets": counted,
        "worst_first": counted[:_WORST_SHOWN] if is_long else counted,
        "sections": _sections(counted) if is_long else [],
        "sample": [summary for summary in ranked if summary["dataset"] not in names],
        "findings": found,
        "kinds": _kinds(findings.filter(pl.col("dataset").is_in(names))),
    }


def by_dataset(findings: pl.DataFrame) -> Mapping[str, list[Record]]:
    """Any name gives a list, which is empty for a sound dataset."""
    return defaultdict(list, findings.rows_by_key("dataset", named=True))


def _by_name(summaries: Sequence[Record]) -> list[Record]:
    named = {summary["dataset"]: summary for summary in summaries}
    return [named[name] for name in in_order(named)]


def _sections(summaries: Sequence[Record]) -> list[Section]:
    projects = defaultdict(list)
    for summary in _by_name(summaries):
        projects[summary["project"]].append(summary)
    sections = [Section(p, projects[p]) for p in in_order(projects) if len(projects[p]) > 1]
    alone = [own[0] for own in projects.values() if len(own) == 1]
    return [*sections, Section(None, alone)] if alone else sections


def _kinds(findings: pl.DataFrame) -> list[Record]:
    """Each check that found something, from the most often critical down."""
    kinds: list[Record] = [
        rows[0]
        | {
            "check": check,
            "counts": Counter(row["severity"] for row in rows),
            "datasets": [row["dataset"] for row in rows],
        }
        for check, rows in findings.rows_by_key("check", named=True).items()
    ]
    return sorted(kinds, key=lambda kind: [-kind["counts"][s] for s in SEVERITIES])
