"""Random tables, written by other libraries, come back as they were."""

import csv
import gzip
import io
import json
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dq.readers import text_tables

WORDS = st.text("ab é€,;|\t\n\"'%{}\\=?1", max_size=8).map("w{}w".format)


@st.composite
def tables(draw, integers, floats):
    kinds = draw(st.lists(st.sampled_from([integers, floats, WORDS]), min_size=1, max_size=5))
    row = st.tuples(integers, *(st.none() | kind for kind in kinds))
    return [f"m{n}" for n in range(len(kinds) + 1)], draw(st.lists(row, min_size=1, max_size=8))


def as_text(header, rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


def as_european(header, rows):
    def spelt(value):
        # A fourth decimal shows that the comma does not mark thousands.
        text = repr(value).replace(".", ",")
        return text + "0" * ("," in text[-4:-3] and "e" not in text)

    spelt_rows = [[spelt(v) if isinstance(v, float) else v for v in row] for row in rows]
    return as_text(header, spelt_rows, delimiter=";").encode("cp1252"), "a.csv"


def as_arff(header, rows, sparse=False):
    def spelt(value):
        if isinstance(value, str):
            return "'" + value.replace("\\", r"\\").replace("'", r"\'").replace("\n", r"\n") + "'"
        return "?" if value is None else repr(value)

    lines = [
        f"@attribute {name} {'string' if any(isinstance(v, str) for v in values) else 'numeric'}"
        for name, *values in zip(header, *rows, strict=True)
    ]
    lines.append("@data")
    for row in rows:
        pairs = ", ".join(f"{i} {spelt(value)}" for i, value in enumerate(row) if value != 0)
        lines.append(f"{{{pairs}}}" if sparse else ",".join(map(spelt, row)))
    return "\n".join(lines), "a.arff"


def as_xlsx(header, rows):
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([header, *rows]):
            sheet.write_row(number, 0, row)
    return (Path("a.xlsx"),)


def as_records(header, rows):
    return [dict(zip(header, row, strict=True)) for row in rows]


def as_polars(header, rows):
    return pl.DataFrame(rows, header, orient="row")


def as_parquet(header, rows):
    as_polars(header, rows).write_parquet("a.parquet")
    return (Path("a.parquet"),)


WRITERS = {
    "csv": lambda *table: (as_text(*table), "a.csv"),
    "quoted csv": lambda *table: (as_text(*table, quoting=csv.QUOTE_ALL).encode("utf-16"), "a.csv"),
    "european csv": as_european,
    "tsv.gz": lambda *table: (gzip.compress(as_text(*table, delimiter="\t").encode()), "a.tsv.gz"),
    "arff": as_arff,
    "sparse arff": lambda *table: as_arff(*table, sparse=True),
    "json": lambda *table: (json.dumps(as_records(*table), indent=1), "a.json"),
    "jsonl": lambda *table: ("\n".join(map(json.dumps, as_records(*table))), "a.jsonl"),
    "xlsx": as_xlsx,
    "parquet": as_parquet,
    "polars": lambda *table: (as_polars(*table),),
    "arrow": lambda *table: (as_polars(*table).to_arrow(),),
    "pandas": lambda header, rows: (pd.DataFrame(rows, columns=header, dtype=object),),
}
ANY = tables(st.integers(-(2**63), 2**63 - 1), st.floats(allow_nan=False))
# Excel holds 15 digits and no infinity.
IN_EXCEL = tables(
    st.integers(-(10**14), 10**14), st.floats(-1e300, 1e300).map(lambda x: float(f"{x:.15g}"))
)


@pytest.mark.parametrize("format", WRITERS)
@settings(
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(drawn=st.data())
def test_a_random_table_comes_back_with_the_same_values(read, format, drawn):
    header, rows = drawn.draw(IN_EXCEL if format == "xlsx" else ANY)
    # A batch of two rows sends even a small file the way of large ones.
    with patch.object(
        text_tables, "batch_rows", return_value=drawn.draw(st.sampled_from([2, 100]))
    ):
        table = read(*WRITERS[format](header, rows))
    assert (list(table.columns), table.rows) == (header, rows)
