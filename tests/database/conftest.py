import shutil
import subprocess
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

from dq import bundled


@pytest.fixture(scope="session")
def state():
    """`state(db)` is all that a database holds but its timestamps, read without dq."""

    def state(db="dq.duckdb"):
        with duckdb.connect(db) as con:
            views = "select schema_name, view_name, comment from duckdb_views()"
            found = {"views": con.execute(f"{views} order by all").fetchall()}
            tables = con.execute("select schema_name, table_name from duckdb_tables()").fetchall()
            for schema, name in tables:
                if name != "dq_last_write":
                    columns = "columns(lambda name: not ends_with(name, '_at'))"
                    rows = con.execute(f'select {columns} from "{schema}"."{name}" order by all')
                    found[f"{schema}.{name}"] = rows.fetchall()
        return found

    return state


@pytest.fixture
def later_dq(tmp_path):
    """`later_dq(sql)` is the code that, run `first`, gives dq one more migration and view."""

    def code(migration="alter table datasets add column licence varchar default 'unknown';"):
        sql = Path(shutil.copytree(bundled.SQL, tmp_path / "later", dirs_exist_ok=True))
        folder = sql / "migrations/999_later"
        folder.mkdir(exist_ok=True)
        (folder / "1.sql").write_text(migration)
        (sql / "recipes/gray/9_later.sql").write_text("create view later as select 2 as edition;")
        return f"import dq.bundled, pathlib; dq.bundled.SQL = pathlib.Path({str(sql)!r})"

    return code


@pytest.fixture(scope="session")
def shell(needs):
    """The official DuckDB shell."""
    found = shutil.which("duckdb", path=sysconfig.get_path("scripts"))
    return needs(found, "needs the DuckDB shell: pip install duckdb-cli")


@pytest.fixture
def open_shell(shell):
    """`with open_shell(*options):` holds dq.duckdb open in the shell."""

    @contextmanager
    def hold(*options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([shell, "-csv", "-noheader", *options, "dq.duckdb"], **pipes) as held:
            held.stdin.write("select 'ready';\n")
            held.stdin.flush()
            assert held.stdout.readline() == "ready\n"
            yield
            held.stdin.close()

    return hold
