"""Real processes, killed, starved of disk or interrupted."""

import os
import random
import shutil
import signal
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import duckdb
import pytest

import dq
from dq import bundled

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="watches processes through /proc")

SAMPLE = bundled.DATA / "sample"


@pytest.fixture
def rover(built_once):
    built_once("rover", lambda db: dq.ingest(next(SAMPLE.glob("synth_rover.*")), db=db))


def write_rows(file, count):
    rows = f"select hash(range) / 2^64 as a, hash(a) % 999 as b, b % 2 as bug from range({count})"
    duckdb.execute(f"copy ({rows}) to '{file}'")


@pytest.fixture
def holding_the_database(start):
    """Start a command, and return once it has the database open: an earlier kill tests nothing."""

    def holding(*arguments, **options):
        process = start(*arguments, **options)
        descriptors = Path(f"/proc/{process.pid}/fd")
        while process.is_alive():
            with suppress(OSError):
                if any(link.readlink().name == "dq.duckdb" for link in descriptors.iterdir()):
                    break
            time.sleep(0.005)
        return process

    return holding


def status(process):
    process.join(60)
    return process.exitcode


@pytest.mark.parametrize(
    ("job", "kills"), [("ingest", 14), ("clean", 12), ("validate", 12), ("migrate", 12)]
)
def test_a_kill_at_any_point_leaves_the_old_state_or_the_new(
    rover, state, later_dq, holding_the_database, job, kills
):
    files = ["a.csv", "b.csv", "c.csv", "synth_rover.csv"]
    for file in files:
        write_rows(file, 200)
    command = {
        "ingest": ["ingest", *files, "--replace"],
        "clean": ["clean", "--recipe", "shepperd"],
        "validate": ["validate", "--suite", "shepperd"],
        "migrate": ["list"],
    }[job]
    side_by_side = "import dq.database.staging as staging; staging._JOBS_A_STAGE = 2"
    first = later_dq() if job == "migrate" else side_by_side
    begin = partial(holding_the_database, *command, first=first)
    shutil.copy2("dq.duckdb", "old.duckdb")
    old = state()
    unbroken, begun = begin(), time.monotonic()
    assert status(unbroken) in (0, 1)
    duration, new = time.monotonic() - begun, state()
    assert new != old

    rng, killed = random.Random(job), 0
    while killed < kills:
        shutil.copy2("old.duckdb", "dq.duckdb")
        process, begun = begin(), time.monotonic()
        # One kill in each stretch of the run, whose length is known better after a miss.
        process.join(duration * (killed + rng.random()) / kills)
        process.kill()
        if status(process) == -signal.SIGKILL:
            killed += 1
        else:
            duration = min(duration, time.monotonic() - begun)
        assert state() in (old, new)


def test_a_kill_during_the_first_ingest_does_not_stop_the_second(run, holding_the_database):
    write_rows("d.csv", 100)
    process = holding_the_database("ingest", "d.csv")
    process.kill()
    process.join()
    assert run("ingest", "d.csv", "--format", "json").json[0]["rows"] == 100


@pytest.mark.parametrize("written", [0, 4096, 8192])
def test_a_kill_while_the_header_is_written_does_not_stop_the_next_ingest(rover, written):
    Path("new.duckdb").write_bytes(Path("dq.duckdb").read_bytes()[:written])
    write_rows("d.csv", 100)
    assert dq.ingest("d.csv", db="new.duckdb")["rows"].item() == 100


def at_most(size):
    return {"first": f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({size}, {size}))"}


@pytest.mark.parametrize(
    "rows", [100_000, 400_000], ids=["through the log", "straight to the file"]
)
def test_a_full_disk_during_ingest_leaves_the_earlier_data(rover, state, run, rows):
    write_rows("big.csv", rows)
    before = state()
    run("ingest", "big.csv", status=2, **at_most(Path("dq.duckdb").stat().st_size))
    assert state() == before
    assert dq.datasets()["dataset"].to_list() == ["synth_rover"]


@pytest.mark.parametrize("file", ["out.csv", "out.parquet", "out.arff"])
def test_a_full_disk_during_export_leaves_the_earlier_file(rover, run, file):
    Path(file).write_text("earlier")
    run("export", "synth_rover", file, "--replace", status=2, **at_most(1000))
    assert Path(file).read_text() == "earlier"
    assert {path.name for path in Path().iterdir()} == {file, "dq.duckdb"}


def test_a_full_disk_during_a_report_leaves_the_earlier_report(rover, run):
    def site():
        return {file: file.read_bytes() for file in Path("site").rglob("*") if file.is_file()}

    dq.report(out="site")
    before = site()
    dq.ingest(next(SAMPLE.glob("synth_elm.*")))
    run("report", "--out", "site", status=2, **at_most(2000))
    assert site() == before


def test_ctrl_c_stops_a_write_quietly_and_undoes_it(rover, state, holding_the_database):
    before = state()
    endless = "create table t as select sum(hash(range)) from range(1e13::bigint)"
    process = holding_the_database("sql", endless, outputs=[os.devnull, "errors"])
    time.sleep(0.7)
    os.kill(process.pid, signal.SIGINT)
    assert (status(process), Path("errors").read_text().strip()) == (130, "")
    assert state() == before


@pytest.mark.parametrize(("files", "rows"), [(1, 1_500_000), (40, 100)], ids=["large", "many"])
def test_ctrl_c_at_any_point_of_ingest_leaves_the_old_state(
    rover, state, holding_the_database, files, rows
):
    Path("in").mkdir()
    for number in range(files):
        write_rows(f"in/p{number}.csv", rows)
    before = state()
    for delay in (0.02, 0.1, 0.2, 0.4):
        process = holding_the_database("ingest", "in")
        time.sleep(delay)
        os.kill(process.pid, signal.SIGINT)
        assert status(process) == 130
        assert state() == before


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_a_closed_pipe_ends_a_command_quietly(rover, run, format):
    closed = "reader, writer = os.pipe(); os.close(reader); os.dup2(writer, 1)"
    done = run("sql", "from synth_rover.raw", "--format", format, first=closed, status=141)
    assert done.stderr == ""
