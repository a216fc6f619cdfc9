"""Tables and figures as files for a paper, beside the page that shows them."""

import base64
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl
from matplotlib.figure import Figure

from dq.presentation import cells, formats, latex
from dq.presentation.cells import Places
from dq.presentation.figures import drawing

_PIXELS_PER_INCH = 115
"""On a page. The smallest text of a figure is then 13 pixels."""


@dataclass(frozen=True)
class SavedTable:
    table: pl.DataFrame
    headings: Sequence[str]
    best: Places
    files: dict[str, str]
    """Paths from the page, by the name of their format."""


@dataclass(frozen=True)
class SavedFigure:
    data_url: str
    width: int
    files: dict[str, str]


def save_table(
    folder: Path,
    name: str,
    table: pl.DataFrame,
    headings: Sequence[str] | None = None,
    *,
    best: Places = frozenset(),
    kinds: Sequence[str] = ("CSV", "LaTeX"),
    is_synthetic: bool = False,
) -> SavedTable:
    """Write CSV at full precision, and LaTeX with the headings, rounding and bold of the page."""
    readable = replace(cells.readable(table, headings), best=best)
    remark = formats.REMARKS["latex"].format(formats.SYNTHETIC) * is_synthetic
    writers: dict[str, tuple[str, Callable[[], str]]] = {
        "CSV": ("csv", lambda: formats.as_csv(table)),
        "LaTeX": ("tex", lambda: latex.fitted(readable) + remark),
    }
    files = {kind: f"tables/{name}.{writers[kind][0]}" for kind in kinds}
    (folder / "tables").mkdir(parents=True, exist_ok=True)
    for kind, file in files.items():
        (folder / file).write_text(writers[kind][1](), encoding="utf-8")
    return SavedTable(table, readable.headings, best, files)


def save_figure(
    folder: Path,
    name: str,
    figure: Figure,
    kinds: Sequence[str] = ("PDF", "PNG"),
    *,
    is_synthetic: bool = False,
) -> SavedFigure:
    """Write a file of each kind. The page itself holds the figure as SVG."""
    files = {kind: f"figures/{name}.{kind.lower()}" for kind in kinds}
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    svg = io.BytesIO()
    with drawing.style():
        if is_synthetic:
            figure.supxlabel(formats.SYNTHETIC, fontsize="medium", color=drawing.VERMILION)
        # Without dates, the same results give the same files.
        figure.savefig(svg, format="svg", metadata={"Date": None})
        figure.set_layout_engine("none")  # Laying out again would double the time of each file.
        for file in files.values():
            figure.savefig(folder / file, metadata={"CreationDate": None})
    data_url = f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
    return SavedFigure(data_url, round(figure.get_figwidth() * _PIXELS_PER_INCH), files)
