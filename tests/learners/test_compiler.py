"""Compiled code on disk, in a copy of the package that each test may change."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import dq

PROGRAM = """
import logging
logging.basicConfig(level="INFO")
from dq.learners import caller
print(caller.answer())
"""
CALLER = """
from dq.learners.callee import number
from dq.learners.compiler import kernel

@kernel
def answer():
    return number()
"""
CALLEE = """
from dq.learners.compiler import step

@step
def number():
    return {}
"""


@pytest.fixture
def learners():
    shutil.copytree(Path(dq.__file__).parent, "dq", ignore=shutil.ignore_patterns("__pycache__"))
    folder = Path("dq/learners")
    (folder / "caller.py").write_text(CALLER)
    (folder / "callee.py").write_text(CALLEE.format(1))
    return folder


def answer():
    home = str(Path("home").resolve())
    environment = {name: text for name, text in os.environ.items() if not name.startswith("NUMBA")}
    environment |= {"HOME": home, "XDG_CACHE_HOME": home, "LOCALAPPDATA": home}
    command = [sys.executable, "-B", "-c", PROGRAM]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return int(done.stdout), done.stderr


def test_code_is_compiled_once_and_again_when_any_file_that_it_calls_changes(learners):
    assert answer()[1].count("Compiling") == 1
    assert answer() == (1, "")
    (learners / "callee.py").write_text('"""A docstring."""  # A comment.' + CALLEE.format(1))
    assert answer() == (1, "")
    (learners / "callee.py").write_text(CALLEE.format(2))
    assert answer()[0] == 2


def test_code_is_kept_in_the_home_folder_where_the_package_is_read_only(learners):
    (learners / "__pycache__").touch()  # A file in the way stops even root.
    assert "Compiling" in answer()[1]
    assert answer() == (1, "")


def test_code_runs_where_it_cannot_be_kept_at_all(learners):
    (learners / "__pycache__").touch()
    Path("home").touch()
    number, notes = answer()
    assert number == 1
    assert "NUMBA_CACHE_DIR" in notes
