"""What the cells of a column turn out to be. Every format's text is checked here."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from dq.readers import cells
from dq.readers.faults import Fault, shown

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
    first_word: Cell | None = None
    numbers: int = 0
    words: int = 0
    is_tidy: bool = True
    """Whether no cell needs trimming or another minus sign."""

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
            elif (spelling := cells.spelling_of(text)) is None:
                if not cells.QUANTITY.fullmatch(text):
                    self.numbers -= count
                    self.words += count
                self.first_word = self.first_word or Cell(lines[values.index(value)], text)
            elif spelling not in self.spellings:
                self.spellings[spelling] = Cell(lines[values.index(value)], text)
                is_familiar = re.compile(self.number_pattern()).fullmatch
        if self.kind == "number" or self.numbers + self.words >= _ENOUGH:
            self.settle()

    def settle(self) -> None:
        """Make a column of mostly words text, and refuse a word among numbers."""
        if self.first_word is None or self.kind == "text":
            return
        if self.kind is None and self.words > self.numbers:
            self.kind = "text"
            return
        raise Fault(
            f"{shown(self.first_word.text)} is not a number, in a column of numbers. Correct it, "
            f"or leave it empty if it is missing. If the column is no metric, add --id "
            f"{shown(self.name)}.",
            self.first_word.line,
            self.name,
        )

    def number_pattern(self) -> str:
        """Matches the numbers that would tell nothing new."""
        pattern = "|".join(spelling.pattern for spelling in self.spellings)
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
