"""The figures that a paper prints, and how far dq's are from them."""

import polars as pl
import polars.selectors as cs

from dq import bundled

SCHEMA = pl.Schema(
    dict.fromkeys(("table", "subject", "quantity"), pl.String)
    | dict.fromkeys(("dq", "published", "difference"), pl.Float64)
)


def beside(file: str, ours: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """`ours`, with `published_x` and `difference_x` after each column `x` that the paper has."""
    printed = pl.read_csv(bundled.DATA / f"published/{file}.csv", infer_schema_length=None)
    theirs = ours.select(keys).join(printed, keys, "left", maintain_order="left").drop(keys)
    columns = []
    for own in ours:
        columns.append(own)
        if (published := theirs.get_column(own.name, default=None)) is not None:
            columns.append(published.alias(f"published_{own.name}"))
            # A p-value is mostly a bound, such as "< 0.001", which has no difference.
            if published.dtype.is_numeric():
                # Digits that the paper does not print are noise. Adding 0 turns -0.0 into 0.0.
                gap = (own - published).round(1 if own.name.endswith("percent") else 3) + 0
                columns.append(gap.alias(f"difference_{own.name}"))
    return pl.DataFrame(columns)


def every_value(tables: dict[str, pl.DataFrame]) -> pl.DataFrame:
    """One row for each number of dq's in `tables`, with the paper's where it prints one."""
    rows = []
    for name, table in tables.items():
        own = ~cs.starts_with("published_", "difference_")
        subjects = table.select(pl.concat_str(own & cs.string(), separator=" ")).to_series()
        quantities = table.select(own & cs.numeric()).columns
        for subject, row in zip(subjects, table.select(cs.numeric()).to_dicts(), strict=True):
            rows += [
                (name, subject, q, row[q], row.get(f"published_{q}"), row.get(f"difference_{q}"))
                for q in quantities
            ]
    return pl.DataFrame(rows, SCHEMA, orient="row")
