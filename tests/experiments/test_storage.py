import shutil
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pytest
from sklearn.naive_bayes import GaussianNB

import dq
from dq import bundled, database
from dq.analysis import stored
from dq.experiments import tasks

STUDY = {"method": "gis,within_project", "repeats": 8, "jobs": 1}
RESULTS = "select * exclude (experiment) from experiment_results order by all"

# The process stores each result at once, and is killed on the way to its fourth task.
KILLED = f"""
import itertools, os, signal, dq
from dq.experiments import tasks, recording
recording._SECONDS_BETWEEN_WRITES = recording._WORK_PER_WRITE = recording._WORK_PER_READING = 0
run, started = tasks.run, itertools.count()
tasks.run = lambda *task: run(*task) if next(started) < 3 else os.kill(os.getpid(), signal.SIGKILL)
dq.experiment(**{STUDY})
"""


@pytest.fixture(scope="module")
def two_projects(tmp_path_factory, modules):
    db = tmp_path_factory.mktemp("two") / "dq.duckdb"
    for seed, name in enumerate(["shop", "mill"]):
        dq.ingest(modules(seed), name=name, db=db)
    return db


@pytest.fixture(autouse=True)
def _with_two_projects(two_projects, _in_an_empty_folder):
    shutil.copy2(two_projects, "dq.duckdb")


@pytest.fixture
def computed(monkeypatch):
    """The method of each repeat that is computed from here on."""
    methods, run = [], tasks.run

    def counting(study, task):
        methods.extend([task.trial.method] * len(task.repeats))
        return run(study, task)

    monkeypatch.setattr(tasks, "run", counting)
    return methods


@pytest.mark.posix
def test_a_killed_experiment_resumes_to_the_results_of_an_unbroken_one(computed):
    shutil.copy("dq.duckdb", "unbroken.duckdb")
    assert subprocess.run([sys.executable, "-c", KILLED], check=False).returncode == -signal.SIGKILL
    kept, everything = len(dq.sql(RESULTS)), 2 * (8 + 8 + 1 + 1)
    assert 0 < kept < everything
    with pytest.raises(dq.DqError, match="interrupted"):
        dq.compare()

    resumed = dq.experiment(**STUDY)
    assert len(computed) == everything - kept
    assert resumed.equals(dq.experiment(**STUDY, db="unbroken.duckdb"))
    assert dq.sql(RESULTS).equals(dq.sql(RESULTS, db="unbroken.duckdb"))


def test_ctrl_c_stores_what_has_finished(monkeypatch):
    run = tasks.run

    def until_flag_all(study, task):
        if task.trial.method == "flag_all":
            raise KeyboardInterrupt
        return run(study, task)

    monkeypatch.setattr(tasks, "run", until_flag_all)
    with pytest.raises(KeyboardInterrupt):
        dq.experiment(**STUDY)
    assert len(dq.sql(RESULTS).filter(method="gis")) == 16


def test_the_database_is_free_while_the_methods_run(monkeypatch):
    run, opened = tasks.run, []

    def opening(study, task):
        with duckdb.connect("dq.duckdb"):
            opened.append(task)
        return run(study, task)

    monkeypatch.setattr(tasks, "run", opening)
    dq.experiment(method="naive", jobs=1)
    assert len(opened) == 6


def test_the_same_experiment_computes_nothing_twice(computed):
    first = dq.experiment(**STUDY)
    computed.clear()
    assert dq.experiment(**STUDY | {"jobs": 2}).equals(first)
    assert not computed
    assert len(dq.sql("from experiments")) == 1


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"folds": 5},
        {"view": "prepared"},
        {"metrics": "wmc,loc"},
        {"allow_overlap": True},
        {"gis": {"elites": 1}},
        {"learner": "logistic_regression"},
    ],
)
def test_other_settings_reuse_nothing(computed, change):
    dq.experiment(**STUDY | {"repeats": 1})
    dq.experiment(**STUDY | {"repeats": 1} | change)
    assert computed.count("gis") == computed.count("within_project") == 4


def test_other_rows_behind_the_same_view_reuse_nothing(computed):
    for rows in (40, 50):
        dq.sql(f"create or replace view shop.mine as from shop.clean where row_id <= {rows}")
        dq.experiment("shop", method="cla", view="mine")
    assert computed.count("cla") == 2


def test_the_results_of_a_deleted_experiment_never_pass_for_a_new_ones():
    dq.experiment(method="cla")
    dq.sql("delete from experiments")
    assert (
        dq.experiment("shop", method="naive,cla", metrics="wmc")["dataset"].to_list()
        == ["shop"] * 3
    )


@pytest.mark.parametrize("side", ["view", "train_view"])
def test_editing_a_recipe_of_ones_own_makes_its_results_stale(side):
    Path("mine").mkdir()
    for rows in (40, 50):
        Path("mine/views.sql").write_text(
            f"create view mine as from prepared where row_id <= {rows};"
            "create view mine_removed as "
            f"select row_id, 1 as stage, 'late' as reason from prepared where row_id > {rows}"
        )
        dq.clean(recipe="mine")
        dq.experiment("shop", method="within_project", repeats=1, **{side: "mine"})
    status = dq.sql("select distinct experiment, reason from experiment_status order by all")
    assert status.rows() == [(1, "shop changed"), (2, None)]


@pytest.fixture
def edit_source(monkeypatch):
    """`edit_source(file, old, new)` changes the source that the methods' version is taken from."""
    ignored = shutil.ignore_patterns("__pycache__")
    copy = Path(shutil.copytree(bundled._PACKAGE, "copy", ignore=ignored))
    monkeypatch.setattr(bundled, "_PACKAGE", copy)

    def edit(file, old, new):
        source = (copy / file).read_text(encoding="utf-8")
        assert old in source
        (copy / file).write_text(source.replace(old, new), encoding="utf-8")
        bundled.code_version.cache_clear()

    yield edit
    bundled.code_version.cache_clear()


def test_changed_source_code_reuses_nothing(computed, edit_source):
    dq.experiment(method="naive")
    edit_source("learners/recommended.py", "RIDGE = 1.0", "RIDGE = 2.0")
    dq.experiment(method="naive")
    assert computed.count("naive") == 4
    with database.reading(None) as con:
        reasons = [row["stale_reason"] for row in stored.experiments(con)]
    assert reasons == [None, "the methods changed"]


def test_changed_docstrings_notes_and_tables_leave_results_current(computed, edit_source):
    dq.experiment(method="naive")
    edit_source("learners/recommended.py", '"""The recommended', '# A comment.\n"""Our')
    edit_source("notes/experiments.py", "Left out", "Omitted")
    edit_source("presentation/score_tables.py", "Means over", "Averages over")
    dq.experiment(method="naive")
    assert computed.count("naive") == 2


@pytest.mark.parametrize("own", [{"method": ["naive", GaussianNB()]}, {"learner": GaussianNB()}])
def test_results_of_a_users_estimator_are_never_reused(computed, own):
    for _ in range(2):
        dq.experiment(**{"method": "naive"} | own)
    assert computed.count("naive") == 4


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda: dq.sql("update mill.raw set bug = 1 - bug where row_id = 1"), "mill changed"),
        (lambda: dq.remove("mill"), "mill was removed"),
    ],
)
def test_a_result_is_current_until_a_dataset_behind_it_changes(change, reason):
    dq.experiment(method="naive,within_project", repeats=1)
    assert dq.sql("from experiment_status")["is_current"].to_list() == [True] * 8
    change()
    status = dq.sql("from experiment_status")
    assert set(status.filter(pl.col("is_current")).select("dataset", "method").rows()) == {
        ("shop", "within_project"),
        ("shop", "manual_down"),
        ("shop", "flag_all"),
    }
    assert set(status["reason"]) == {None, reason}


def test_results_are_printed_though_a_read_only_shell_keeps_them_from_being_stored(run):
    shell = Path(sys.executable).with_name("duckdb")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([shell, "-readonly", "dq.duckdb"], **pipes) as holder:
        print("select 1;", file=holder.stdin, flush=True)
        holder.stdout.readline()
        done = run("experiment", "--method", "naive", "--format", "json")
        holder.communicate()
    assert "results were not stored" in done.stderr
    assert dq.sql("from experiments").is_empty()
    assert done.json == dq.experiment(method="naive").to_dicts()
