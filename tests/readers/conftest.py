from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest

from dq import DqError, readers


@pytest.fixture(scope="session")
def read():
    """`read(source)` loads a path or frame; `read(content, name)` writes the file first."""
    con = duckdb.connect()

    def read(source, name="data.csv", **options):
        if isinstance(source, str | bytes):
            Path(name).write_bytes(source.encode() if isinstance(source, str) else source)
            source = Path(name)
        con.begin()
        try:
            loaded = readers.load(con, source, '"my table"', **options)
            table = con.sql('from "my table" order by row_id')
            types = dict(zip(table.columns, map(str, table.types), strict=True))
            rows = table.fetchall()
        finally:
            con.rollback()
        assert list(types.items()) == [("row_id", "BIGINT"), *loaded.columns.items()]
        assert [row[0] for row in rows] == list(range(1, loaded.rows + 1))
        return SimpleNamespace(**vars(loaded) | {"rows": [row[1:] for row in rows]})

    yield read
    con.close()


@pytest.fixture(scope="session")
def refusal(read):
    """The message with which `read` refuses its arguments."""

    def refusal(*arguments, **options):
        with pytest.raises(DqError) as caught:
            read(*arguments, **options)
        return str(caught.value)

    return refusal
