"""How much of each release of a project is already in its other releases."""

from typing import Any

import polars as pl

from dq.database import Connection, scripts
from dq.leakage import given_split

REACH = 4
"""How many releases on either side are compared. All pairs would be quadratic."""


def neighbours(con: Connection) -> dict[str, list[str]]:
    """For each dataset that has any, the nearest datasets that hold the same code, oldest first."""
    pairs = scripts.frame(con, "from main.related_datasets order by dataset, related")
    is_after = (pl.col("earlier") == pl.col("related")).sum().alias("place")
    places = dict(pairs.group_by("dataset").agg(is_after).rows())
    nearest = {}
    for name, others in pairs.group_by("dataset").agg("related").rows():
        releases = sorted([name, *others], key=lambda release: (places[release], release))
        own = releases.index(name)
        nearest[name] = releases[max(own - REACH, 0) : own] + releases[own + 1 : own + 1 + REACH]
    return nearest


def overlap(con: Connection, dataset: str, others: list[str]) -> list[dict[str, Any]]:
    """For each of `others` that shares a metric, how much of `dataset` is seen in it."""
    counts = {other: given_split.count_seen(con, other, dataset, "prepared") for other in others}
    return [{"release": other, **found} for other, found in counts.items() if found]
