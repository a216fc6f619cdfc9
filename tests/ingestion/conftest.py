import csv
from pathlib import Path

import pytest

from dq import database, ingestion, spelling


@pytest.fixture(autouse=True)
def _messages_name_flags(monkeypatch):
    monkeypatch.setattr(spelling, "on_command_line", True)


@pytest.fixture
def files():
    """The folder of small invented files."""
    return Path(__file__).parent / "files"


@pytest.fixture
def query(empty):
    """`query(sql)` gives the rows of a query on the default database."""

    def query(sql):
        with database.reading(None) as con:
            return con.sql(sql).fetchall()

    return query


@pytest.fixture
def write():
    """`write(name, **columns)` writes a CSV file and returns its path."""

    def write(name, /, **columns):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        return path

    return write


@pytest.fixture(scope="session")
def _scratch():
    with database.scratch() as con:
        yield con


@pytest.fixture
def examine(_scratch, write):
    """`examine(file or columns, **choices)` gives what ingest would record, without the stages."""

    def examine(source, **choices):
        path = write("shop.csv", **source) if isinstance(source, dict) else Path(source)
        _scratch.begin()
        try:
            name = database.catalog.dataset_name(path.stem)
            ingestion.read_file(_scratch, path, name, choices)
            modules = _scratch.sql(f'from "{name}".modules order by row_id').pl()
            [found] = _scratch.sql("from datasets").pl().to_dicts()
            prepared = _scratch.sql(f'from "{name}".prepared order by row_id').pl()
            roles = _scratch.sql("from column_roles order by column_number").pl()
        finally:
            _scratch.rollback()
        return found | {
            "metrics": prepared.columns[1:-1],
            "rows": [row[1:-1] for row in prepared.rows()],
            "defective": [row[-1] for row in prepared.rows()],
            "reasons": dict(roles.select("column_name", "reason").rows()),
            "roles": dict(roles.select("column_name", "role").rows()),
            "kinds": dict(roles.drop_nulls("metric").select("metric", "kind").rows()),
            **{column: modules[column].to_list() for column in modules.columns},
        }

    return examine
