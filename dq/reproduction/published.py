"""The figures that a paper prints, and how far dq's are from them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from dq import bundled
from dq.table import Table


@dataclass(frozen=True)
class Reproduction:
    """Tables and figures go by the names of their files."""

    tables: dict[str, Table]
    figures: dict[str, Figure]
    headlines: dict[str, Table]
    """What a terminal has room for, by title."""
    errata: Sequence[str]


def beside(file: str, ours: Sequence[dict[str, Any]], *keys: str) -> Table:
    """`ours`, with `published_x` and `difference_x` after each column `x` that the paper has."""
    published = {tuple(map(row.get, keys)): row for row in bundled.rows(f"published/{file}.csv")}
    records = []
    for row in ours:
        printed, record = published[tuple(row[key] for key in keys)], {}
        for column, value in row.items():
            record[column] = value
            if column in printed and column not in keys:
                record |= _compared(column, value, printed[column])
        records.append(record)
    return Table.of_records(records)


def without(table: Table, *columns: str) -> Table:
    """A narrower table: `columns` go, with their published values and differences."""
    return table.select(*(column for column in table.columns if not column.endswith(columns)))


def every_value(tables: dict[str, Table]) -> Table:
    """One row for each number of dq's in `tables`, with the paper's where it prints one."""
    rows = []
    for name, table in tables.items():
        for record in table.records():
            own = {
                c: v for c, v in record.items() if not c.startswith(("published_", "difference_"))
            }
            subject = " ".join(value for value in own.values() if isinstance(value, str))
            for column, value in own.items():
                if not isinstance(value, str):
                    printed = record.get(f"published_{column}")
                    printed = None if isinstance(printed, str) else printed
                    difference = record.get(f"difference_{column}")
                    rows.append((name, subject, column, value, printed, difference))
    return Table(["table", "subject", "quantity", "dq", "published", "difference"], rows)


def _compared(column: str, ours: float | None, printed: str) -> dict[str, Any]:
    if column == "p_value":
        # Mostly a bound, such as "< 0.001", which has no difference.
        return {"published_p_value": printed}
    theirs = json.loads(printed)
    if ours is None:
        return {f"published_{column}": theirs, f"difference_{column}": None}
    # Digits that the paper does not print are noise. Adding 0 turns -0.0 into 0.0.
    difference = round(ours - theirs, 1 if column.endswith("percent") else 3) + 0
    return {f"published_{column}": theirs, f"difference_{column}": difference}
