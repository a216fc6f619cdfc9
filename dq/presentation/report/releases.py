"""How much of each release of a project is already in its other releases."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from dq.database import Connection, scripts
from dq.leakage import given_split

REACH = 4
"""How many releases on either side are compared. All pairs would be quadratic."""

Pairs = Mapping[str, list[dict[str, Any]]]
"""The rows of `related_datasets` for each dataset."""

_UNCOMPARED = dict.fromkeys(given_split.SCHEMA) | {"metrics": 0}


def related(con: Connection) -> Pairs:
    pairs = scripts.frame(con, "from main.related_datasets order by dataset, related")
    return defaultdict(list, pairs.rows_by_key("dataset", named=True))


def nearest(dataset: str, pairs: Pairs) -> list[dict[str, Any]]:
    """The pairs of a dataset with those nearest to it in order, oldest first."""

    def place(name: str) -> tuple[int, str]:
        return sum(pair["earlier"] == pair["related"] for pair in pairs[name]), name

    others = sorted(pairs[dataset], key=lambda pair: place(pair["related"]))
    own = bisect(others, place(dataset), key=lambda pair: place(pair["related"]))
    return others[max(own - REACH, 0) : own + REACH]


def overlap(con: Connection, dataset: str, pairs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each pair, with how much of `dataset` is seen in the other if they share a metric."""
    return [
        pair | (given_split.count_seen(con, pair["related"], dataset, "prepared") or _UNCOMPARED)
        for pair in pairs
    ]
