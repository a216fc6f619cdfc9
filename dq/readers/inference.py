"""What the cells of a column show its type to be. Every format's text is checked here."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse, islice
from typing import Literal, NamedTuple

from dq.readers import cells
from dq.readers.faults import LISTED_CELLS, Fault, shown
from dq.spelling import option

Kind = Literal["number", "text"]

_BATCH_CELLS = 50_000
_ENOUGH = 200
"""This many cells settle whether a column is text."""


class Cell(NamedTuple):
    line: int
    text: str


@dataclass
class TypeEvidence:
    """A running account of one column."""

    name: str
    kind: Kind | None = None
    """Declared, or settled by enough cells."""
    notations: dict[cells.Notation, Cell] = field(default_factory=dict)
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
        counts = Counter(values)
        unfamiliar = self._unfamiliar(counts)
        while unfamiliar:
            value = unfamiliar.pop()
            count, text = counts[value], value.strip(cells.PADDING)
            self.is_tidy &= text == value and cells.MINUS not in text
            if text in cells.MISSING:
                self.numbers -= count
                self.marks.add(text)
            elif (notation := self._notation_of(text)) is None:
                if not (cells.QUANTITY.fullmatch(text) or cells.notation_of(text)):
                    self.numbers -= count
                    self.words += count
                found = (Cell(n, text) for n, v in zip(lines, values, strict=True) if v == value)
                self.strays += tuple(islice(found, LISTED_CELLS - len(self.strays)))
            elif notation not in self.notations:
                self.notations[notation] = Cell(lines[values.index(value)], text)
                unfamiliar = self._unfamiliar(unfamiliar[::-1])

    def _unfamiliar(self, values: Collection[str]) -> list[str]:
        """Those that may tell something new, last first."""
        pattern = self.number_pattern()
        return [*(filterfalse(re.compile(pattern).fullmatch, values) if pattern else values)][::-1]

    def _notation_of(self, text: str) -> cells.Notation | None:
        """The first number decides whether the column is one of percentages."""
        is_percent = text.endswith("%")
        if self.notations and is_percent != self.is_percent:
            return None
        notation = cells.notation_of(text[:-1].rstrip(cells.SPACES) if is_percent else text)
        if notation:
            self.is_percent = is_percent
        return notation

    @property
    def unit(self) -> str:
        """A pattern for what follows each number."""
        return cells.PERCENT_SIGN if self.is_percent else ""

    def number_pattern(self) -> str:
        """Matches the numbers that would tell nothing new."""
        pattern = "|".join(notation.pattern + self.unit for notation in self.notations)
        return f" *(?:{pattern}) *" if pattern and not self.is_tidy else pattern

    @property
    def is_empty(self) -> bool:
        return self.kind != "text" and not self.notations and self.marks <= {""}

    def copy(self) -> "TypeEvidence":
        return replace(self, notations=dict(self.notations), marks=set(self.marks))


def batch_rows(width: int) -> int:
    """How many rows to examine at once: enough that cells, not columns, are the main cost."""
    return max(100, _BATCH_CELLS // width)


def add_rows(
    evidence: Sequence[TypeEvidence], lines: Sequence[int], rows: Sequence[Sequence[str]]
) -> None:
    for seen, values in zip(evidence, zip(*rows, strict=True), strict=True):
        seen.add(values, lines)
    settle([s for s in evidence if s.kind == "number" or s.numbers + s.words >= _ENOUGH])


def settle(evidence: Sequence[TypeEvidence]) -> None:
    """Make each column of mostly words text, and refuse the words among numbers."""
    for seen in evidence:
        if seen.kind is None and seen.words > seen.numbers:
            seen.kind = "text"
    strays = [(cell, s) for s in evidence if s.kind != "text" for cell in s.strays]
    if not strays:
        return
    (cell, seen), *others = sorted(strays, key=lambda stray: stray[0].line)[:LISTED_CELLS]
    kind = "percentage" if seen.is_percent else "number"
    # A spreadsheet's error, such as #DIV/0!, shows that the column is computed.
    may_be_names = not (seen.is_percent or re.fullmatch(r"#.*[!?#]", cell.text))
    raise Fault(
        f"{shown(cell.text)} is not a {kind}, in a column of {kind}s. Correct the cell, or empty "
        f"it if its value is missing.{if_names(seen) if may_be_names else ''}",
        cell.line,
        seen.name,
        [Fault(shown(cell.text), cell.line, seen.name) for cell, seen in others],
    )


def if_names(seen: TypeEvidence) -> str:
    """The last resort for a column that cannot be read as numbers."""
    return f" Only if the column holds names and is no metric, add {option('ids', seen.name)}."
