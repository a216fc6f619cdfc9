"""A database that is held by someone else, or is not dq's at all."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import duckdb
import pytest

import dq
from dq import bundled

READERS = (["list"], ["clean"], ["sql", "from datasets"], ["overlap", "--repeats", "1"])


def test_with_the_shell_open_dq_says_who_holds_the_file(sample, open_shell, run):
    with open_shell():
        message = run("list", status=2).stderr
    assert "duckdb (process" in message
    assert "duckdb -readonly" in message


def test_beside_a_read_only_shell_all_but_writing_works(sample, open_shell, run):
    with open_shell("-readonly"):
        for command in (*READERS, ["export", "synth_elm", "elm.csv"]):
            run(*command)
        checked = run("validate", "--suite", "nasa_integrity", status=1)
        assert "is open in duckdb" in run("folds", status=2).stderr
    assert "fail" in checked.stdout
    assert "could not be stored" in checked.stderr


def test_a_connection_of_the_same_process_is_not_written_under(sample):
    with duckdb.connect("dq.duckdb"), pytest.raises(dq.DqError, match="connection of this process"):
        dq.folds()


def can_be_written(shell):
    return not subprocess.run([shell, "dq.duckdb", "select 1"], capture_output=True).returncode


@pytest.mark.parametrize("read_only", [True, False])
@pytest.mark.parametrize("operation", [dq.datasets, dq.folds])
@pytest.mark.posix
def test_a_connection_of_the_same_process_keeps_its_lock(sample, shell, read_only, operation):
    with duckdb.connect("dq.duckdb", read_only=read_only):
        with suppress(dq.DqError):
            operation()
        assert not can_be_written(shell)
    assert can_be_written(shell)
    assert len(dq.folds("synth_elm")) == 1


@pytest.mark.parametrize(
    ("job", "table"),
    [
        (dq.folds, "fold_settings"),
        (lambda name: dq.validate(name, suite="ml_ready"), "validation_results"),
        (lambda name: dq.experiment(name, method="cla"), "experiment_results"),
    ],
)
def test_threads_take_turns(sample, job, table):
    names = ["synth_birch", "synth_cedar", "synth_elm", "synth_rover"]
    with ThreadPoolExecutor(4) as threads:
        assert all(len(result) for result in threads.map(job, names))
    assert sorted(set(dq.sql(f"from {table}")["dataset"])) == names


def test_dq_waits_for_a_python_of_any_name(sample, caplog):
    python = shutil.copy(Path(sys.executable).resolve(), "Python")  # As on macOS.
    hold = "import duckdb, time; c = duckdb.connect('dq.duckdb'); print(flush=True); time.sleep(1)"
    found = {"PYTHONHOME": sys.base_prefix, "PYTHONPATH": os.pathsep.join(sys.path)}
    options = {"env": os.environ | found, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([f"./{python}", "-c", hold], **options) as holder,
        caplog.at_level("INFO", "dq"),
    ):
        holder.stdout.readline()
        assert len(dq.datasets()) == 9
    assert "Waiting for Python" in caplog.text


def test_commands_started_at_once_take_turns(start):
    files = sorted((bundled.DATA / "sample").glob("synth_alder*"))
    processes = [start("ingest", file) for file in files]
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0, 0]
    assert len(dq.datasets()) == 3


@pytest.mark.parametrize(
    "command",
    [
        *READERS,
        ["validate", "--suite", "ml_ready"],
        ["folds"],
        ["experiment"],
        ["report"],
        ["predict", str(bundled.DATA / "sample/unlabelled/class.csv")],
        ["export", "cm1", "cm1.csv"],
        ["remove", "cm1"],
        ["sql", "create table t (a integer)"],
    ],
    ids=lambda command: command[0],
)
def test_a_mistyped_database_is_not_created(run, command):
    assert "no database at typo.duckdb" in run(*command, "--db", "typo.duckdb", status=2).stderr
    assert not list(Path().iterdir())


def someone_elses(path):
    with duckdb.connect(path) as con:
        con.execute("create schema shop; create table shop.orders as select 1")


def from_a_newer_dq(path):
    dq.ingest(next((bundled.DATA / "sample").glob("synth_elm*")), db=path)
    dq.sql("insert into dq_migrations values (999, '2040-01-01')", db=path)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("a,b\n1,2\n" * 4000), "not a DuckDB database"),
        (
            lambda path: path.write_bytes(b"SQLite format 3\0" + bytes(9999)),
            "not a DuckDB database",
        ),
        (someone_elses, "not one of dq's"),
        (from_a_newer_dq, "newer dq"),
    ],
    ids=["text", "sqlite", "another's", "newer"],
)
@pytest.mark.parametrize("operation", [dq.datasets, dq.ingest])
def test_a_file_that_dq_cannot_use_is_refused_untouched(make, cause, operation):
    path = Path("other.csv")
    make(path)
    before = path.read_bytes()
    with pytest.raises(dq.DqError, match=cause):
        operation(db=path)
    assert path.read_bytes() == before


def test_a_dataset_may_be_named_like_its_database(ingest_csv):
    ingest_csv("dq", "a,b,bug\n 5,2,0\n 1,7,1\n 1,7,1")
    assert len(dq.sql("from dq.clean")) == 2
    assert (
        dq.validate(suite="ml_ready", view="clean").filter(rule="repeated_rows")["violations"][0]
        == 0
    )


def test_removing_a_dataset_keeps_the_users_own_objects(sample):
    dq.folds(["synth_elm", "synth_birch"])
    dq.sql("create table synth_elm.notes as select 'mine' as note")
    dq.remove(["synth_elm", "synth_birch"])
    left = "select table_name from information_schema.tables where table_schema in "
    assert dq.sql(left + "('synth_elm', 'synth_birch')").rows() == [("notes",)]
    assert "synth_elm" not in dq.datasets()["dataset"]
