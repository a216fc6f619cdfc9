"""The findings of the audit: stored where they are current, and otherwise worked out."""

import polars as pl

from dq.database import Connection, scripts

SEVERITIES = ("critical", "warning", "info")
SCHEMA = pl.Schema(
    {
        "dataset": pl.String(),
        "check": pl.String(),
        "severity": pl.String(),
        "count": pl.Int64(),
        "percent": pl.Float64(),
        "finding": pl.String(),
        "effect": pl.String(),
        "remedy": pl.String(),
        "query": pl.String(),
    }
)


def current(con: Connection, datasets: list[str]) -> pl.DataFrame:
    """The findings on some datasets, worst first. The file may be open read-only."""
    found = scripts.frame(con, scripts.text("audit/checks/defective_share.sql"), datasets)
    rows = [
        row
        | {
            "check": "defective_share",
            "finding": f"{row['count']:,} rows ({row['percent']:.0f} %) are defective.",
            "effect": "Flagging every module scores well, so F1 and precision say little.",
            "remedy": f"dq experiment {row['dataset']} --measure mcc",
            "query": f"select * from {scripts.quoted(row['dataset'])}.prepared where defective",
        }
        for row in found.sort("percent", descending=True).iter_rows(named=True)
    ]
    return pl.DataFrame(rows, SCHEMA)
