"""Tables for LaTeX, which need only the booktabs package. Users' text stays text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from dq.presentation.cells import Cells, broken, spelt

_ESCAPES = str.maketrans(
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
# In points: the text of `article`, the space around a column, and bounds on \footnotesize letters.
_PAGE, _GAP, _LETTER, _WIDE_LETTER = 345, 8, 4.9, 8.8
_LONGEST_CELL, _LONGEST_HEADING = 24, 16
_BESIDE_THE_LAST = ("paper", "diff.")


def table(cells: Cells, title: str = "") -> str:
    """One `tabular`. The title is a comment."""
    rows = [[[text] for text in row] for row in (cells.headings, *cells.rows)]
    return f"% {spelt(title)}\n" * bool(title) + _tabular(cells, rows, range(len(cells.headings)))


def fitted(cells: Cells) -> str:
    """Within the width of `article`: small, with long text broken, and if need be in pieces."""
    rows = [[broken(text, _LONGEST_HEADING) for text in cells.headings]]
    rows += [[broken(text, _LONGEST_CELL) for text in row] for row in cells.rows]
    widths = [
        _GAP + max(_width(line) for cell in column for line in cell)
        for column in zip(*rows, strict=True)
    ]
    pieces = (_tabular(cells, rows, columns) for columns in _pieces(cells, widths))
    body = "\\par\\medskip\\noindent\n".join(pieces)
    return f"{{\\footnotesize\\setlength{{\\tabcolsep}}{{{_GAP // 2}pt}}\\noindent\n{body}\\par}}\n"


def _pieces(cells: Cells, widths: list[float]) -> Iterator[list[int]]:
    """The columns of each piece. Every piece begins with those that name the row."""
    names = [*takewhile(lambda i: not cells.is_numeric[i], range(len(widths)))][:2]
    starts = [
        i for i in range(len(names), len(widths)) if cells.headings[i] not in _BESIDE_THE_LAST
    ]
    piece = names
    for start, end in pairwise([*starts, len(widths)]):
        if piece != names and sum(widths[i] for i in (*piece, *range(start, end))) > _PAGE:
            yield piece
            piece = names
        piece = [*piece, *range(start, end)]
    yield piece


def _tabular(cells: Cells, rows: list[list[list[str]]], columns: Sequence[int]) -> str:
    """`rows` begins with the headings, and has the lines of each cell."""
    sides = ["r" if is_numeric else "l" for is_numeric in cells.is_numeric]
    header, *body = (
        " & ".join(_cell(row[i], sides[i], (number, i) in cells.best) for i in columns) + r" \\"
        for number, row in enumerate(rows, start=-1)
    )
    alignment = "".join(sides[i] for i in columns)
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *body]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _cell(lines: list[str], side: str, is_best: bool) -> str:
    """A negative number gets a minus sign, not a hyphen."""
    escaped = (re.sub(r"^-(?=[\d.]+(e-\d+)?$)", "$-$", line.translate(_ESCAPES)) for line in lines)
    text = r"\\".join(escaped)
    text = rf"\shortstack[{side}]{{{text}}}" if len(lines) > 1 else text
    return rf"\textbf{{{text}}}" if is_best else text


def _width(text: str) -> float:
    return sum(_WIDE_LETTER if c.isupper() or c in "mw%&@+<>#" else _LETTER for c in text)
