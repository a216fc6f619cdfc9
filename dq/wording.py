"""Column names and values, spelt for a reader."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from dq import formats
from dq.table import Table, Tabular

_HEADINGS = {
    "auc": "AUC",
    "cliffs_delta": "Cliff's delta",
    "cohens_d": "Cohen's d",
    "f1": "F1",
    "g_measure": "G-measure",
    "gmean": "GMean",
    "loc": "LOC",
    "mcc": "MCC",
    "leak_free": "Leak-free",
    "leak_free_bayes_percent": "Leak-free: Bayes %",
    "leak_free_forest_percent": "Leak-free: forest %",
    "named": "Names",
    "p_holm": "Holm's p",
    "p_value": "p",
    "recall_at_20": "Recall at 20 %",
    "row_count": "Rows",
    "W/T/L": "W/T/L",
}
_P_VALUES = ("p_value", "p_holm")


def heading(column: str) -> str:
    """
    >>> [heading(name) for name in ("seen_percent", "f1", "published_f1", "difference_f1")]
    ['Seen %', 'F1', 'paper', 'diff.']
    """
    if column.startswith("published_"):
        return "paper"
    if column.startswith("difference_"):
        return "diff."
    return _HEADINGS.get(column) or column.replace("percent", "%").replace("_", " ").capitalize()


def cell(value: Any, column: str = "") -> str:
    """As `formats.cell`, with thousands set apart, a dash for what is missing, and an exponent
    only in a p-value.

    >>> cell(17186), cell(17186, "row_id"), cell(91.449, "percent")
    ('17,186', '17186', '91.4')
    """
    if value is None:
        return "\N{EN DASH}"
    if type(value) is int and not column.endswith("row_id"):
        return f"{value:,}"
    if isinstance(value, float) and not (column in _P_VALUES or column.endswith("percent")):
        return f"{value:z.3f}"
    return formats.cell(column, value)


def readable(table: Tabular, headings: Sequence[str] | None = None) -> Table:
    """`table` with the headings and rounding of a page, for LaTeX and the terminal."""
    rows = [tuple(map(_rounded, table.columns, row)) for row in table.rows()]
    return Table(headings or [heading(column) for column in table.columns], rows)


def _rounded(column: str, value: Any) -> Any:
    """A decimal keeps its digits under any heading, and is still aligned as a number."""
    is_fixed = isinstance(value, float) and column not in _P_VALUES
    return Decimal(cell(value, column)) if is_fixed else value
