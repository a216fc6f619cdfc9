"""Files longer than the first batch, which DuckDB reads itself if it can be trusted to."""

import duckdb
import polars as pl
import pyarrow as pa
import pytest

from dq import readers
from dq.readers import large_files

COUNT = 20_000
HEADER = "name,loc,ratio\n"
BODY = "".join(f"m{n},{n},{n}.5\n" for n in range(COUNT))
ROWS = [(f"m{n}", n, n + 0.5) for n in range(COUNT)]
ARFF = "% it's\n@attribute name string\n@attribute loc real\n@attribute ratio real\n\n@data\n"


@pytest.fixture
def proofs(monkeypatch):
    """Whether each attempt at the fast way succeeded."""
    results, prove = [], large_files.check

    def spy(*arguments):
        proof = prove(*arguments)
        results.append(proof is not None)
        return proof

    monkeypatch.setattr(large_files, "check", spy)
    return results


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", HEADER + BODY + "\n\n"),
        ("a.csv", (HEADER + BODY).replace("\n", ",\r\n").encode("utf-8-sig")),
        ("a.csv", ('A "title\n\n' + HEADER + BODY).encode("utf-16")),
        ("a.csv", (HEADER + BODY).replace(",", " ; ").replace(".", ",")),
        pytest.param("a [1]*?'.csv", HEADER + BODY, marks=pytest.mark.posix),
        ("a.arff", ARFF + BODY),
    ],
    ids=["plain", "from Windows", "UTF-16 with a title", "European", "odd name", "ARFF"],
)
def test_regular_files_go_the_fast_way(read, proofs, name, content):
    read(HEADER + "other,1,1\n", "a 1xy'.csv")
    assert read(content, name).rows == ROWS
    assert proofs == [True]


@pytest.mark.parametrize(
    ("line", "row", "is_fast"),
    [
        ("z,1.6,1", ("z", 1.6, 1), True),
        ("z,NA,?", ("z", None, None), True),
        ('" z,"," 7 ",1', ("z,", 7, 1), False),
        ("z,9007199254740993,1", ("z", 2**53 + 1, 1), True),
        ('"y\nz",1,1', ("y\nz", 1, 1), False),
        (",,\nz,1,1", ("z", 1, 1), False),
        ("z,1,1\r", ("z", 1, 1), False),
    ],
)
def test_a_late_surprise_is_read_right(read, proofs, line, row, is_fast):
    assert read(f"{HEADER}{BODY}{line}\n").rows == [*ROWS, row]
    assert proofs == [is_fast]


@pytest.mark.parametrize("line", ["z,0x1F,1", "z,1", "z,1,2,3", '"z,1,2', "z,1,2.5\x01"])
def test_a_late_fault_is_refused_with_its_line(refusal, line):
    assert refusal(f"{HEADER}{BODY}{line}\n").startswith(f"data.csv, line {COUNT + 2}")


@pytest.mark.parametrize(("name", "encoding"), [("Métrique", "cp1252"), ("Заказ", "cp1251")])
def test_the_first_accent_may_come_late(read, name, encoding):
    content = f"name,loc\n{('m' * 200 + ',1' + chr(10)) * 30_000}{name},1\n".encode(encoding)
    assert read(content).rows[-1] == (name, 1)


def test_late_bytes_of_another_encoding_are_refused(refusal):
    content = f"name,loc\n{('é' * 100 + ',1' + chr(10)) * 10_000}".encode() + b"\xe9,1\n"
    assert "Save it in UTF-8" in refusal(content)


def test_a_late_quoted_question_mark_of_arff_is_a_value(read):
    assert read(f"{ARFF}{BODY}'?',1,1\n?,1,1\n", "a.arff").rows[-2:] == [("?", 1, 1), (None, 1, 1)]


@pytest.mark.parametrize("format", ["csv", "parquet", "frame"])
def test_row_ids_follow_the_source_when_threads_share_it(format):
    frame = pl.select(name=pl.lit("x" * 60), n=pl.int_range(1, 400_001))
    frame.write_csv("a.csv")
    frame.write_parquet("a.parquet", row_group_size=50_000)
    chunks = pa.Table.from_batches(frame.to_arrow().to_batches(30_000))
    con = duckdb.connect(config={"threads": 4})
    readers.load(con, chunks if format == "frame" else f"a.{format}", "t")
    assert con.sql("select count_if(row_id = n) from t").fetchall() == [(400_000,)]
