import ast
import json
import shutil
from pathlib import Path

import duckdb
import polars as pl
import pytest

import dq
from dq import bundled, measures
from dq.presentation import paper_files

NAME = 'it\'s """ $x \\N{ <b>'


@pytest.fixture(autouse=True)
def _no_figures(monkeypatch):
    """Saving them is most of a report's time, and no part of a script."""
    blank = paper_files.SavedFigure("", 0, {})
    monkeypatch.setattr(paper_files, "save_figure", lambda *_, **__: blank)


def package(number=1):
    return dq.report().resolve().parent / f"experiments/{number}"


@pytest.fixture
def rerun(run):
    """`rerun(folder)` runs the script alone in an empty folder: what it printed, and its scores."""

    def rerun(folder, *arguments, status=0):
        empty = Path("empty").resolve()
        empty.mkdir(exist_ok=True)
        shutil.copy(folder / "replicate.py", empty)
        script = "import runpy; runpy.run_path('replicate.py', run_name='__main__'); sys.exit()"
        done = run(*arguments, first=script, cwd=empty, status=status)
        return done.stdout + done.stderr, [pl.read_csv(f) for f in empty.glob("*/scores.csv")]

    return rerun


def assert_same(scores, medians):
    [again] = scores
    columns = ["dataset", "method", *measures.NAMES]
    assert again.select(columns).rows() == medians.select(columns).rows()


def assert_names_no(folder, path):
    for file in folder.parents[1].rglob("*.*"):
        assert str(path).encode() not in file.read_bytes(), file


def test_the_script_gives_the_same_scores_on_the_sample(sample, rerun):
    names = ["synth_alder_1_0", "synth_alder_1_1", "synth_birch"]
    dq.clean(names, recipe="no_flips")
    medians = dq.experiment(
        names,
        method="gis,within_project,previous_release",
        learner="naive_bayes,logistic_regression",
        gis={"generations": 2, "fitness": "mcc"},
        metrics="auto",
        split="bootstrap",
        train_view="no_flips",
        repeats=2,
        seed=7,
    )
    folder = package()
    printed, scores = rerun(folder)
    assert f"{len(medians)} of {len(medians)} results are as they were" in printed
    assert_same(scores, medians)
    assert_names_no(folder, bundled.DATA)
    stored = dq.sql("select * exclude (experiment) from experiment_predictions order by all")
    assert pl.read_parquet(folder / "predictions.parquet").equals(stored)


def test_the_script_finds_a_collection_in_the_data_folder(hosseini, data, rerun):
    medians = dq.experiment(train="ant_1_7,poi_3_0", test="ivy_2_0", method="naive", view="clean")
    folder = package()
    assert_same(rerun(folder)[1], medians)
    assert_names_no(folder, data)
    sources = pl.read_csv(folder / "tables/sources.csv")
    assert sources["file"].to_list() == ["ant-1.7.csv", "ivy-2.0.csv", "poi-3.0.csv"]


def test_the_script_carries_a_users_options_layout_and_recipe_as_they_were(tmp_path, empty, rerun):
    home = tmp_path / "ada_lovelace"
    (home / "small").mkdir(parents=True)
    for file, source in (("one", "birch"), ("two", "cedar")):
        rows = pl.read_csv(bundled.DATA / f"sample/synth_{source}.csv")
        rows = rows.select("wmc", "cbo", "rfc", "loc", pl.col("lcom").alias(NAME), grade="bug")
        rows.with_columns(team=pl.int_range(pl.len()) % 2).write_csv(home / f"{file}.csv")
    (home / "mine.toml").write_text('label = ["grade"]\n')
    (home / "small/1.sql").write_text(
        f'-- After \'{home}/notes.txt\'. """\n'
        "create view small_rows as from prepared where loc < 400;\n"
        "create view small_removed as select row_id, 1 as stage, 'large' as reason "
        "from prepared where loc >= 400"
    )
    options = {"label": "grade", "positive": ">=2", "drop": NAME, "effort": "loc + wmc"}
    dq.ingest(home / "one.csv", name="Shop-2.0", **options)
    dq.ingest(home / "two.csv", layout=home / "mine.toml", by="team")
    dq.clean(recipe=home / "small")
    medians = dq.experiment(method="naive,within_project", view="small_rows", repeats=2)
    dq.ingest(home / "one.csv", name="Shop-2.0", positive=">=1", replace=True)

    folder = package()
    assert_names_no(folder, "ada_lovelace")
    assert "needs one.csv and two.csv beside it" in (folder / "index.html").read_text()
    assert "Found no 'one.csv' with the SHA-256" in rerun(folder, status=1)[0]
    (home / "mine.toml").unlink()
    assert_same(rerun(folder, home)[1], medians)


def test_the_script_leaves_out_a_users_estimator_and_fails_on_other_scores(audit, tmp_path, rerun):
    folder = audit.site / "experiments/2"
    assert "dq has no code of a user&#39;s own estimator" in (folder / "index.html").read_text()
    script = (folder / "replicate.py").read_text()
    literals = [
        node.value for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Constant)
    ]
    assert audit.texts.method in "".join(text for text in literals if isinstance(text, str))
    changed = script.replace("('mill', 'flag_all'): [", "('mill', 'flag_all'): [0.1 + ")
    (tmp_path / "replicate.py").write_text(changed)
    printed, _ = rerun(tmp_path, audit.db.parent, status=1)
    assert "Left out, as they need the author's own estimators" in printed
    assert "11 of 12 results are as they were" in printed


def test_the_page_says_what_no_script_can_run_again(empty):
    rows = pl.read_csv(bundled.DATA / "sample/synth_elm.csv").head(60)
    rows.write_csv("edited.csv")
    dq.ingest(rows, name="framed")
    dq.ingest("edited.csv")
    dq.sql("update edited.raw set loc = loc + 1")
    dq.sql("create view edited.few as from edited.prepared where row_id > 3")
    dq.experiment("framed", method="cla")
    dq.experiment("edited", method="cla", view="few")
    with duckdb.connect("dq.duckdb") as con:
        con.execute("update experiments set versions = ?", [json.dumps({"numpy": "0.0.1"})])
    site = package().parent
    first, second = ((site / f"{number}/index.html").read_text() for number in (1, 2))
    assert "the data of framed came from a frame" in first
    assert "the data of edited had been edited" in second
    assert "a view made by hand" in second
    assert "numpy 0.0.1" in first
    assert not [*site.glob("*/replicate.py")]


def test_an_experiment_of_format_1_gets_its_page():
    with duckdb.connect("dq.duckdb") as con:
        con.execute((Path(__file__).parents[1] / "database/format_1.sql").read_text("utf-8"))
    [page] = package().parent.glob("*/index.html")
    assert "An earlier dq ran this" in page.read_text()
    assert "the best mean MCC" in page.read_text()
