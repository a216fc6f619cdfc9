"""How much of each release of a project is already in its other releases."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from dq.database import Connection, scripts
from dq.database.catalog import Dataset
from dq.experiments.pools import release_order
from dq.leakage import given_split

REACH = 4
"""How many releases on either side are compared. All pairs would be quadratic."""


def neighbours(datasets: Sequence[Dataset]) -> dict[str, list[str]]:
    """For each dataset, the nearest releases of its project, oldest first."""
    projects = defaultdict(list)
    for dataset in sorted(datasets, key=lambda dataset: release_order(dataset.name)):
        projects[dataset.project].append(dataset.name)
    return {
        name: names[max(place - REACH, 0) : place] + names[place + 1 : place + 1 + REACH]
        for names in projects.values()
        for place, name in enumerate(names)
    }


def overlap(con: Connection, dataset: str, others: Sequence[str]) -> list[dict[str, Any]]:
    """For each of `others` that shares a metric, how much of `dataset` is seen in it."""
    test = scripts.quoted(dataset, "prepared")
    counts = {o: given_split.count_seen(con, scripts.quoted(o, "prepared"), test) for o in others}
    return [{"release": other, **found} for other, found in counts.items() if found]
