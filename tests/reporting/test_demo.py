import re
import shlex
import shutil
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

import dq
from dq.cli import app


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    """`dq demo`, run where the user has a database and keeps a file in the demo's folder."""
    home = tmp_path_factory.mktemp("demo")
    (home / "dq.duckdb").write_text("mine")
    (home / "dq-demo").mkdir()
    (home / "dq-demo/notes.txt").write_text("mine")
    with chdir(home):
        printed = CliRunner().invoke(app, "demo", catch_exceptions=False).stdout
    return SimpleNamespace(home=home, out=home / "dq-demo", printed=printed)


def test_the_demo_ends_with_a_report_and_says_where(tour):
    assert f"The report is {Path('dq-demo/report/index.html')}" in tour.printed
    assert (tour.out / "report/data_docs/validations/nasa_integrity").is_dir()
    assert (tour.out / "report/experiments/2/index.html").is_file()


def test_the_demo_shows_the_audits_worst_finding_with_its_effect_and_remedy(tour):
    query = "select finding, effect, remedy from current_findings where severity = 'critical'"
    worst = dq.sql(f"{query} order by percent desc", db=tour.out / "dq.duckdb").row(0)
    assert [text for text in worst if text not in " ".join(tour.printed.split())] == []


def test_the_summary_says_what_the_database_holds(tour):
    summary = tour.printed.partition("\nSummary")[2]
    findings, removed, method, mcc, critical = dq.sql(
        """
        select
            (select count(*) from current_findings),
            (select sum("rows" - clean_rows) from cleansing_summary where metrics = 28),
            method,
            avg(mcc) as mcc,
            (select count(*) from current_findings where severity = 'critical')
        from experiment_medians where experiment = 2 group by method order by mcc desc
        """,
        db=tour.out / "dq.duckdb",
    ).row(0)
    assert f"{findings} findings ({critical} critical" in summary
    assert f"removed {removed} of the 1,125 rows" in summary
    assert "62 % of the test rows of synth_rover, and leak-free folds on 0 %" in summary
    assert f"{method} has the best mean MCC, {mcc:.2f}." in summary
    shown = re.search(r"(?m)^mcc +(\S+) +(\S+)", tour.printed).groups()
    said = re.search(r"is (\S+) with that leak, and (\S+) without", summary).groups()
    assert [*map(float, said)] == pytest.approx([*map(float, shown)], abs=0.006)


def test_the_demo_runs_twice_and_leaves_the_users_files(tour):
    out = Path(shutil.copytree(tour.out, "again"))
    index = dq.demo(out, on_step=lambda step: step.command == "dq ingest" and step.run())
    assert index == out / "report/index.html"
    assert dq.sql("from experiments", db=out / "dq.duckdb").is_empty()
    assert (tour.home / "dq.duckdb").read_text() == "mine"
    assert (out / "notes.txt").read_text() == (tour.out / "notes.txt").read_text() == "mine"


def test_each_command_shown_prints_by_hand_what_the_demo_shows(tour, monkeypatch):
    monkeypatch.chdir(shutil.copytree(tour.out, "by hand"))
    steps = re.findall(r"(?ms)^\$ dq (.*?)\n(.*?)^(?:#|Summary)", tour.printed)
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
