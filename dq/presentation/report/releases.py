"""How much of each release of a project is already in its other releases."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from dq.database import Connection, scripts
from dq.database.batches import Batch
from dq.leakage import unchanged
from dq.phrases import in_order

REACH = 4
"""How many releases on either side are compared. All pairs would be quadratic."""

Pairs = Mapping[str, list[dict[str, Any]]]
"""The rows of `sql/report/related.sql` for each dataset."""

_SHARED_SCHEMA = pl.Schema(
    {"dataset": pl.String(), "related": pl.String(), "metrics": pl.List(pl.String)}
)


def related(con: Connection) -> Pairs:
    pairs = scripts.frame(con, scripts.text("report/related.sql"))
    return defaultdict(list, pairs.rows_by_key("dataset", named=True))


def nearest(pairs: Pairs) -> Pairs:
    """The pairs of each dataset with those nearest to it in order, oldest first."""
    ages = {name: own[0]["age"] for name, own in pairs.items() if own}
    oldest_first = sorted(in_order(ages), key=ages.__getitem__)
    places = {name: place for place, name in enumerate(oldest_first)}
    near = defaultdict(list)
    for name in ages:
        others = sorted(pairs[name], key=lambda pair: places[pair["related"]])
        own = bisect(others, places[name], key=lambda pair: places[pair["related"]])
        near[name] = others[max(own - REACH, 0) : own + REACH]
    return near


def overlap(con: Connection, pairs: Pairs, read: Sequence[Batch]) -> Pairs:
    """The `nearest` pairs, with how many of a dataset's rows and modules the other has too."""
    shown = nearest(pairs)
    couples = {(name, pair["related"]): pair for name, own in shown.items() for pair in own}
    if not couples:
        return shown
    named = "select dataset from main.datasets where len(module_columns) > 0"
    with_names = set(scripts.frame(con, named)["dataset"])
    with unchanged.named_modules(con, [b for b in read if b.offsets.keys() & shown]) as modules:
        shared = [(a, b, [*{*modules.metrics[a]} & {*modules.metrics[b]}]) for a, b in couples]
        equal = _count(modules, pl.DataFrame(shared, _SHARED_SCHEMA, orient="row"), by_name=False)
        of_code = modules.comparisons(filter(with_names.issuperset, couples))
        unedited = _count(modules, of_code.drop("own").rename({"not_of_history": "metrics"}))
    for ours, theirs, metrics in shared:
        pair = couples[ours, theirs]
        pair["metrics"] = len(metrics)
        pair["seen_metrics"], pair["other_label"] = equal.get((ours, theirs), (None, None))
        pair["unchanged"], _ = unedited.get((ours, theirs), (None, None))
    return shown


def _count(
    modules: unchanged.NamedModules, compared: pl.DataFrame, *, by_name: bool = True
) -> dict[unchanged.Pair, tuple[int, int]]:
    """The rows in common and those with the other label, for each pair that has metrics."""
    same = modules.same(compared, by_name=by_name)
    found = same.aggregate("dataset, related, count(*), count_if(is_flipped)").fetchall()
    counts = {(ours, theirs): (0, 0) for ours, theirs, metrics in compared.rows() if metrics}
    return counts | {(ours, theirs): (rows, flipped) for ours, theirs, rows, flipped in found}
