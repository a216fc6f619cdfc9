"""Draws audit.png from `dq audit --format json`, on standard input."""

import io
import sys
from pathlib import Path

import polars as pl

from dq.phrases import heading
from dq.presentation.figures import drawing

COLOURS = {"critical": drawing.VERMILION, "warning": drawing.ORANGE, "info": drawing.PALE}

found = pl.read_json(io.StringIO(sys.stdin.read()), infer_schema_length=None)
counts = found.group_by("check").agg(**{s: (pl.col("severity") == s).sum() for s in COLOURS})
counts = counts.sort(*COLOURS, "check", descending=True)
with drawing.style():
    figure, [axes] = drawing.canvas(4.2)
    left = counts["critical"] * 0
    for severity, colour in COLOURS.items():
        axes.barh(range(len(counts)), counts[severity], left=left, color=colour, label=severity)
        left += counts[severity]
    drawing.name_rows(axes, [*map(heading, counts["check"])])
    axes.set_xlabel("Datasets")
    drawing.legend_above(figure)
    figure.savefig(Path(__file__).with_suffix(".png"), dpi=130)
