"""The figures of Gray et al. (2011), and one for its artificial experiment."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dq.presentation.figures import drawing
from dq.presentation.figures.drawing import BLUE, GREY, INK, ORANGE, VERMILION
from dq.reproduction.random_data import REPEATED_PERCENTS

_HEIGHT = 2.7


@drawing.style()
def rows_removed(removed: pl.DataFrame) -> Figure:
    label = "Rows removed in stage 5 (%)"
    figure, axes, rows = _columns(removed, label, "repeated_percent", "inconsistent_percent")
    repeated, places = rows["repeated_percent"], range(len(rows))
    inconsistent = rows["inconsistent_percent"]
    axes.bar(places, repeated, 0.7, color=ORANGE, label="Repeated")
    top = axes.bar(places, inconsistent, 0.7, bottom=repeated, color=BLUE, label="Inconsistent")
    axes.bar_label(top, [f"{total:.1f}" for total in repeated + inconsistent], padding=2)
    axes.legend()
    return figure


@drawing.style()
def values_removed(removed: pl.DataFrame) -> Figure:
    column = "values_removed_percent"
    figure, axes, rows = _columns(removed, "Recorded values removed (%)", column)
    bars = axes.bar(range(len(rows)), rows[column], 0.7, color=BLUE)
    axes.bar_label(bars, fmt="%.1f", padding=2)
    return figure


@drawing.style()
def repeated_and_seen(seen: pl.DataFrame) -> Figure:
    figure, axes, rows = _columns(seen, "Share of rows (%)", "seen_percent")
    places = np.arange(len(rows))
    repeated, tested = rows["repeated_percent"], rows["seen_percent"]
    axes.bar(places - 0.2, repeated, 0.4, color=ORANGE, label="Rows that repeat another")
    label = "Test rows also trained on, in 10-fold cross-validation"
    bars = axes.bar(places + 0.2, tested, 0.4, color=BLUE, label=label)
    axes.bar_label(bars, fmt="%.0f", padding=2, fontweight="bold")
    axes.legend()
    return figure


@drawing.style()
def seen_against_repeated(seen: pl.DataFrame, correlation: float) -> Figure:
    figure, [axes] = drawing.canvas(3.6, width=3.9)
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8, linestyle="--", label="Equal shares")
    axes.scatter(
        seen["repeated_percent"],
        seen["seen_percent"],
        color=BLUE,
        edgecolor="white",
        zorder=3,
        label=f"Data sets, r = {correlation:.3f}",
    )
    # The others lie too close together to be named.
    for row in seen.filter(pl.col("seen_percent") > 20).to_dicts():
        place = row["repeated_percent"], row["seen_percent"]
        offset = (0, 5) if row["dataset"] == "mc1" else (-13, 1)  # PC2 is just left of MC1.
        axes.annotate(
            row["dataset"].upper(), place, offset, textcoords="offset points", ha="center"
        )
    axes.set(xlim=(0, 100), ylim=(0, 100), xlabel="Repeated rows (%)", ylabel="Seen data (%)")
    axes.legend(loc="lower right")
    return figure


@drawing.style()
def accuracy(forest: pl.DataFrame) -> Figure:
    figure, (plain, leak_free) = drawing.canvas(2.9, panels=2)
    for axes, prefix in ((plain, ""), (leak_free, "leak_free_")):
        axes.axhline(50, color=GREY, linewidth=0.8, linestyle="--", label="Chance")
        for learner, label, colour, marker in (
            ("bayes", "Naive Bayes", BLUE, "s"),
            ("forest", "Random forest", VERMILION, "o"),
        ):
            scores = forest[f"{prefix}{learner}_percent"]
            axes.plot(REPEATED_PERCENTS, scores, color=colour, marker=marker, ms=4, label=label)
        axes.set(xticks=REPEATED_PERCENTS, xlabel="Rows with a second copy (%)")
        axes.grid(axis="y")
    published = forest["published_forest_percent"]
    plain.scatter(
        REPEATED_PERCENTS, published, marker="x", color=INK, zorder=3, label="Forest, published"
    )
    plain.set(title="Plain folds", ylabel="Accuracy (%)", ylim=(40, 100))
    leak_free.set(title="Leak-free folds")
    drawing.legend_above(figure)
    return figure


def _columns(table: pl.DataFrame, label: str, *stacked: str) -> tuple[Figure, Axes, pl.DataFrame]:
    """Axes for a column per data set, and the rows of `table` from the tallest stack down."""
    rows = table.sort(-pl.sum_horizontal(stacked), maintain_order=True)
    figure, [axes] = drawing.canvas(_HEIGHT)
    axes.set_xticks(range(len(rows)), rows["dataset"].str.to_uppercase())
    axes.set(xlim=(-0.6, len(rows) - 0.4), ylim=(0, 100), xlabel="NASA data set", ylabel=label)
    axes.tick_params(axis="x", length=0)
    return figure, axes, rows
