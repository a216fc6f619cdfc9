"""How much of each release of a project is already in its other releases."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from duckdb import ConstantExpression

from dq.database import Connection, scripts
from dq.leakage import unchanged

REACH = 4
"""How many releases on either side are compared. All pairs would be quadratic."""

Pairs = Mapping[str, list[dict[str, Any]]]
"""The rows of `sql/report/related.sql` for each dataset."""

_Couple = tuple[str, str]


def related(con: Connection) -> Pairs:
    pairs = scripts.frame(con, scripts.text("report/related.sql"))
    return defaultdict(list, pairs.rows_by_key("dataset", named=True))


def nearest(dataset: str, pairs: Pairs) -> list[dict[str, Any]]:
    """The pairs of a dataset with those nearest to it in order, oldest first."""

    def place(name: str) -> tuple[int, str]:
        return pairs[name][0]["age"] if pairs[name] else 0, name

    others = sorted(pairs[dataset], key=lambda pair: place(pair["related"]))
    own = bisect(others, place(dataset), key=lambda pair: place(pair["related"]))
    return others[max(own - REACH, 0) : own + REACH]


def overlap(con: Connection, pairs: Pairs) -> Pairs:
    """Each dataset's `nearest` pairs, with how many of its rows and modules the other has too."""
    shown = {name: nearest(name, pairs) for name in list(pairs)}
    couples = [(name, pair["related"]) for name, own in shown.items() for pair in own]
    roles = "select dataset, list(metric order by metric) from main.column_roles where role = "
    metrics = dict(con.sql(f"{roles} 'metric' group by dataset").fetchall())
    shared = {(a, b): tuple(m for m in metrics[a] if m in metrics[b]) for a, b in couples}
    named = "select dataset from main.datasets where len(module_columns) > 0"
    with_names = set(scripts.frame(con, named)["dataset"])
    of_code = {
        (each.dataset, each.related): each.not_of_history
        for each in unchanged.comparisons(con, filter(with_names.issuperset, couples))
    }
    equal, unedited = _count(con, shared, by_name=False), _count(con, of_code, by_name=True)
    for name, own in shown.items():
        for pair in own:
            couple = name, pair["related"]
            pair["metrics"] = len(shared[couple])
            pair["seen_metrics"], pair["other_label"] = equal.get(couple, (None, None))
            pair["unchanged"], _ = unedited.get(couple, (None, None))
    return defaultdict(list, shown)


def _count(
    con: Connection, metrics: Mapping[_Couple, tuple[str, ...]], *, by_name: bool
) -> dict[_Couple, tuple[int, int]]:
    """The rows in common and those with the other label. One query serves each set of metrics."""
    batches = defaultdict(list)
    for couple in filter(metrics.get, metrics):
        batches[metrics[couple]].append(couple)
    counts: dict[_Couple, tuple[int, int]] = {}
    for compared, couples in batches.items():
        names = {str(ConstantExpression(name)) for couple in couples for name in couple}
        rows = " union all by name ".join(f"from main.named_rows({n}, 'prepared')" for n in names)
        con.execute(f'create or replace temp view "dq batch" as {rows}')
        found = con.execute(scripts.text("report/shared_code.sql"), [[*compared], by_name])
        shared = {(a, b): (count, flipped) for a, b, count, flipped in found.fetchall()}
        counts |= {couple: shared.get(couple, (0, 0)) for couple in couples}
    return counts
