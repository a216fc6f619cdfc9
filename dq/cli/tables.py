"""A table as lines that fit the terminal, with no value cut short.

rich's own tables would cost more to import and draw than `dq list` takes in all.
"""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len
from typer import style

from dq.formats import cells, numeric_columns
from dq.table import Tabular

_GAP = 2
_WIDEST_TEXT = 60
_NARROWEST_TEXT = 16
_COLOURS = {"pass": "green", "fail": "red", "error": "red", "warn": "yellow"}


def lines(table: Tabular, room: int) -> Iterator[str]:
    """The table, styled for a terminal. One that is too wide comes in several pieces."""
    names, *rows = cells(table)
    values = [max((cell_len(row[i]) for row in rows), default=0) for i in range(len(names))]
    is_numeric = numeric_columns(table)
    headers, widths = _fit(names, values, room)
    # The longest text gives way, by wrapping, if that keeps the table in one piece.
    longest = max(range(len(names)), key=lambda i: 0 if is_numeric[i] else widths[i])
    left = room - _span(widths) + widths[longest]
    if left >= _NARROWEST_TEXT:
        widths[longest] = min(left, max(widths[longest], values[longest]))

    def spread(texts: Sequence[str], block: list[int]) -> str:
        padded = []
        for text, i in zip(texts, block, strict=True):
            space = " " * (widths[i] - cell_len(text))
            is_status = names[i] == "status" and text in _COLOURS
            shown = style(text, fg=_COLOURS[text]) if is_status else text
            padded.append(space + shown if is_numeric[i] else shown + space)
        return (" " * _GAP).join(padded).rstrip()

    for number, block in enumerate(_blocks(widths, room)):
        yield from [""] * bool(number)
        upside_down = (reversed(_wrap(headers[i], widths[i])) for i in block)
        for texts in reversed([*zip_longest(*upside_down, fillvalue="")]):
            yield style(spread(texts, block), bold=True)
        yield "─" * _span([widths[i] for i in block])
        for row in rows:
            for texts in zip_longest(*(_wrap(row[i], widths[i]) for i in block), fillvalue=""):
                yield spread(texts, block)


def _wrap(text: str, width: int) -> list[str]:
    return [text] if len(text) <= width else textwrap.wrap(text, width, break_on_hyphens=False)


def _span(widths: list[int]) -> int:
    return sum(widths) + _GAP * (len(widths) - 1)


def _fit(names: list[str], values: list[int], room: int) -> tuple[list[str], list[int]]:
    """Headers and column widths. In a table that is too wide, headers break between words.

    >>> _fit(["dataset", "seen_percent"], values=[3, 4], room=20)
    (['dataset', 'seen percent'], [7, 7])
    """

    def widths(words: list[list[str]]) -> list[int]:
        pairs = zip(words, values, strict=True)
        return [min(_WIDEST_TEXT, max(1, value, *map(cell_len, each))) for each, value in pairs]

    whole = widths([[name] for name in names])
    if _span(whole) <= room:
        return names, whole
    spaced = [name.replace("_", " ") for name in names]
    return spaced, widths([text.split() for text in spaced])


def _blocks(widths: list[int], room: int) -> Iterator[list[int]]:
    """Split the columns into pieces that fit, each led by the first column.

    >>> list(_blocks([10, 30, 30, 30], room=80))
    [[0, 1, 2], [0, 3]]
    """
    block = [0]
    for column in range(1, len(widths)):
        if len(block) > 1 and _span([widths[i] for i in (*block, column)]) > room:
            yield block
            block = [0]
        block.append(column)
    yield block
