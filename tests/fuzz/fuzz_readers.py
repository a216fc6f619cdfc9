"""Coverage-guided fuzzing of the readers.

    python tests/fuzz/fuzz_readers.py csv -max_total_time=600

It needs `pip install atheris`. The first argument is csv, arff, xlsx or zip; the rest go to
libFuzzer. An input must load or be refused with a `DqError`, and where DuckDB reads a text file
itself, it must give what dq's own parser gives.
"""

import io
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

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


SEEDS = {
    "csv": [
        b'name,loc,v,\n"a,""b",1,2.5,\nc,?,1e3,\nd,3,NA,\n"e",4,-inf,\nf,5,.5,\n',
        b"sep=;\r\nTitle;;\r\na ; b ; c\r\nx ; 1.234,5 ; 2\r\ny ; 0,5 ; 3\r\nTotal ; 1 ; 5\r\n",
        b"\xef\xbb\xbfa\tb\n1\t9007199254740993\n2\t1 234\n\n3\t4\n5\t6\n",
        "a,b\né,1\n".encode("utf-16"),
    ],
    "arff": [
        ARFF + b"'x y',1,y\nz,2.5,n\nw,?,y\n'',3,n\nv,4,y\n",
        ARFF + b"{0 'a\\'b', 1 2}\n{}\n\"q\"\t3\tn, % c\n",
    ],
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
        atheris.Setup([sys.argv[0], str(corpus), "-timeout=20", "-max_len=600", *options], run)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
