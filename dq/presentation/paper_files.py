"""Tables and figures as files for a paper, beside the page that shows them."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from matplotlib.figure import Figure

from dq.presentation import cells, formats
from dq.presentation.figures import drawing


@dataclass(frozen=True)
class SavedTable:
    table: pl.DataFrame
    headings: Sequence[str]
    files: dict[str, str]
    """Paths from the page, by the name of their format."""


@dataclass(frozen=True)
class SavedFigure:
    data_url: str
    files: dict[str, str]


def save_table(
    folder: Path, name: str, table: pl.DataFrame, headings: Sequence[str] | None = None
) -> SavedTable:
    """Write CSV at full precision, and LaTeX with the headings and rounding of the page."""
    readable = cells.readable(table, headings)
    files = {"CSV": f"tables/{name}.csv", "LaTeX": f"tables/{name}.tex"}
    (folder / "tables").mkdir(parents=True, exist_ok=True)
    (folder / files["CSV"]).write_text(formats.as_csv(table), encoding="utf-8")
    (folder / files["LaTeX"]).write_text(formats.as_latex(readable), encoding="utf-8")
    return SavedTable(table, readable.headings, files)


def save_figure(
    folder: Path, name: str, figure: Figure, kinds: Sequence[str] = ("PDF", "PNG")
) -> SavedFigure:
    """Write a file of each kind. The page itself holds the figure as SVG."""
    files = {kind: f"figures/{name}.{kind.lower()}" for kind in kinds}
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    svg = io.BytesIO()
    with drawing.style():
        # Without dates, the same results give the same files.
        figure.savefig(svg, format="svg", metadata={"Date": None})
        figure.set_layout_engine("none")  # Laying out again would double the time of each file.
        for file in files.values():
            figure.savefig(folder / file, metadata={"CreationDate": None})
    data_url = f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
    return SavedFigure(data_url, files)
