"""One name for each metric, however a file spells it. The spellings: `data/metric_names.csv`."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

from dq import bundled
from dq.errors import DqError

_OWN_COLUMNS = ("row_id", "defective")


def plain(name: str) -> str:
    """A name that needs no care in SQL.

    >>> plain(" linesAdded (max):"), plain("lcom*")
    ('linesadded_max', 'lcom_star')
    """
    spelt_out = name.lower().replace("*", " star ").replace("%", " percent ")
    return re.sub(r"[\W_]+", "_", spelt_out).strip("_")


@cache
def key(name: str) -> str:
    """What the spellings of one name share.

    >>> key("v(g)") == key("V_G") == key("v.g.")
    True
    """
    return plain(name).replace("_", "")


@cache
def known_kinds() -> dict[str, str]:
    """The metrics that dq knows in any file, each with its kind."""
    return {row["metric"]: row["kind"] for row in bundled.rows("metric_names.csv")}


def canonical(columns: Collection[str], special: Mapping[str, str]) -> dict[str, str]:
    """The canonical name of each column, if `special` gives it no other. Two may share one.

    >>> list(canonical(["loc", "n", "v(g)", "Lines"], {"lines": "number_of_lines"}).values())
    ['loc', 'n', 'cyclomatic_complexity', 'number_of_lines']
    """
    metrics = {key(row["name"]): row["metric"] for row in bundled.rows("metric_names.csv")}
    metrics |= {key(name): plain(metric) for name, metric in special.items()}
    return {column: metrics.get(key(column)) or plain(column) or "metric" for column in columns}


def distinct(wanted: Mapping[str, str]) -> dict[str, str]:
    """`wanted`, with a number after each name that is taken. A column spelt so has first claim.

    >>> distinct({"v(g)": "cc", "CC": "cc", "Row ID": "row_id"})
    {'CC': 'cc', 'v(g)': 'cc_2', 'Row ID': 'row_id_2'}
    """
    given = {}
    taken = set(_OWN_COLUMNS)
    last_number: Counter[str] = Counter()
    for column in sorted(wanted, key=lambda column: column.lower() != wanted[column]):
        name = stem = wanted[column]
        while name in taken:
            last_number[stem] += 1
            name = f"{stem}_{last_number[stem] + 1}"
        taken.add(name)
        given[column] = name
    return given


def read(path: Path) -> dict[str, str]:
    """A user's own spellings, from a CSV file with the columns `name` and `metric`."""
    form = "It must be a UTF-8 CSV file that begins `name,metric`, with one such pair a line."
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file, skipinitialspace=True))
    except (OSError, UnicodeError, csv.Error) as error:
        raise DqError(f"Could not read the names in {path}: {error}. {form}") from error
    for number, row in enumerate(rows or [{}], start=2):
        if not (row.get("name") and row.get("metric")):
            raise DqError(f"{path}, line {number}, lacks a name or its metric. {form}")
    return {row["name"]: row["metric"] for row in rows}
