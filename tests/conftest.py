import gc
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import dq
from dq import database


def skip_or_fail(reason):
    """Skip for want of something that `.ci/run` provides; there, that is a failure."""
    if os.environ.get("DQ_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def needs():
    """`needs(thing, reason)` returns `thing`, or skips the test, saying why, if there is none."""
    return lambda thing, reason: thing or skip_or_fail(reason)


def pytest_configure():
    if os.environ.get("DQ_DATA"):
        os.environ["DQ_DATA"] = str(Path(os.environ["DQ_DATA"]).resolve())
    os.environ.pop("DQ_DB", None)
    # A tenth of the tests' time would go to collecting garbage, and to idle BLAS threads.
    gc.set_threshold(100_000)
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")


def pytest_collection_finish():
    gc.freeze()


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("needs a POSIX system")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class PublicData(type(Path())):
    """A folder in which `data / "samples/x.csv"` skips the test if `samples` is not there."""

    def __truediv__(self, path):
        source = Path(path).parts[0]
        if not Path(self, source).exists():
            skip_or_fail(f"needs {source} in DQ_DATA: see docs/data.md")
        return Path(self, path)


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    folder = os.environ.get("DQ_DATA")
    if not folder or not Path(folder).is_dir():
        skip_or_fail("needs the public data sets: set DQ_DATA to their folder")
    return PublicData(folder)


@pytest.fixture(scope="session")
def reference():
    """The folder of right answers, computed apart from dq."""
    return Path(__file__).parent / "reference"


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """`built_once(name, build)` copies to `dq.duckdb` the database that `build(db)` makes."""
    folder = tmp_path_factory.getbasetemp()
    # The workers of pytest-xdist share the folder above their own.
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder

    def copy(name, build):
        built = folder / f"{name}_built.duckdb"
        if not built.exists():
            draft = tmp_path_factory.mktemp("building") / "draft.duckdb"
            build(draft)
            draft.replace(built)
        return Path(shutil.copy2(built, "dq.duckdb")).resolve()

    return copy


@pytest.fixture(scope="session")
def _ingested(built_once):
    return lambda name: built_once(name, lambda db: dq.ingest(collection=name, db=db))


@pytest.fixture
def empty(built_once):
    """A default database for a test that has none yet. Copying one is quicker than making it."""

    def build(db):
        with database.writing(db, create=True):
            pass

    if not Path("dq.duckdb").exists():
        built_once("empty", build)


@pytest.fixture
def sample(_ingested):
    """The default database of this test, holding the bundled sample."""
    return _ingested(None)


@pytest.fixture
def nasa(_ingested, data):
    """The default database of this test, holding the 13 NASA sets."""
    assert (data / "nasa_mdp").is_dir()
    return _ingested("nasa_mdp")


@pytest.fixture
def hosseini(_ingested, data):
    """The default database of this test, holding the 13 releases of the GIS study."""
    assert (data / "jureczko").is_dir()
    return _ingested("hosseini2016")


@pytest.fixture
def staged(monkeypatch):
    """As few as four datasets are made side by side."""
    monkeypatch.setattr("dq.database.staging._JOBS_A_STAGE", 2)


@pytest.fixture
def ingest_csv(empty):
    """`ingest_csv(name, text)` ingests a few rows written inline."""

    def ingest(name, text, **options):
        lines = (line.strip() for line in text.strip().splitlines())
        Path(f"{name}.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return dq.ingest(f"{name}.csv", **options)

    return ingest


_COMMAND_LINE = """
import os, sys
os.chdir(folder)
os.environ.clear()
os.environ.update(environment)
for descriptor, file in enumerate(outputs, start=1):
    os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT), descriptor)
sys.argv = ["dq", *arguments]
exec(first)
sys.stdout, sys.stderr = open(1, "w", closefd=False), open(2, "w", buffering=1, closefd=False)
import dq.cli
dq.cli.main()
"""
_MODULES = (
    "chardet duckdb jinja2 matplotlib.figure numba polars pyarrow pydantic rich.console "
    "scipy.stats sklearn.ensemble typer dq.cli dq.auditing.workflow dq.cleansing dq.inventory "
    "dq.experiments.experiment dq.prediction.workflow dq.presentation.report.site"
)


@pytest.fixture(scope="session")
def start():
    """`start(*arguments)` is a process that runs dq, after the Python code `first`.

    It is forked from one that has loaded dq and its libraries, which takes a second or more.
    """
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    context.set_forkserver_preload(_MODULES.split())

    def start(*arguments, first="", cwd=".", outputs=(os.devnull, os.devnull)):
        given = {"arguments": [*map(str, arguments)], "first": first, "outputs": outputs}
        place = {"folder": Path(cwd).resolve(), "environment": dict(os.environ)}
        process = context.Process(target=exec, args=(_COMMAND_LINE, given | place))
        process.start()
        return process

    return start


@pytest.fixture(scope="session")
def run(start):
    """`run(*arguments, status=0)` runs dq as a process; `.json` is its output if that is JSON.

    With `env`, that is a new Python, as Python and the libraries read some variables as they load.
    """

    def forked(*arguments, **options):
        with tempfile.TemporaryDirectory() as folder:
            outputs = [Path(folder, "out"), Path(folder, "errors")]
            process = start(*arguments, outputs=outputs, **options)
            process.join()
            printed = (file.read_text("utf-8") for file in outputs)
            return subprocess.CompletedProcess(arguments, process.exitcode, *printed)

    def new(*arguments, **options):
        command = [sys.executable, "-m", "dq", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    def run(*arguments, status=0, **options):
        done = (new if "env" in options else forked)(*arguments, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        if "json" in arguments and done.stdout:
            done.json = json.loads(done.stdout)
        return done

    return run


@pytest.fixture(scope="module")
def browser(needs):
    """Chromium, which starts no traffic of its own."""
    from playwright.sync_api import sync_playwright

    found = shutil.which("chromium") or shutil.which("chromium-browser")
    quiet = ("background-networking", "component-update", "sync", "quic")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=needs(found, "needs Chromium on the PATH"),
            args=["--no-first-run", *(f"--disable-{feature}" for feature in quiet)],
        )


@pytest.fixture(scope="session")
def phone_faults():
    """`phone_faults(tab)` lists what makes its page hard to read at 390 pixels."""

    def faults(tab):
        tab.set_viewport_size({"width": 390, "height": 800})
        return tab.evaluate((Path(__file__).parent / "reporting/phone_faults.js").read_text())

    return faults


@pytest.fixture
def overfull(needs):
    """`overfull(folder)` sets its LaTeX tables in an article, and lists the lines too wide."""

    def overfull(folder):
        tables = "".join(rf"\input{{{file}}}\par " for file in sorted(folder.rglob("*.tex")))
        assert tables
        Path("paper.tex").write_text(
            rf"\documentclass{{article}}\usepackage[T1]{{fontenc}}\usepackage{{booktabs}}"
            rf"\begin{{document}}{tables}\end{{document}}"
        )
        pdflatex = needs(shutil.which("pdflatex"), "needs pdflatex")
        command = [pdflatex, "-halt-on-error", "-draftmode", "paper.tex"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout
        return [line for line in done.stdout.splitlines() if r"Overfull \hbox" in line]

    return overfull
