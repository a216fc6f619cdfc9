"""A frame's names and values as text, ready to be laid out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from dq.phrases import heading, printable, some

_LEAST_P = 0.001
_MOST_LISTED = 12

Places = frozenset[tuple[int, int]]
"""Of cells, by row and column."""


@dataclass(frozen=True)
class Cells:
    headings: Sequence[str]
    rows: list[list[str]]
    is_numeric: list[bool]
    best: Places = frozenset()


def plain(frame: pl.DataFrame, headings: Sequence[str] | None = None) -> Cells:
    """Under the names of its columns, as a query's result is shown."""
    return _cells(frame, headings or frame.columns, spelt)


def readable(frame: pl.DataFrame, headings: Sequence[str] | None = None) -> Cells:
    """With the headings and rounding of a paper."""
    return _cells(frame, headings or [*map(heading, frame.columns)], _rounded)


def spelt(value: Any, column: str = "") -> str:
    """A value on one line, with percentages to 1 decimal and other fractions to 3.

    >>> spelt(0.48349, "f1"), spelt(91.449, "seen_percent"), spelt(2e-7), spelt(None)
    ('0.483', '91.4', '2.0e-07', '')
    """
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        if column.endswith("percent"):
            return f"{value:.2f}" if 0 < abs(value) < 0.095 else f"{value:z.1f}"
        if column == "size" and value.is_integer():
            return f"{value:.0f}"
        return f"{value:.1e}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"
    if isinstance(value, list):
        return ", ".join(spelt(item, column) for item in value)
    return "" if value is None else printable(" ".join(str(value).splitlines()))


def on_page(value: Any, column: str = "") -> str:
    """With thousands set apart, and a dash for what is missing.

    >>> on_page(17186), on_page(17186, "row_id"), on_page(91.449, "percent")
    ('17,186', '17186', '91.4')
    """
    if type(value) is int and not column.endswith("row_id"):
        return f"{value:,}"
    if isinstance(value, list):
        return some([*map(spelt, value)], _MOST_LISTED)
    return "\N{EN DASH}" if value is None else _rounded(value, column)


def broken(text: str, longest: int) -> list[str]:
    """`text` in lines, broken where a word or a part of a name ends, and with nothing left out.

    >>> broken("within_project+random_forest", 16), broken("abcde", 3), broken("", 3)
    (['within_project+', 'random_forest'], ['abc', 'de'], [''])
    """
    line = rf"(?s).{{1,{longest}}}\Z|.{{0,{longest - 1}}}[ _+,]|.{{{longest}}}"
    return re.findall(line, text) or [""]


def _rounded(value: Any, column: str) -> str:
    """Only a p-value has an exponent."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float) or column == "p_value" or column.endswith("percent"):
        return spelt(value, column)
    return f"<{_LEAST_P}" if column == "p_holm" and value < _LEAST_P else f"{value:z.3f}"


def _cells(frame: pl.DataFrame, headings: Sequence[str], spell: Callable[[Any, str], str]) -> Cells:
    columns = frame.columns
    return Cells(
        [spelt(text) for text in headings],
        [[*map(spell, row, columns)] for row in frame.rows()],
        [kind.is_numeric() for kind in frame.dtypes],
    )
