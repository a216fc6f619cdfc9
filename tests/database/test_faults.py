"""Real processes, killed, starved of disk or interrupted."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import dq
from dq import bundled

resource = pytest.importorskip("resource", reason="needs a POSIX system")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="watches processes through /proc")

DQ = [sys.executable, "-m", "dq"]
SAMPLE = bundled.DATA / "sample"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture
def rover():
    dq.ingest(next(SAMPLE.glob("synth_rover.*")))


def write_rows(file, count):
    rng = random.Random(0)
    rows = (f"{rng.random()},{rng.randrange(999)},{rng.randrange(2)}\n" for _ in range(count))
    Path(file).write_text("a,b,bug\n" + "".join(rows))


def holding_the_database(command):
    """Start a command, and return once it has the database open: an earlier kill tests nothing."""
    process = subprocess.Popen(command, **QUIET)
    descriptors = Path(f"/proc/{process.pid}/fd")
    while descriptors.parent.parent.is_dir() and process.poll() is None:
        try:
            if any(link.readlink().name == "dq.duckdb" for link in descriptors.iterdir()):
                break
        except OSError:
            continue
    return process


@pytest.mark.parametrize(
    ("job", "kills"), [("ingest", 14), ("clean", 12), ("validate", 12), ("migrate", 12)]
)
def test_a_kill_at_any_point_leaves_the_old_state_or_the_new(rover, state, later_dq, job, kills):
    write_rows("synth_rover.csv", 2000)
    command = {
        "ingest": [*DQ, "ingest", "synth_rover.csv", *SAMPLE.glob("synth_elm.*"), "--replace"],
        "clean": [*DQ, "clean", "--recipe", "shepperd"],
        "validate": [*DQ, "validate", "--suite", "shepperd"],
        "migrate": [*later_dq(), "list"],
    }[job]
    shutil.copy2("dq.duckdb", "old.duckdb")
    old = state()
    unbroken, start = holding_the_database(command), time.monotonic()
    assert unbroken.wait() in (0, 1)
    duration, new = time.monotonic() - start, state()
    assert new != old

    rng, killed = random.Random(job), 0
    while killed < kills:
        shutil.copy2("old.duckdb", "dq.duckdb")
        process = holding_the_database(command)
        time.sleep(rng.uniform(0, duration))
        process.kill()
        killed += process.wait() == -signal.SIGKILL
        assert state() in (old, new)


def test_a_kill_during_the_first_ingest_does_not_stop_the_second(run):
    write_rows("d.csv", 100)
    process = holding_the_database([*DQ, "ingest", "d.csv"])
    process.kill()
    process.wait()
    assert run("ingest", "d.csv", "--format", "json").json[0]["rows"] == 100


@pytest.mark.parametrize("written", [0, 4096, 8192])
def test_a_kill_while_the_header_is_written_does_not_stop_the_next_ingest(rover, written):
    Path("new.duckdb").write_bytes(Path("dq.duckdb").read_bytes()[:written])
    write_rows("d.csv", 100)
    assert dq.ingest("d.csv", db="new.duckdb")["rows"].item() == 100


def at_most(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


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


def test_ctrl_c_stops_a_write_quietly_and_undoes_it(rover, state):
    before = state()
    endless = "create table t as select sum(hash(range)) from range(1e13::bigint)"
    process = subprocess.Popen([*DQ, "sql", endless], stderr=subprocess.PIPE, text=True)
    time.sleep(2)
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors.strip()) == (130, "")
    assert state() == before


def test_ctrl_c_at_any_point_of_ingest_leaves_the_old_state(rover, state):
    write_rows("big.csv", 1_500_000)
    before = state()
    for delay in (0.02, 0.05, 0.1, 0.15, 0.2, 0.3):
        process = holding_the_database([*DQ, "ingest", "big.csv"])
        time.sleep(delay)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 130
        assert state() == before


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_a_closed_pipe_ends_a_command_quietly(rover, format):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*DQ, "sql", "from synth_rover.raw", "--format", format]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
