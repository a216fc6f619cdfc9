"""Tables as JSON, CSV, Markdown and LaTeX. In each, users' text stays text."""

import csv
import io
import json
import math
import re
from collections.abc import Callable
from numbers import Number
from typing import Any

from dq.table import Tabular

FORMULA_START = r"^[=+\-@\t\r]"
"""Text that a spreadsheet would evaluate. A leading apostrophe makes it text again."""

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        # At the start of a row these two would be read as arguments of the `\\` before them.
        "[": "{[}",
        "*": "{*}",
    }
)


def cell(column: str, value: Any) -> str:
    """A value for a reader: on one line, with percentages to 1 decimal and other fractions to 3.

    >>> cell("f1", 0.48349), cell("seen_percent", 91.449), cell("p", 2e-7), cell("rows", None)
    ('0.483', '91.4', '2.0e-07', '')
    """
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        if column.endswith("percent"):
            return f"{value:.2f}" if 0 < abs(value) < 0.095 else f"{value:.1f}"
        return f"{value:.1e}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"
    if isinstance(value, list):
        return ", ".join(cell(column, item) for item in value)
    return printable(" ".join(str(value).splitlines()))


def printable(text: str) -> str:
    r"""`text` with control characters, which could steer a terminal, spelt out.

    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


def numeric_columns(table: Tabular) -> list[bool]:
    """For each column, whether it holds numbers, and so is aligned right."""
    rows = table.rows()
    return [
        any(isinstance(row[i], Number) and not isinstance(row[i], bool) for row in rows)
        for i in range(len(table.columns))
    ]


def cells(table: Tabular) -> list[list[str]]:
    """The header and then each row, as `cell` spells them."""
    return [
        [cell(column, value) for column, value in zip(table.columns, row, strict=True)]
        for row in (table.columns, *table.rows())
    ]


def as_json(table: Tabular) -> str:
    """One array of row objects, at full precision."""
    rows = (dict(zip(table.columns, row, strict=True)) for row in table.rows())
    return "[" + ",\n ".join(json.dumps(_finite(row), default=_plain) for row in rows) + "]\n"


def as_csv(table: Tabular) -> str:
    """CSV at full precision, safe to open in a spreadsheet."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        map(_csv_value, row) for row in (table.columns, *table.rows())
    )
    return text.getvalue()


def markdown_text(text: str) -> str:
    """A line of text with nothing in it that Markdown would take for markup."""
    # An underscore inside a word is not markup, and metric names are full of them.
    return re.sub(r"[\\`*\[\]<>|&~$!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def as_markdown(table: Tabular) -> str:
    """A pipe table."""
    header, *rows = (list(map(markdown_text, row)) for row in cells(table))
    rule = ["---:" if is_numeric else "---" for is_numeric in numeric_columns(table)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))


def as_latex(table: Tabular) -> str:
    """A `tabular` with the rules of the booktabs package."""
    header, *rows = (" & ".join(map(_latex_text, row)) + r" \\" for row in cells(table))
    alignment = "".join("r" if is_numeric else "l" for is_numeric in numeric_columns(table))
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *rows]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


FORMATS: dict[str, Callable[[Tabular], str]] = {
    "json": as_json,
    "csv": as_csv,
    "markdown": as_markdown,
    "latex": as_latex,
}


def _latex_text(text: str) -> str:
    """A negative number gets a minus sign, not a hyphen."""
    return re.sub(r"^-(?=[\d.]+(e-\d+)?$)", "$-$", text.translate(_LATEX))


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, and no key but text."""
    if isinstance(value, dict):
        return {str(key): _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _plain(value: Any) -> float | str:
    return float(value) if isinstance(value, Number) else str(value)  # type: ignore[arg-type]


def _csv_value(value: Any) -> Any:
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    if isinstance(value, str):
        return re.sub(FORMULA_START, r"'\g<0>", value)
    return str(value).lower() if isinstance(value, bool) else value
