import html
import re
import shutil
import subprocess
import webbrowser
from pathlib import Path

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dq
from dq import database
from dq.presentation import pages
from dq.presentation.report import releases

SMALL = """
    name,loc,wmc,bug
    a,10,1,0
    b,10,1,0
    c,10,1,1
    d,20,3,1
    e,30,2,0
"""


def text(page):
    """What a reader sees, on one line."""
    body = re.sub(r"(?s)<style>.*?</style>", "", Path(page).read_text(encoding="utf-8"))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def queries(page):
    found = re.findall(r"(?s)<summary>SQL</summary><pre><code>(.*?)</code>", page.read_text())
    return [html.unescape(query) for query in found]


def test_a_dataset_page_gives_the_counts_worked_by_hand(ingest_csv):
    ingest_csv("small", SMALL)
    dq.report()
    page = text("dq-report/datasets/small.html")
    assert "2 kept 0 impossible 1 repeated 2 inconsistent" in page
    assert "1 a 3 1 2, 3" in page  # The group: its first row, module, size, defects and other rows.
    assert "20.0 % of the rows repeat" in page
    assert "40.0 % of test rows" in page  # Each row has a fold to itself, so a and b are seen.
    assert "small 5 40.0 2 of 2 0 60.0 40.0" in text("dq-report/index.html")


def test_the_nasa_report_shows_the_faults_of_jm1(nasa):
    dq.validate("jm1", suite="nasa_integrity")
    page = text(dq.report().parent / "datasets/jm1.html")
    assert "7,722 kept 1,285 impossible 1,751 repeated 120 inconsistent" in page
    assert "Edition: MDP original" in page
    assert "241f0b09d4795ec70022fb8a081137a6e3d1bea2aefed1d5792a5344c6ff9d7f" in page
    assert "1,146 10.5 row_id module cyclomatic_complexity num_operators defective" in page
    assert "23.4 % of test rows" in page


def test_the_sql_on_a_page_gives_its_numbers_in_plain_duckdb(audit):
    page = audit.site / "datasets/mill.html"
    own = [query for query in queries(page) if query.startswith("use ")]
    assert len(own) >= 6
    with duckdb.connect(audit.db, read_only=True) as con:
        for query in own:
            for value in (value for row in con.sql(query).fetchall() for value in row):
                assert not isinstance(value, float) or f"{value:.1f}" in text(page)
                assert not isinstance(value, int | str) or str(value) in text(page)
        for other in (page, audit.site / "index.html", audit.site / "experiments/2/index.html"):
            for query in queries(other):
                assert con.sql(query).fetchall()


def test_other_recipes_releases_and_the_cost_of_the_leak_are_on_the_page(audit):
    page = text(audit.site / "datasets/mill.html")
    assert "Rows removed by the recipe keep_defective" in page
    assert "What the leak costs naive_bayes" in page
    assert "other releases" not in page
    older, newer = (dq.load(name, "prepared", db=audit.db) for name in ("shop_1_0", "shop_2_0"))
    vectors = set(older.drop("row_id", "defective").rows())
    shared = sum(row in vectors for row in newer.drop("row_id", "defective").rows())
    assert f"shop_1_0 3 {shared} {shared / 0.4:.1f}" in text(audit.site / "datasets/shop_2_0.html")


def test_each_release_is_compared_with_a_bounded_number_of_others():
    with database.scratch() as con:
        con.execute(
            "insert into datasets by name select 'x_1_' || range as dataset, 'x' as project, "
            "dataset as release_name, '' as source, [] as identifiers, "
            "now() as ingested_at from range(100)"
        )
        near = releases.neighbours(con)
    assert near["x_1_10"] == [f"x_1_{n}" for n in (6, 7, 8, 9, 11, 12, 13, 14)]


def test_an_experiment_page_has_settings_scores_figures_and_tests(audit):
    folder = audit.site / "experiments/2"
    page = text(folder / "index.html")
    assert "View stage4_no_impossible_rows" in page
    assert "mill 0." in page
    assert "On the 4 datasets where every method has an MCC, Friedman's test" in page
    assert {file.name for file in (folder / "figures").iterdir()} == {
        "critical_difference.pdf",
        "violins.pdf",
    }
    assert re.search(
        r"flag\\_all & 1\.000 .* & 0\.000 & 0\.500", (folder / "tables/means.tex").read_text()
    )


def test_the_latex_tables_compile(audit, needs):
    needs(shutil.which("pdflatex"), "needs pdflatex")
    inputs = "".join(rf"\input{{{file}}}\par " for file in audit.site.rglob("*.tex"))
    Path("paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage[T1]{{fontenc}}\usepackage{{booktabs}}"
        rf"\begin{{document}}{inputs}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-draftmode", "paper.tex"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_results_are_marked_once_their_data_has_changed(ingest_csv):
    ingest_csv("small", SMALL)
    dq.validate(suite="ml_ready")
    dq.experiment(method="cla", view="prepared")
    pages = ["index.html", "datasets/small.html", "experiments/1/index.html"]
    pages += ["data_docs/index.html", "data_docs/validations/ml_ready/prepared/small.html"]
    site = dq.report().parent
    assert not any("out of date" in text(site / page) for page in pages)
    assert "Tests need at least two methods, and two datasets" in text(site / pages[2])

    dq.sql("update small.raw set loc = 11 where name = 'b'")
    dq.report()
    assert all("out of date" in text(site / page) for page in pages)


def test_an_experiment_outlives_its_dataset_without_a_dead_link(ingest_csv):
    ingest_csv("gone", SMALL)
    ingest_csv("stays", SMALL)
    dq.experiment(method="cla", view="prepared")
    dq.report()
    dq.remove("gone")
    page = dq.report().parent / "experiments/1/index.html"
    assert "gone was removed" in text(page)
    assert "gone.html" not in page.read_text()
    assert not Path("dq-report/datasets/gone.html").exists()


def test_odd_datasets_and_an_unused_database_get_sensible_pages(ingest_csv):
    for name in ("index", "order", 'a"b', "données"):
        ingest_csv(name, SMALL)
    ingest_csv("unlabelled", "name,loc,wmc\na,1,5\nb,1,5\nc,2,3", label=False)
    ingest_csv("lone", "loc,wmc,bug\n1,2,1")
    ingest_csv("flat", "loc,wmc,bug\n1,2,1\n1,2,0")
    site = dq.report().parent

    shown = {page.stem: text(page) for page in site.glob("datasets/*.html")}
    assert len(shown) == 7
    assert all("5 rows, 2 after cleansing" in shown[name] for name in ("index", "order", "a_b"))
    assert "No label" in shown["unlabelled"]
    assert all("No metric is left" in shown[name] for name in ("lone", "flat"))
    assert "7 datasets" in text(site / "index.html")
    assert "No suite has been run" in text(site / "data_docs/index.html")
    assert "No experiment has been run" in text(site / "experiments/index.html")
    assert not any(re.search(r"\b(None|nan)\b", page) for page in shown.values())


def test_a_report_changes_neither_the_database_nor_a_users_files(ingest_csv):
    ingest_csv("small", SMALL)
    before = Path("dq.duckdb").read_bytes()
    Path("notes.txt").write_text("mine")
    dq.report(".")
    dq.report(".")
    assert Path("dq.duckdb").read_bytes() == before
    assert Path("notes.txt").read_text() == "mine"

    Path("index.html").write_text("mine")
    with pytest.raises(dq.DqError, match=r"index\.html is in the way"):
        dq.report(".")
    assert Path("index.html").read_text() == "mine"


def test_open_hands_the_first_page_to_a_browser(ingest_csv, monkeypatch):
    ingest_csv("small", SMALL)
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    dq.report("site", open=True)
    assert opened == [Path("site/index.html").resolve().as_uri()]


def test_the_command_prints_the_first_page(ingest_csv, run):
    assert "dq ingest" in run("report", status=2).stderr
    assert not Path("dq-report").exists()
    ingest_csv("small", SMALL)
    assert Path(run("report").stdout.strip()) == Path("dq-report/index.html")


@settings(derandomize=True, max_examples=100)
@given(st.text(), st.text())
def test_any_two_names_get_safe_and_different_files(one, other):
    assert re.fullmatch(r"[a-z0-9_-]{1,60}", pages.slug(one))
    assert (pages.slug(one) == pages.slug(other)) == (one == other)
