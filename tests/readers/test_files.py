"""Archives, file names, limits and the real files."""

import csv
import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from dq import readers

TABLE = b"a,b\n1,2\n"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "stem"),
    [
        ("Ant-1.7.CSV", TABLE, "Ant-1.7"),
        ("ant.tsv.gz", gzip.compress(TABLE.replace(b",", b"\t")), "ant"),
        ("CM1_product_module_metrics.csv", TABLE, "cm1"),
        ("x.zip", zipped({"b.csv": "c", "MC1_product_module_metrics_1097.csv": TABLE}), "mc1"),
        ("x.zip", zipped({"d/ant.csv": TABLE, "__MACOSX/._ant.csv": "", "readme.txt": ""}), "ant"),
    ],
    ids=range(5),
)
def test_the_data_file_is_found_and_gives_the_stem(read, name, content, stem):
    table = read(content, name)
    assert (table.rows, table.stem, readers.stem(Path(name))) == ([(1, 2)], stem, stem)


REFUSED = {
    "two tables.zip": (zipped({"a.csv": TABLE, "b.csv": TABLE}), "holds 2 data files"),
    "no table.zip": (zipped({"a.pdf": ""}), "holds no file that ends in .csv"),
    "ragged.zip": (zipped({"a.csv": TABLE + b"3\n"}), "a.csv in ragged.zip, line 3"),
    "bzip2.zip": (zipped({"a.csv": TABLE}, zipfile.ZIP_BZIP2), "unusual method"),
    "text.zip": (TABLE, "damaged"),
    "cut.csv.gz": (gzip.compress(TABLE)[:-6], "damaged"),
    "text.parquet": (TABLE, "damaged"),
    "text.xlsx": (TABLE, "damaged"),
    "other.xlsx": (zipped({"a": ""}), "no workbook"),
    "text.xls": (TABLE, "no workbook"),
    "empty.xls": (b"", "no workbook"),
    "other.ods": (TABLE, "dq reads files that end in .csv"),
    "wide.csv": (b"a," * 10_001 + b"\n" + b"1," * 10_001, "over 10,000 columns"),
    "long cell.csv": (b"a,b\n" + b"x" * 140_000 + b",1", "over 131,072 characters"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_with_the_cause(refusal, name):
    content, cause = REFUSED[name]
    message = refusal(content, name)
    assert name in message
    assert cause in message


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip", "a.xlsx"])
def test_an_archive_that_unpacks_to_far_more_than_its_size_is_refused(refusal, name):
    content = b"a,b\n" + b"0,0\n" * 6_000_000
    packed = gzip.compress(content) if name.endswith("gz") else zipped({"a.csv": content})
    assert "over 200 times its size" in refusal(packed, name)


def test_an_endless_line_is_refused(refusal):
    assert "line 2: it is over 8,000,000 characters" in refusal(b"a,b\n" + b"1," * 4_000_001)


def test_a_file_past_the_size_limit_is_refused_unread(refusal, monkeypatch):
    monkeypatch.setattr(readers.limits, "FILE_BYTES", len(TABLE) - 1)
    assert "the most that dq reads" in refusal(TABLE)


def test_an_absent_file_is_refused(refusal):
    assert refusal(Path("absent.csv")).startswith("Could not read absent.csv")


def test_reading_text_imports_no_heavy_library():
    Path("a.csv").write_bytes(TABLE + b"3,4\n" * 30_000)
    script = (
        "import sys, duckdb; from dq import readers; readers.load(duckdb.connect(), 'a.csv', 't'); "
        "print(sorted({'numpy', 'pandas', 'pyarrow'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_each_sample_has_its_known_rows_and_columns(read, data, reference):
    with (reference / "samples.csv").open(encoding="utf-8") as file:
        samples = list(csv.DictReader(file))
    assert len(samples) == 15
    for sample in samples:
        table = read(data / "samples" / sample["file"], header="no header" not in sample["quirks"])
        # The reference counts the empty cell after a trailing separator.
        columns = int(sample["columns"]) - ("trailing separator" in sample["quirks"])
        assert (len(table.rows), len(table.columns)) == (int(sample["rows"]), columns)


def test_an_mdp_archive_has_the_values_that_python_reads(read, data):
    path = data / "nasa_mdp" / "pc2_mdp_data.zip"
    lines = zipfile.Path(path, "PC2_product_module_metrics.csv").read_text().splitlines()
    expected = [tuple(float(c) if c else None for c in line.split(",")[:-1]) for line in lines[1:]]
    assert read(path).rows == expected
