"""Figures that compare methods: violins, Scott-Knott groups and critical differences."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dq.comparison import Ranking
from dq.measures import Floats
from dq.phrases import heading
from dq.presentation.cells import broken
from dq.presentation.figures import drawing
from dq.presentation.figures.drawing import BLUE, GREY, INK, PALE, SKY, VERMILION

_MOST_DOTS = 100
_LONGEST_LINE = 22


@drawing.style()
def violins(panels: Mapping[str, pl.DataFrame]) -> Figure:
    """A panel for each measure, by its label, with a row for each column of its frame: a method."""
    methods = next(iter(panels.values())).columns
    figure, all_axes = drawing.canvas(1 + _height(methods, 0.36), len(panels))
    for axes, (label, by_method) in zip(all_axes, panels.items(), strict=True):
        for place, method in enumerate(methods):
            _violin(axes, place, by_method[method].drop_nulls().to_numpy())
        axes.set_xlabel(label)
        drawing.name_rows(axes, [*map(_wrapped, methods)])
    drawing.legend_above(figure)
    return figure


@drawing.style()
def groups(ranked: pl.DataFrame) -> Figure:
    """Each method's mean, best first, on a band for its Scott-Knott group."""
    methods, means = ranked["method"].to_list(), ranked["mean"]
    figure, [axes] = drawing.canvas(0.8 + _height(methods, 0.26), width=drawing.WIDTH / 2)
    for (group,), rows in ranked.with_row_index().group_by("scott_knott", maintain_order=True):
        first, last = rows["index"][0], rows["index"][-1]
        axes.axhspan(first - 0.44, last + 0.44, color=PALE, alpha=0.6, linewidth=0)
        colour = BLUE if group == 1 else GREY
        axes.scatter(rows["mean"], rows["index"], 30, colour, zorder=3)
        beside = axes.get_yaxis_transform()
        axes.text(1.04, (first + last) / 2, group, transform=beside, va="center", weight="bold")
    for place, mean in enumerate(means):
        axes.annotate(
            f"{mean:z.3f}", (mean, place), (6, 0), textcoords="offset points", va="center"
        )
    drawing.name_rows(axes, [*map(_wrapped, methods)])
    axes.grid(visible=False)
    low, high = axes.get_xlim()
    axes.set(xlim=(low - 0.04 * (high - low), high + 0.4 * (high - low)))
    axes.set_xlabel(f"Mean {heading(ranked['measure'][0])}")
    axes.text(1.13, 1, "Group", transform=axes.transAxes, ha="right", va="bottom")
    return figure


@drawing.style()
def critical_difference(methods: Sequence[str], ranking: Ranking, measure: str) -> Figure:
    """Mean ranks on a line, with a bar under each group of methods that cannot be told apart."""
    ranks, names = zip(*sorted(zip(ranking.mean_ranks, methods, strict=True)), strict=True)
    worst, on_left = len(ranks), (len(ranks) + 1) // 2
    joined = indistinct(ranks, ranking.critical_difference)
    first_arm = 0.9 + 0.5 * len(joined)
    figure, [axes] = drawing.canvas(0.9 + _height(names, 0.2) / worst * (first_arm + on_left + 1))

    for level, (first, last) in enumerate(joined, start=1):
        ends = ranks[first], ranks[last]
        axes.plot(ends, [level / 2] * 2, color=BLUE, linewidth=3, zorder=3, clip_on=False)
    for place, (rank, name) in enumerate(zip(ranks, names, strict=True)):
        is_left = place < on_left
        edge, depth = (1, first_arm + place) if is_left else (worst, first_arm + worst - 1 - place)
        axes.plot([rank, rank, edge], [0, depth, depth], color=INK, linewidth=0.7, clip_on=False)
        axes.annotate(
            f"{_wrapped(name)}  {rank:.2f}" if is_left else f"{rank:.2f}  {_wrapped(name)}",
            (edge, depth),
            xytext=(-4 if is_left else 4, 0),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="center",
        )

    bottom = first_arm + on_left + 0.6
    ruler = 1, min(1 + ranking.critical_difference, worst)
    label = f"Critical difference {ranking.critical_difference:.2f}"
    axes.text(1, bottom - 0.3, label, color=BLUE)
    if ruler[1] < worst:
        axes.plot(ruler, [bottom] * 2, color=BLUE, linewidth=0.9, marker="|", clip_on=False)
    axes.set(xlim=(1, worst), ylim=(bottom + 0.2, 0), xticks=range(1, worst + 1), yticks=[])
    axes.set_xlabel(f"Mean rank by {measure} (1 is best)")
    axes.xaxis.set(ticks_position="top", label_position="top")
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    return figure


def indistinct(ranks: Sequence[float], difference: float) -> list[tuple[int, int]]:
    """The first and last place of each longest run of sorted ranks within `difference`.

    >>> indistinct([1.0, 1.5, 2.4, 2.6, 5.0], 1.2)
    [(0, 1), (1, 3)]
    """
    runs: list[tuple[int, int]] = []
    for first, rank in enumerate(ranks):
        last = sum(other - rank < difference for other in ranks) - 1
        if last > (max(first, runs[-1][1]) if runs else first):
            runs.append((first, last))
    return runs


def _violin(axes: Axes, place: int, values: Floats) -> None:
    if not len(values):
        return
    if len(values) > 2 and np.ptp(values) > 1e-9:
        parts = axes.violinplot(
            values, [place], orientation="horizontal", widths=0.85, showextrema=False
        )
        for body in parts["bodies"]:  # type: ignore[attr-defined]
            body.set(facecolor=SKY, alpha=0.4)
    if len(values) <= _MOST_DOTS:
        scatter = np.random.default_rng(0).uniform(-0.16, 0.16, len(values))
        axes.scatter(values, place + scatter, 7, BLUE, alpha=0.7, linewidths=0, label="Dataset")
    axes.scatter(np.median(values), place, 260, INK, marker="|", linewidths=1.2, label="Median")
    axes.scatter(values.mean(), place, 26, VERMILION, marker="D", edgecolors="white", label="Mean")


def _wrapped(name: str) -> str:
    """Never cut short: two names may differ anywhere."""
    return "\n".join(broken(name, _LONGEST_LINE))


def _height(names: Sequence[str], least: float) -> float:
    """The inches that a row for each name takes, if all are as tall as the tallest."""
    return len(names) * max(least, *(0.05 + 0.15 * len(broken(n, _LONGEST_LINE)) for n in names))
