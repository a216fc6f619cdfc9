"""What the cells of a column turn out to be. Every format's text is checked here."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal, NamedTuple

from dq.readers import cells
from dq.readers.faults import LISTED_CELLS, Fault, shown

Kind = Literal["number", "text"]

_BATCH_CELLS = 50_000
_ENOUGH = 200
"""This many cells settle whether a column is text."""


class Cell(NamedTuple):
    line: int
    text: str


@dataclass
class Survey:
    """A running account of one column."""

    name: str
    kind: Kind | None = None
    """Declared, or settled by enough cells."""
    spellings: dict[cells.Spelling, Cell] = field(default_factory=dict)
    marks: set[str] = field(default_factory=set)
    strays: tuple[Cell, ...] = ()
    """The first cells that are no number, or break the column's habit of a percent sign."""
    numbers: int = 0
    words: int = 0
    is_tidy: bool = True
    """Whether no cell needs trimming or another minus sign."""
    is_percent: bool = False

    def add(self, values: Sequence[str], lines: Sequence[int]) -> None:
        """Take in the next cells of the column, and the line of each."""
        if self.kind == "text":
            return
        self.numbers += len(values)
        is_familiar = re.compile(self.number_pattern() or "(?!)").fullmatch
        for value, count in Counter(values).items():
            if is_familiar(value):
                continue
            text = value.strip(cells.PADDING)
            self.is_tidy &= text == value and cells.MINUS not in text
            if text in cells.MISSING:
                self.numbers -= count
                self.marks.add(text)
            elif (spelling := self._spelling_of(text)) is None:
                if not (cells.QUANTITY.fullmatch(text) or cells.spelling_of(text)):
                    self.numbers -= count
                    self.words += count
                found = (Cell(n, text) for n, v in zip(lines, values, strict=True) if v == value)
                self.strays += tuple(islice(found, LISTED_CELLS - len(self.strays)))
            elif spelling not in self.spellings:
                self.spellings[spelling] = Cell(lines[values.index(value)], text)
                is_familiar = re.compile(self.number_pattern()).fullmatch

    def _spelling_of(self, text: str) -> cells.Spelling | None:
        """The first number decides whether the column is one of percentages."""
        is_percent = text.endswith("%")
        if self.spellings and is_percent != self.is_percent:
            return None
        spelling = cells.spelling_of(text[:-1].rstrip(cells.SPACES) if is_percent else text)
        if spelling:
            self.is_percent = is_percent
        return spelling

    @property
    def unit(self) -> str:
        """A pattern for what follows each number."""
        return cells.PERCENT_SIGN if self.is_percent else ""

    def number_pattern(self) -> str:
        """Matches the numbers that would tell nothing new."""
        pattern = "|".join(spelling.pattern + self.unit for spelling in self.spellings)
        return f" *(?:{pattern}) *" if pattern and not self.is_tidy else pattern

    @property
    def is_empty(self) -> bool:
        return self.kind != "text" and not self.spellings and self.marks <= {""}

    def copy(self) -> "Survey":
        return replace(self, spellings=dict(self.spellings), marks=set(self.marks))


def batch_rows(width: int) -> int:
    """How many rows to survey at once: enough that cells, not columns, are the main cost."""
    return max(100, _BATCH_CELLS // width)


def add_rows(
    surveys: Sequence[Survey], lines: Sequence[int], rows: Sequence[Sequence[str]]
) -> None:
    for survey, values in zip(surveys, zip(*rows, strict=True), strict=True):
        survey.add(values, lines)
    settle([s for s in surveys if s.kind == "number" or s.numbers + s.words >= _ENOUGH])


def settle(surveys: Sequence[Survey]) -> None:
    """Make each column of mostly words text, and refuse the words among numbers."""
    for survey in surveys:
        if survey.kind is None and survey.words > survey.numbers:
            survey.kind = "text"
    strays = [(cell, s) for s in surveys if s.kind != "text" for cell in s.strays]
    if not strays:
        return
    (cell, survey), *others = sorted(strays, key=lambda stray: stray[0].line)[:LISTED_CELLS]
    kind = "percentage" if survey.is_percent else "number"
    # A spreadsheet's error, such as #DIV/0!, shows that the column is computed.
    may_be_names = not (survey.is_percent or re.fullmatch(r"#.*[!?#]", cell.text))
    raise Fault(
        f"{shown(cell.text)} is not a {kind}, in a column of {kind}s. Correct the cell, or empty "
        f"it if its value is missing.{if_names(survey) if may_be_names else ''}",
        cell.line,
        survey.name,
        [Fault(shown(cell.text), cell.line, survey.name) for cell, survey in others],
    )


def if_names(survey: Survey) -> str:
    """The last resort for a column that cannot be read as numbers."""
    return f" Only if the column holds names and is no metric, add --id {shown(survey.name)}."
