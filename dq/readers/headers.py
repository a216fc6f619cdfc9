"""Where the table lies among rows of cells: below which title, under which header, how wide."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from statistics import median_high, mode

from dq.phrases import counted
from dq.readers import cells, limits
from dq.readers.decoding import TextFile
from dq.readers.faults import Fault, NoHeader, NoRows, shown
from dq.readers.inference import Kind
from dq.spelling import option

Row = tuple[int, list[str]]
"""A line number, and the cells that start on that line."""

HEAD_ROWS = 100
_HEAD_CELLS = 100_000
_BANNER = re.compile(r"\S+ v ?[0-9]+\.[0-9]")
"""A tool's name and version, which cloc writes after the last name of its header."""


@dataclass(frozen=True)
class Body:
    """Where a text file's rows start and how they are written, for DuckDB to read them itself."""

    text: TextFile
    first_line: int
    fields: int
    """In a line, counting those left empty by trailing separators."""
    separator: str
    quote: str
    word: str
    """A pattern for any cell that DuckDB and dq's parser read alike."""


@dataclass(frozen=True)
class TextTable:
    """A table whose cells are still text, every row as wide as the header."""

    header: list[str]
    rows: Iterator[Row]
    notes: list[str] = field(default_factory=list)
    """Complete once `rows` is exhausted."""
    declared: Sequence[Kind | None] = ()
    body: Body | None = None


def find_table(rows: Iterable[Row], *, has_header: bool) -> tuple[TextTable, int, int]:
    """The table among `rows`, the line of its first row, and how many fields that line has."""
    notes: list[str] = []
    rest = _not_empty(rows, notes)
    head = _head(rest)
    if not head:
        raise Fault("it is empty.")
    if has_header:
        header = _take_header(head, notes)
    else:
        header = [""] * max(_extent(row) for _, row in head if len(row) == len(head[0][1]))
    limits.check_columns(len(header))
    usual = mode(len(row) for _, row in head)
    table = TextTable(header, fitted(chain(head, rest), len(header), usual), notes)
    return table, head[0][0], len(head[0][1])


def fitted(rows: Iterable[Row], width: int, usual: int) -> Iterator[Row]:
    """`rows` cut to `width` cells. `usual` is their length with any trailing separator."""
    for line, row in rows:
        length = len(row)
        # Where rows end in a separator, one that has lost a cell is still as long as the header.
        is_short = length < width or (length == width < usual and not row[-1].strip())
        if is_short or (length > width and "".join(row[width:]).strip()):
            found = min(length, width - 1) if is_short else _extent(row)
            raise Fault(
                f"it has {counted(found, 'cell')}, but the table has {width} columns: "
                f"{f'column {found + 1} is absent' if is_short else _surplus(row, found)}. "
                "Correct or remove it. Text that holds a separator needs quotes.",
                line,
            )
        yield line, row if length == width else row[:width]


def _surplus(row: list[str], position: int) -> str:
    return f"{shown(row[position - 1])} falls in column {position}"


def _not_empty(rows: Iterable[Row], notes: list[str]) -> Iterator[Row]:
    skipped = 0
    for line, row in rows:
        if row and (row[0].strip() or "".join(row).strip()):
            yield line, row
        elif len(row) > 1:
            skipped += 1
    if skipped:
        notes.append(f"Skipped {counted(skipped, 'empty row')}.")


def _head(rows: Iterator[Row]) -> list[Row]:
    head, size = [], 0
    for row in rows:
        head.append(row)
        size += len(row[1])
        if len(head) == HEAD_ROWS or (size > _HEAD_CELLS and len(head) > 1):
            break
    return head


def _take_header(head: list[Row], notes: list[str]) -> list[str]:
    """Remove the header, and any title above it, from `head`."""
    rows = [row for _, row in head]
    filled = [len(row) - [*map(str.strip, row)].count("") for row in rows]
    typical = median_high(filled[len(filled) // 2 :])
    # A title, or a `key, value` line, fills far fewer cells than a row of the table.
    start = next(i for i, n in enumerate(filled) if n >= typical or n > max(2, typical // 2))
    below_comments = next((i for i, row in enumerate(rows) if not row[0].startswith("#")), 0)
    if below_comments > start and not any(map(_is_number, rows[below_comments])):
        start = below_comments
    if not _is_header(rows[start], rows[start + 1 :]):
        # A ragged row can pass for the top of the table. It is refused later, for what it is.
        above = [i for i in range(start) if filled[i] > 1 and _is_header(rows[i], rows[i + 1 :])]
        if not above:
            raise NoHeader(
                "it holds numbers where the column names should be. Add a header, or read every "
                f"row as data with {option('header', False)}.",
                *head[start],
            )
        start = above[-1]
    if start:
        title = " ".join(cell for cell in rows[0] if cell.strip())
        notes.append(f"Skipped {counted(start, 'row')} above the header: {shown(title)}.")
    del head[: start + 1]
    if not head:
        raise NoRows("it has a header but no rows.")
    header, width = rows[start][: _extent(rows[start])], mode(len(row) for _, row in head)
    if header[width:] and _BANNER.match(header[width]):
        notes.append(f"Skipped the banner that ends the header: {shown(header[width])}.")
        return header[:width]
    return header


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    numbers = [cell.strip() for cell in row if _is_number(cell)]
    if not numbers:
        return True
    # Columns may be named 0, 1, 2 or by year, but then some name must stand above numbers.
    is_series = all(map(str.isdecimal, numbers)) and all(
        float(a) + 1 == float(b) for a, b in pairwise(numbers)
    )
    return is_series and any(
        name.strip() not in cells.MISSING and not _is_number(name) and _is_number(cell)
        for name, cell in zip(row, below[0] if below else (), strict=False)
    )


def _is_number(cell: str) -> bool:
    # A column may well be named `inf`.
    return not cell.strip().isalpha() and cells.notation_of(cell.strip()) is not None


def _extent(row: list[str]) -> int:
    """The position of the last cell that is not empty."""
    return next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)
