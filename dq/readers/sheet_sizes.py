"""How far a workbook's sheets reach, found before fastexcel holds each as a full rectangle."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from xml.parsers import expat

from dq.readers import archives, limits
from dq.readers.faults import Fault, shown

_REFERENCE = re.compile("([A-Za-z]{0,3})([0-9]{1,7})")


@dataclass
class _Extent:
    """The farthest row and column with a value. A cell with only a format takes no room."""

    rows: int = 0
    columns: int = 0
    row: int = 0
    column: int = 0

    def visit(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "v" | "is":
                self.rows = max(self.rows, self.row)
                self.columns = max(self.columns, self.column)
            case "row" | "c" if "r" in attributes:
                self.row, self.column = _position(attributes["r"])
            case "row":
                self.row, self.column = self.row + 1, 0
            case "c":
                self.column += 1


def check(path: Path) -> None:
    """Refuse a workbook that is past a limit."""
    cells = 0
    with archives.opened(path) as archive:
        archives.check_members(path, archive.infolist())
        for member in archive.infolist():
            if not re.search("sheets/[^/]+$", member.filename, re.IGNORECASE):
                continue
            extent, parser = _Extent(), expat.ParserCreate()
            parser.StartElementHandler = extent.visit
            try:
                with archive.open(member) as file:
                    parser.ParseFile(file)
            except (expat.ExpatError, LookupError) as error:
                raise Fault(f"a sheet is damaged ({error}). Save the workbook again.") from error
            cells += extent.rows * extent.columns
            limits.check_cells(cells, limits.WORKBOOK_CELLS)
            limits.check_columns(extent.columns)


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
