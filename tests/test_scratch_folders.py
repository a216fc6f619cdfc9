"""What a killed run leaves is cleared by the next, and what a live one holds is not."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import dq
from dq import outputs

SPILL = """
with database.reading(None) as con:
    con.execute("set threads = 1; set memory_limit = '30MB'")
    con.execute("create temp table t as select hash(range) from range(6000000)")
"""
DRAFT = """
with outputs.new_folder(Path(), "dq report") as draft:
    (draft / "index.html").touch()
"""


def draft():
    with outputs.new_folder(Path(), "dq report"):
        pass


@contextmanager
def paused_in(block):
    code = f"from pathlib import Path; from dq import database, outputs{block}    input('ready\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        assert process.stdout.readline().strip() == b"ready"
        yield
        process.kill()


def folders():
    return {path for path in Path().iterdir() if path.is_dir() and any(path.iterdir())}


@pytest.mark.parametrize(("block", "next_run"), [(SPILL, dq.datasets), (DRAFT, draft)])
def test_the_next_run_clears_a_killed_runs_folder_but_not_a_live_ones(sample, block, next_run):
    with paused_in(block):
        [live] = folders()
        with paused_in(block):
            assert len(folders()) == 2
        next_run()
        assert folders() == {live}
    next_run()
    assert {path.name for path in Path().iterdir()} <= {"dq.duckdb", outputs.MANIFEST}
