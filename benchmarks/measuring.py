"""Whole-process time and peak memory of a command."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DQ = str(Path(sys.executable).with_name("dq"))
SHELL = str(Path(sys.executable).with_name("duckdb"))

# Users have compiled bytecode, and a BLAS that picks its own kernel.
_UNSET = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "DQ_DB")
_ENOUGH_SECONDS, _MOST_RUNS = 8, 15


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str

    @property
    def answer(self) -> Any:
        return json.loads(self.output)


@dataclass(frozen=True)
class Row:
    """A line of the page. `goal` is the least that the peer's time over dq's should be."""

    job: str
    dq: Run
    peer_name: str = ""
    peer: Run | None = None
    goal: float | None = None


def once(*command: object, **settings: str) -> Run:
    environment = {name: value for name, value in os.environ.items() if name not in _UNSET}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            [*map(str, command)], stdout=output, stderr=errors, env=environment | settings
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        # 1 is dq's word for data that failed a check.
        if process.returncode not in (0, 1) or "Traceback" in errors.read():
            errors.seek(0)
            raise RuntimeError(f"{command} failed:\n{errors.read()}")
        return Run(
            seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), output.read()
        )


def measure(*command: object, before: Callable[[], object] = lambda: None, **settings: str) -> Run:
    """The median of up to 15 runs, or of as many as start within 8 seconds."""
    runs: list[Run] = []
    while len(runs) < _MOST_RUNS and sum(run.seconds for run in runs) < _ENOUGH_SECONDS:
        before()
        runs.append(once(*command, **settings))
    seconds = statistics.median(run.seconds for run in runs)
    return Run(seconds, max(run.megabytes for run in runs), runs[-1].output)


def peer(name: str, *arguments: object) -> Run:
    """Measure one of the scripts in `peers/`."""
    return measure(sys.executable, Path(__file__).parent / "peers" / f"{name}.py", *arguments)


def check(is_same: bool, what: str) -> None:
    if not is_same:
        raise RuntimeError(f"dq and its peer disagree on {what}.")
