"""Tables that fit the terminal, with no value cut short."""

from collections.abc import Iterator

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from dq.presentation.cells import Cells

_GAP = 2
_LONGEST_UNWRAPPED = 44
_NARROWEST_WRAPPED = 16
_COLOURS = {"pass": "green", "fail": "red", "error": "red", "warn": "yellow"}


def as_text(cells: Cells, width: int) -> str:
    """The table, styled if the output is a terminal. One that is too wide comes in pieces."""
    console = Console(width=width)
    longest = [max(map(cell_len, column)) for column in zip(*cells.rows, strict=True)]
    longest = longest or [0] * len(cells.headings)
    headings = list(cells.headings)
    if sum(map(max, longest, map(cell_len, headings))) + _GAP * (len(headings) - 1) > width:
        headings = [heading.replace("_", " ") for heading in headings]
        names = [max(map(cell_len, heading.split()), default=0) for heading in headings]
    else:
        names = [*map(cell_len, headings)]
    # Only long text gives way, by wrapping: rich would otherwise break numbers across lines.
    fixed = [
        None if own > _LONGEST_UNWRAPPED else max(1, own, name)
        for own, name in zip(longest, names, strict=True)
    ]
    with console.capture() as captured:
        for number, piece in enumerate(_pieces([w or _NARROWEST_WRAPPED for w in fixed], width)):
            columns = (
                Column(
                    Text(headings[i]),
                    width=fixed[i],
                    justify="right" if cells.is_numeric[i] else "left",
                    overflow="fold",
                )
                for i in piece
            )
            table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
            table.padding = (0, 1, 0, 0)
            for row in cells.rows:
                table.add_row(*(_styled(row[i], headings[i]) for i in piece))
            console.line(bool(number))
            console.print(table)
    return "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())


def _styled(text: str, heading: str) -> Text:
    return Text(text, _COLOURS.get(text, "") if heading == "status" else "")


def _pieces(widths: list[int], room: int) -> Iterator[list[int]]:
    """Split the columns into pieces that fit, each led by the first column.

    >>> list(_pieces([10, 30, 30, 30], room=80))
    [[0, 1, 2], [0, 3]]
    """
    piece = [0]
    for column in range(1, len(widths)):
        if len(piece) > 1 and sum(widths[i] + _GAP for i in piece) + widths[column] > room:
            yield piece
            piece = [0]
        piece.append(column)
    yield piece
