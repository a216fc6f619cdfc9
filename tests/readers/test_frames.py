import datetime
import math
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def as_parquet(columns):
    pl.DataFrame(columns).write_parquet("other1.parquet")
    path = Path("size=1/other[1].parquet")
    path.parent.mkdir()
    pl.DataFrame(columns).write_parquet(path)
    return path


SOURCES = pytest.mark.parametrize(
    "source", [pl.DataFrame, pl.LazyFrame, pd.DataFrame, pa.table, as_parquet]
)


@SOURCES
def test_columns_keep_their_types_and_text_is_checked_like_a_files(read, source):
    columns = {
        "row_id": [7, 9],
        " Name": [" a ", "?"],
        "name": ["1,5", "NA"],
        "ratio": [math.nan, math.inf],
        "bug": [True, False],
        "day": [datetime.date(2020, 1, 2), None],
        "cost": [Decimal("1.25"), None],
    }
    table = read(source(columns))
    assert list(table.columns) == ["row_id_2", "Name", "name_2", "ratio", "bug", "day", "cost"]
    assert table.rows == [
        (7, "a", 1.5, None, True, "2020-01-02", 1.25),
        (9, None, None, math.inf, False, None, None),
    ]


@SOURCES
def test_a_stray_word_is_refused_with_its_row_unless_the_column_is_text(read, refusal, source):
    frame = source({"name": ["m"] * 60_001, "id": ["1"] * 60_000 + ["x"], "n": range(60_001)})
    assert "row 60001, column 'id': 'x' is not a number" in refusal(frame)
    assert read(frame, text=["id", "n"]).rows[-1] == ("m", "x", "60000")


def test_integers_beyond_bigint_keep_their_digits(read):
    frame = pl.DataFrame({"a": [2**64 - 1], "b": [5]}, dict.fromkeys("ab", pl.UInt64))
    assert read(frame).rows == [("18446744073709551615", 5)]


def test_pandas_may_have_mixed_objects_categories_and_repeated_names(read):
    frame = pd.DataFrame({0: [1, 1.6, "?"], "b": pd.Categorical(["y", "n", None]), "c": 1})
    table = read(frame.rename(columns={"c": "b"}))
    assert list(table.columns) == ["0", "b", "b_2"]
    assert table.rows == [(1, "y", 1), (1.6, "n", 1), (None, None, 1)]


def test_a_pandas_index_is_a_column_only_if_it_names_the_rows(read):
    assert read(pd.DataFrame({"a": [1]}, index=["m.c"])).rows == [("m.c", 1)]
    assert read(pd.DataFrame({"a": [1]}, index=[5])).rows == [(1,)]


@pytest.mark.parametrize(
    ("source", "cause"),
    [([1, 2], "not list"), (pl.DataFrame(), "no columns"), (pl.DataFrame({"a": []}), "no rows")],
)
def test_what_is_no_table_is_refused(refusal, source, cause):
    assert cause in refusal(source)


@pytest.mark.parametrize("kind", ["text", "list", "frame"])
def test_long_texts_repeated_past_the_limit_are_refused(refusal, kind):
    texts = pa.array(letter * 30_000 for letter in "abcdefghij")
    cells = pa.DictionaryArray.from_arrays([n % 10 for n in range(100_000)], texts)
    if kind == "list":
        cells = pa.ListArray.from_arrays(range(100_001), cells)
    # Numbers that make the file large leave no more room for text.
    metrics = {f"m{n}": np.random.default_rng(n).random(100_000) for n in range(25)}
    frame = pa.table({"text": cells, **metrics})
    pq.write_table(frame, "a.parquet", store_schema=False, compression="zstd")
    assert "repeat long texts" in refusal(frame if kind == "frame" else Path("a.parquet"))


def test_short_texts_may_be_repeated_without_limit(read, monkeypatch):
    monkeypatch.setattr("dq.readers.limits.REPEATED_TEXT", 0)
    assert len(read(as_parquet({"project": ["ant" * 50] * 5000})).rows) == 5000
