"""Coverage-guided fuzzing of the readers.

    python tests/fuzz/fuzz_readers.py csv -max_total_time=600

It needs `pip install atheris`. The first argument is a key of `SEEDS`; the rest go to
libFuzzer. An input must load or be refused with a `DqError`, and where DuckDB reads a text file
itself, it must give what dq's own parser gives.
"""

import io
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import xlwt

SHEET = b"""<worksheet><sheetData>
<row r="1"><c r="A1" t="str"><v>name</v></c><c r="B1" t="str"><v>loc</v></c></row>
<row r="2"><c r="A2" t="b"><v>1</v></c><c r="B2"><v>1.5</v></c><c r="C2" s="0"/></row>
<row r="4"><c r="A4" t="e"><v>#N/A</v></c><c r="B4"><v>7</v></c></row>
</sheetData></worksheet>"""
ARFF = (
    b"% c\n@relation r\n@attribute 'a b' string\n@attribute n real\n@attribute c {y,'n'}\n@data\n"
)


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook_parts():
    import xlsxwriter

    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed) as book:
        book.add_worksheet()
    with zipfile.ZipFile(packed) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def old_workbook():
    packed, book = io.BytesIO(), xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for position, value in enumerate(["name", "loc", "a", 1.5, True, 7]):
        sheet.write(*divmod(position, 2), value)
    book.save(packed)
    return packed.getvalue()


SEEDS = {
    "csv": [
        b'name,loc,v,\n"a,""b",1,2.5,\nc,?,1e3,\nd,3,NA,\n"e",4,-inf,\nf,5,.5,\n',
        b"sep=;\r\nTitle;;\r\na ; b ; c\r\nx ; 1.234,5 ; 2\r\ny ; 0,5 ; 3\r\nTotal ; 1 ; 5\r\n",
        b"\xef\xbb\xbfa\tb\n1\t9007199254740993\n2\t1 234\n\n3\t4\n5\t6\n",
        "a,b\né,1\n".encode("utf-16"),
    ],
    "arff": [
        ARFF + b"'x y',1,y\nz,2.5,n\nw,?,y\n'',3,n\nv,4,y\n",
        b"@attribute a\n{NA,\n'?'}\n@attribute b string\n@data\nNA,'?'\n?,?\n{1 x}\n",
        ARFF + b"{0 'a\\'b', 1 2}\n{}\n\"q\"\t3\tn, % c\n",
    ],
    "json": [
        b'[{"a": "x\\ud83d\\ude00", "m": {"b": 1.5, "c": [1]}}, {"a": null, "d": true, "e": NaN}]',
        b'{"tool": "t", "rows": [{"a": 1}, {"a": 2}]}',
        b'{"a": {"0": 1, "1": 2}, "b": {"0": "x"}}',
        b'{"a": [1, 2], "b": ["x", "y"]}',
        b'{"a": 1}\n{"a": "2", "b": 1e3}\n',
    ],
    "xls": [old_workbook()],
    "xlsx": [SHEET],
    "zip": [zipped({"A_product_module_metrics.csv": "a,b\n1,2\n", "b.csv": "c\n1\n"})],
}


def main():
    import atheris

    with atheris.instrument_imports(include=["dq"]):
        from dq import DqError, readers
        from dq.readers import large_files, text_tables
    import duckdb

    target, *options = sys.argv[1:]
    con = duckdb.connect(config={"threads": 1})
    parts = workbook_parts()

    def outcome(path):
        con.begin()
        try:
            loaded = readers.load(con, path, "t")
            return loaded.columns, con.sql("from t").fetchall()
        except DqError:
            return None
        finally:
            con.rollback()

    def run(data):
        path = Path(folder, f"input.{target}")
        if target == "xlsx":
            data = zipped(parts | {"xl/worksheets/sheet1.xml": data})
        path.write_bytes(data)
        with patch.object(large_files, "check", return_value=None):
            parsed = outcome(path)
        if target in ("csv", "arff"):
            with patch.object(text_tables, "batch_rows", return_value=2):
                assert outcome(path) == parsed

    with TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus")
        corpus.mkdir()
        for number, seed in enumerate(SEEDS[target]):
            (corpus / str(number)).write_bytes(seed)
        longest = f"-max_len={max(600, *map(len, SEEDS[target]))}"
        atheris.Setup([sys.argv[0], str(corpus), "-timeout=20", longest, *options], run)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
