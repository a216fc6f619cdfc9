"""The look of every figure."""

from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# From the palette of Okabe and Ito, which colour-blind readers can tell apart.
BLUE, SKY, ORANGE, VERMILION = "#0072b2", "#56b4e9", "#e69f00", "#d55e00"
INK, GREY, PALE = "#1c2430", "#8a94a3", "#e3e7ec"
WIDTH = 7.0
"""Inches: the text width of a two-column paper."""

_SETTINGS = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.wspace": 0.07,
    "font.size": 8.5,
    "grid.color": PALE,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "savefig.dpi": 200,
    "svg.hashsalt": "dq",
    "text.color": INK,
    "text.parse_math": False,  # A method's name may hold dollar signs.
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}


@contextmanager
def style() -> Iterator[None]:
    """Draw and save figures within this. As a decorator it covers a whole function."""
    with matplotlib.style.context(["default", _SETTINGS]):
        yield


def canvas(height: float, panels: int = 1, width: float = WIDTH) -> tuple[Figure, list[Axes]]:
    """A figure with panels side by side, which share their vertical axis."""
    figure = Figure(figsize=(width, height))
    return figure, list(figure.subplots(1, panels, sharey=True, squeeze=False)[0])


def name_rows(axes: Axes, names: list[str]) -> None:
    """Set up `axes` for a horizontal mark at 0, 1, 2 and so on for each name, from the top."""
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def legend_above(figure: Figure) -> None:
    """One row of keys to the first panel, where it can hide no mark."""
    handles, labels = figure.axes[0].get_legend_handles_labels()
    if keys := dict(zip(labels, handles, strict=True)):
        figure.legend(keys.values(), keys, loc="outside upper center", ncols=len(keys))
