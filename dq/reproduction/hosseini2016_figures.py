"""What the F1 of GIS hides, as a figure."""

from matplotlib.figure import Figure

from dq.reporting import drawing
from dq.reporting.drawing import BLUE, INK, VERMILION
from dq.table import Table

_PANELS = {"f1": "Mean F1", "mcc": "Mean MCC", "flagged_percent": "Modules flagged (%)"}
_NOTED = {"gis": VERMILION, "flag_all": INK}


@drawing.style()
def hidden(means: Table) -> Figure:
    """A bar for each method in each measure, with GIS and flagging everything picked out."""
    rows = means.records()
    methods = [row["method"] for row in rows]
    colours = [_NOTED.get(method, BLUE) for method in methods]
    figure, panels = drawing.canvas(0.6 + 0.26 * len(rows), len(_PANELS))
    for axes, (column, label) in zip(panels, _PANELS.items(), strict=True):
        bars = axes.barh(range(len(rows)), [row[column] for row in rows], 0.7, color=colours)
        axes.bar_label(bars, fmt="%.0f" if column.endswith("percent") else "%.2f", padding=3)
        axes.set_xlabel(label)
        axes.margins(x=0.22)
        drawing.name_rows(axes, methods)
        axes.grid(visible=False)
    return figure
