"""The first page: the datasets and the kinds of finding, worst first."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from dq.notes.audit import SEVERITIES

Record = dict[str, Any]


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
        for summary in sorted(summaries, key=order)
    ]
    counted = [summary for summary in ranked if not summary["is_synthetic"]] or ranked
    names = [summary["dataset"] for summary in counted]
    return {
        "datasets": counted,
        "sample": [summary for summary in ranked if summary["dataset"] not in names],
        "findings": found,
        "kinds": _kinds(findings.filter(pl.col("dataset").is_in(names))),
    }


def by_dataset(findings: pl.DataFrame) -> Mapping[str, list[Record]]:
    """Any name gives a list, which is empty for a sound dataset."""
    return defaultdict(list, findings.rows_by_key("dataset", named=True))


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
