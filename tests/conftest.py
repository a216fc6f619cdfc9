import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import dq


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
def _ingested(tmp_path_factory):
    """Copy to `dq.duckdb` a database of a collection, or of the sample, ingested only once."""
    folder = tmp_path_factory.mktemp("ingested")

    def copy(collection):
        built = folder / f"{collection}_built.duckdb"
        if not built.exists():
            dq.ingest(collection=collection, db=built)
        return Path(shutil.copy2(built, "dq.duckdb")).resolve()

    return copy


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
def ingest_csv():
    """`ingest_csv(name, text)` ingests a few rows written inline."""

    def ingest(name, text, **options):
        lines = (line.strip() for line in text.strip().splitlines())
        Path(f"{name}.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return dq.ingest(f"{name}.csv", **options)

    return ingest


@pytest.fixture(scope="session")
def run():
    """`run(*arguments, status=0)` runs dq as a process; `.json` is its output if that is JSON."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "dq", *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", check=False, **options
        )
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
