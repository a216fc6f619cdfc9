"""What one cell says: a number in one of its notations, a missing mark, or a word."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

PADDING = " \t\r\n\N{NO-BREAK SPACE}"
MISSING = ("", "?", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "NULL", "null", "<NA>")
LITERAL = "\ufdd0"
"""A reader puts this non-character before a missing mark that is meant as a value."""
MINUS = "\N{MINUS SIGN}"
SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
GROUPING = SPACES + "'\N{RIGHT SINGLE QUOTATION MARK}"
"""Thousands separators that are never decimal marks."""
PERCENT_SIGN = f"[{SPACES}]*%"


@dataclass(frozen=True, eq=False)
class Notation:
    """A way to write numbers."""

    pattern: str
    """For both Python and DuckDB. It matches nothing that would change a column's type further."""
    types: dict[str, str]
    """The type that it needs, under each decimal mark with which it makes sense."""
    is_plain: bool = False
    """Whether DuckDB's CSV reader understands it."""


_SIGN = "[-+]?"
_LEAD = f"{_SIGN}[1-9][0-9]{{0,2}}"
_EXPONENT = "[eE][-+]?[0-9]{1,2}"
_WHOLE = {".": "BIGINT", ",": "BIGINT"}


def _grouped(separators: str) -> str:
    return f"{_LEAD}(?:[{separators}][0-9]{{3}}){{1,4}}"


def _fraction(mark: str) -> str:
    return f"{_SIGN}(?:[0-9]{{1,15}}[{mark}][0-9]*|[{mark}][0-9]+)(?:{_EXPONENT})?"


WHOLE = Notation(f"{_SIGN}[0-9]{{1,15}}", _WHOLE, is_plain=True)
LONG = Notation(f"{_SIGN}[0-9]{{16,18}}", _WHOLE, is_plain=True)
"""An integer that a DOUBLE would round."""
HUGE = Notation(f"{_SIGN}[0-9]{{19,}}", {".": "VARCHAR", ",": "VARCHAR"})
"""An integer that no type holds."""
POINT_OR_THOUSANDS = Notation(rf"{_LEAD}\.[0-9]{{3}}", {".": "DOUBLE", ",": "BIGINT"}, True)
COMMA_OR_THOUSANDS = Notation(f"{_LEAD},[0-9]{{3}}", {".": "BIGINT", ",": "DOUBLE"})
SCIENTIFIC = Notation(
    f"{_SIGN}(?:[0-9]{{1,15}}{_EXPONENT}|[iI]nf|INF|[iI]nfinity)",
    {".": "DOUBLE", ",": "DOUBLE"},
    is_plain=True,
)

_IN_ORDER = (
    WHOLE,
    POINT_OR_THOUSANDS,
    COMMA_OR_THOUSANDS,
    Notation(_fraction("."), {".": "DOUBLE"}, is_plain=True),
    Notation(_fraction(","), {",": "DOUBLE"}),
    SCIENTIFIC,
    Notation(_grouped(GROUPING), _WHOLE),
    Notation(_grouped(","), {".": "BIGINT"}),
    Notation(_grouped("."), {",": "BIGINT"}),
    Notation(_grouped(GROUPING + ",") + r"\.[0-9]+", {".": "DOUBLE"}),
    Notation(_grouped(GROUPING + ".") + ",[0-9]+", {",": "DOUBLE"}),
)
_ANY = re.compile("|".join(f"({notation.pattern})" for notation in _IN_ORDER))

QUANTITY = re.compile(r"[$€£(]?[-+]?[0-9][0-9.,]*+(?:[-)]|\s?[%$€£]|\s[A-Za-z]{1,5})|[$€£][0-9.,]+")
"""A number with a unit or an accountant's sign: no number as it stands, but no name either."""


def notation_of(cell: str) -> Notation | None:
    """How a trimmed cell spells a number, or None if it is a word.

    >>> [notation_of(cell).types for cell in ("2.5", "1,234")], notation_of("0x1F")
    ([{'.': 'DOUBLE'}, {'.': 'BIGINT', ',': 'DOUBLE'}], None)
    """
    cell = cell.replace(MINUS, "-")
    if match := _ANY.fullmatch(cell):
        return _IN_ORDER[(match.lastindex or 1) - 1]
    if re.fullmatch(f"{_SIGN}[0-9]+", cell):
        return _long_integer(Decimal(cell))
    # The patterns leave out numbers so long that they might overflow.
    if match := re.fullmatch(f"{_SIGN}[0-9]*+([.,]?)[0-9]*+(?:[eE]{_SIGN}[0-9]+)?", cell):
        with suppress(ValueError):
            if not math.isinf(float(cell.replace(",", "."))):
                return notation_of(f"0{match[1]}0e0")
    return None


def _long_integer(value: Decimal) -> Notation:
    is_double = value in (Decimal(float(value)), Decimal(repr(float(value))))
    if -(2**63) <= value < 2**63:
        return WHOLE if is_double else LONG
    return SCIENTIFIC if is_double else HUGE
