"""Several experiments as one table of medians, if they scored the same rows."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import polars as pl

from dq import measures
from dq.analysis import means, stored
from dq.database import Connection, scripts
from dq.errors import DqError
from dq.phrases import listed
from dq.spelling import option

_Targets = Mapping[str, Mapping[str, Any]]


def medians(con: Connection, numbers: Sequence[int]) -> pl.DataFrame:
    """A method that scored alike in each is there once. Others of one name become `name@number`."""
    if len(numbers) > 1:
        _check_same_rows(con, numbers)
    versions: dict[str, dict[int, pl.DataFrame]] = {}
    for number in numbers:
        table = stored.medians(con, number)
        for method in means.methods(table):
            versions.setdefault(method, {})[number] = table.filter(method=method)
    parts = []
    for method, tables in versions.items():
        first, *others = (table.select("dataset", *measures.NAMES) for table in tables.values())
        if all(map(first.equals, others)):
            parts.append(next(iter(tables.values())))
        else:
            parts += (t.with_columns(method=pl.lit(f"{method}@{n}")) for n, t in tables.items())
    return pl.concat(parts)


def _check_same_rows(con: Connection, numbers: Sequence[int]) -> None:
    tested = scripts.frame(con, scripts.text("analysis/tested_rows.sql"), list(numbers))
    targets = {
        number: tested.filter(experiment=number).rows_by_key("dataset", named=True, unique=True)
        for number in numbers
    }
    for one, other in combinations(numbers, 2):
        if cause := _difference(targets[one], targets[other]):
            raise DqError(f"Experiments {one} and {other} cannot be compared: {cause}.")


def _difference(ours: _Targets, theirs: _Targets) -> str | None:
    if apart := sorted(ours.keys() ^ theirs.keys()):
        return f"only one of them tests on {listed(apart, most=3)}. Run both on the same datasets"
    for name in ours:
        a, b = ours[name], theirs[name]
        differing = {fact for fact in a if None not in (a[fact], b[fact]) and a[fact] != b[fact]}
        if differing & {"data_hash", "effort"}:
            return f"the data of {name} changed between them. Run the earlier one again"
        # Without stored predictions, only the view can show that the rows are the same.
        rows = "row_ids" if a["row_ids"] and b["row_ids"] else "view_name"
        if differing & {rows, "tested_rows", "defective_rows"}:
            sampling = ("seed", "repeats") * (a["is_bootstrap"] and b["is_bootstrap"])
            return (
                f"they test different rows of {name}, {a['tested_rows']:,} of {a['view_name']} and "
                f"{b['tested_rows']:,} of {b['view_name']}. Give both the same "
                f"{listed([*map(option, ('view', 'split', 'folds', 'gap', *sampling))])}"
            )
    return None
