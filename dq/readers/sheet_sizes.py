"""How large the sheets of an `.xlsx` are, found before fastexcel writes each out in full."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from xml.parsers import expat

from dq.readers import archives, limits
from dq.readers.faults import Fault, shown

_REFERENCE = re.compile("([A-Za-z]{0,3})([0-9]{1,7})")


@dataclass
class _SheetSize:
    """The farthest row and column with a value. A cell with only a format takes no room."""

    rows: int = 0
    columns: int = 0
    row: int = 0
    column: int = 0
    shared: list[int] = field(default_factory=list)
    """The length of each text that the part lists for cells to share."""
    uses: Counter[str] = field(default_factory=Counter)
    """How many cells show each of those texts, by its number."""
    is_shared: bool = False

    def visit(self, tag: str, attributes: dict[str, str]) -> None:
        match name := tag.rpartition(":")[2]:
            case "v" | "is":
                self.rows = max(self.rows, self.row)
                self.columns = max(self.columns, self.column)
            case "row" | "c" if "r" in attributes:
                self.row, self.column = _position(attributes["r"])
            case "row":
                self.row, self.column = self.row + 1, 0
            case "c":
                self.column += 1
            case "si":
                self.shared.append(0)
        if name == "c":
            self.is_shared = attributes.get("t") == "s"

    def read(self, text: str) -> None:
        if self.shared:
            self.shared[-1] += len(text)
        elif self.is_shared:
            self.uses[text.strip()] += 1


def check(path: Path) -> None:
    """Refuse a workbook that is past a limit."""
    cells, rows, shared, uses = 0, 0, [], Counter[str]()
    with archives.opened(path) as archive:
        archives.check_members(path, archive.infolist())
        for member in archive.infolist():
            if not re.search(r"sheets/[^/]+$|sharedStrings\.xml$", member.filename, re.IGNORECASE):
                continue
            size, parser = _SheetSize(), expat.ParserCreate()
            parser.StartElementHandler, parser.CharacterDataHandler = size.visit, size.read
            try:
                with archive.open(member) as file:
                    parser.ParseFile(file)
            except (expat.ExpatError, LookupError) as error:
                raise Fault(f"a sheet is damaged ({error}). Save the workbook again.") from error
            cells += size.rows * size.columns
            limits.check_cells(cells, limits.WORKBOOK_CELLS)
            limits.check_columns(size.columns)
            rows += size.rows
            shared += size.shared
            uses += size.uses
    text = sum(length * uses[str(number)] for number, length in enumerate(shared))
    limits.check_text(text - rows * limits.SHORT_TEXT, min(sum(shared), path.stat().st_size))


def _position(reference: str) -> tuple[int, int]:
    """The row and column of a reference.

    >>> _position("AB7"), _position("7")
    ((7, 28), (7, 0))
    """
    if not (match := _REFERENCE.fullmatch(reference)):
        raise Fault(f"a sheet has a cell at {shown(reference)}, which no sheet can. Save it again.")
    return int(match[2]), _column(match[1])


@lru_cache(limits.COLUMNS)
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
