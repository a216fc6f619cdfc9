import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

import dq
from dq.cli import app


@pytest.fixture(scope="module")
def tour(tmp_path_factory, run):
    """`dq demo`, run where the user has a database and keeps a file in the demo's folder."""
    home = tmp_path_factory.mktemp("demo")
    (home / "dq.duckdb").write_text("mine")
    (home / "dq-demo").mkdir()
    (home / "dq-demo/notes.txt").write_text("mine")
    return SimpleNamespace(home=home, out=home / "dq-demo", printed=run("demo", cwd=home).stdout)


def test_the_demo_ends_with_a_report_and_says_where(tour):
    assert f"The report is {Path('dq-demo/report/index.html')}" in tour.printed
    assert (tour.out / "report/data_docs/validations/nasa_integrity").is_dir()
    assert (tour.out / "report/experiments/2/index.html").is_file()


def test_the_demo_runs_twice_and_leaves_the_users_files(tour):
    assert dq.demo(tour.out) == tour.out / "report/index.html"
    assert (tour.home / "dq.duckdb").read_text() == "mine"
    assert (tour.out / "notes.txt").read_text() == "mine"


def test_each_command_shown_prints_what_the_demo_shows(tour):
    Path("class.csv").write_bytes((tour.out / "class.csv").read_bytes())
    steps = re.findall(r"(?ms)^\$ dq (.*?)\n(.*?)^$", tour.printed)
    assert len(steps) == 10
    for command, shown in steps:
        done = CliRunner().invoke(app, shlex.split(command))
        assert done.exit_code == command.startswith(("audit", "validate")), done.output
        assert set(re.findall(r"\d+\.\d+", shown)) <= set(re.findall(r"\d+\.\d+", done.stdout))


def test_a_report_never_takes_the_place_of_the_demos_database(tour):
    with pytest.raises(dq.DqError, match="output of `dq demo`"):
        dq.report(tour.out, db=tour.out / "dq.duckdb")


def test_the_demo_refuses_a_folder_that_holds_a_users_database():
    Path("dq.duckdb").write_text("mine")
    with pytest.raises(dq.DqError, match="in the way"):
        dq.demo(".", on_step=lambda step: step.command == "dq ingest" and step.run())
    assert [path.name for path in Path().iterdir()] == ["dq.duckdb"]
    assert Path("dq.duckdb").read_text() == "mine"
