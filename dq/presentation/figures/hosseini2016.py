"""The figure of Hosseini et al. (2016), and one of what the F1 of GIS hides."""

import polars as pl
from matplotlib.figure import Figure

from dq.phrases import heading
from dq.presentation.figures import drawing, scores
from dq.presentation.figures.drawing import BLUE, INK, VERMILION

_PANELS = {"f1": "Mean F1", "mcc": "Mean MCC", "flagged_percent": "Modules flagged (%)"}
_NOTED = {"gis": VERMILION, "flag_all": INK}


def every_run(runs: pl.DataFrame, methods: list[str]) -> Figure:
    across = {
        m: runs.pivot("method", index=["dataset", "repeat"], values=m) for m in ("f1", "gmean")
    }
    return scores.violins({heading(m): table.select(methods) for m, table in across.items()})


@drawing.style()
def hidden(means: pl.DataFrame) -> Figure:
    """A bar for each method in each measure, with GIS and flagging everything picked out."""
    methods = means["method"].to_list()
    colours = [_NOTED.get(method, BLUE) for method in methods]
    figure, panels = drawing.canvas(0.6 + 0.26 * len(means), len(_PANELS))
    for axes, (column, label) in zip(panels, _PANELS.items(), strict=True):
        bars = axes.barh(range(len(means)), means[column], 0.7, color=colours)
        axes.bar_label(bars, fmt="%.0f" if column.endswith("percent") else "%.2f", padding=3)
        axes.set_xlabel(label)
        axes.margins(x=0.22)
        drawing.name_rows(axes, methods)
        axes.grid(visible=False)
    return figure
