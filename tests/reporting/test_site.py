import html
import re
import webbrowser
from pathlib import Path

import duckdb
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dq
from dq import bundled, database
from dq.presentation import cells, pages
from dq.presentation.figures import scores
from dq.presentation.report import overview, releases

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
    assert "In all they remove 3 of 5 rows (60.0 %)." in page
    assert " 5 40.0 2 of 2 60.0 40.0" in text("dq-report/index.html")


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
    assert "Related datasets" not in page
    older, newer = (dq.load(name, "prepared", db=audit.db) for name in ("shop_1_0", "shop_2_0"))
    vectors = set(older.drop("row_id", "defective").rows())
    shared = sum(row in vectors for row in newer.drop("row_id", "defective").rows())
    # Of the modules, only the first has the same name in both.
    assert re.search(
        f"shop_1_0 earlier same project[a-z, ]* 3 1 {shared} {shared / 0.4:.1f} 0 ",
        text(audit.site / "datasets/shop_2_0.html"),
    )


def test_each_release_is_compared_with_a_bounded_number_of_others():
    with database.scratch() as con:
        con.execute(
            "insert into datasets by name select 'x_1_' || range as dataset, 'x' as project, "
            "dataset as release_name, '' as source, [] as identifiers, "
            "now() as ingested_at from range(100)"
        )
        near = releases.nearest(releases.related(con))["x_1_10"]
    assert [pair["related"] for pair in near] == [f"x_1_{n}" for n in (6, 7, 8, 9, 11, 12, 13, 14)]


def test_an_experiment_page_has_settings_scores_figures_and_tests(audit):
    folder = audit.site / "experiments/2"
    page = text(folder / "index.html")
    assert "tested on every row that stages 1 to 4 of cleansing keep" in page
    assert "cla Nothing" in page
    medians = dq.sql("from experiment_medians where experiment = 2", db=audit.db)
    pool = medians.filter(dataset="mill", method=audit.texts.method).row(0, named=True)
    counts = " ".join(str(pool[f"{kind}_rows"]) for kind in ("pool", "held_out", "overlap"))
    assert f"{counts} quay, shop_1_0, shop_2_0" in page
    assert "mill 0." in page
    assert "On the 4 datasets where every method has a value, Friedman's test" in page
    assert {file.stem for file in (folder / "figures").iterdir()} == {
        name + family
        for name in ("critical_difference", "scott_knott", "violins")
        for family in ("", "_effort")
    }
    assert re.search("Under a budget Over 4 datasets, .* the best mean Recall at 20 %", page)
    assert "Wilcoxon's signed-rank test of Popt" in page
    assert re.search(
        r"flag\\_all & 0\.000 & 0\.500 & \S+ & \\textbf{1\.000}",
        (folder / "tables/means.tex").read_text(),
    )


def test_the_latex_tables_fit_a_page(audit, overfull):
    assert overfull(audit.site) == []


@settings(derandomize=True, max_examples=100)
@given(st.text(), st.integers(2, 30))
def test_a_long_name_is_broken_into_short_lines_with_nothing_lost(name, longest):
    lines = cells.broken(name, longest)
    assert "".join(lines) == name
    assert max(map(len, lines)) <= longest


def test_a_figure_tells_long_names_apart():
    names = [f"a_pipeline_with_a_very_long_name_{ending}" for ending in ("one", "two")]
    figure = scores.violins({"MCC": pl.DataFrame({name: [0.1, 0.2] for name in names})})
    labels = figure.axes[0].get_yticklabels()
    assert [label.get_text().replace("\n", "") for label in labels] == names


def test_the_sample_is_marked_and_counts_in_no_total(ingest_csv, monkeypatch):
    dq.ingest(sorted((bundled.DATA / "sample").glob("synth_alder*")))
    medians = dq.experiment(method="previous_release")
    ingest_csv("small", SMALL)
    drawn, draw = [], scores.violins
    monkeypatch.setattr(scores, "violins", lambda panels: drawn.append(panels) or draw(panels))
    site = dq.report().parent
    index = text(site / "index.html")
    assert "1 dataset with 5 rows" in index
    assert "Cleansing removes 3 rows in all" in index
    assert "Experiment 1 synthetic" in index
    assert "synthetic" not in text(site / "datasets/small.html")
    for page in ("datasets/synth_alder_1_0.html", "experiments/1/index.html"):
        assert "rests on dq's synthetic sample" in text(site / page)
    assert "synthetic data" in (site / "experiments/1/tables/means.tex").read_text()
    # The first release has no previous one, so no method is drawn with a score on it.
    later = medians.filter(pl.col("dataset") != "synth_alder_1_0", method="flag_all")
    assert drawn[0]["F1"]["flag_all"].to_list() == later["f1"].to_list()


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


def test_a_long_overview_has_the_worst_and_then_each_project_in_order(ingest_csv, monkeypatch):
    monkeypatch.setattr(overview, "_MOST_IN_ONE_TABLE", 2)
    monkeypatch.setattr(overview, "_WORST_SHOWN", 2)
    for name in ("io-2.19.0", "io-2.2", "lone"):
        ingest_csv(name, SMALL)
    worst, projects = text(dq.report()).split("What was found")[0].split("by project")
    names = r"\b(io_\w+|lone)\b"
    assert len(re.findall(names, worst.split("The worst 2 datasets")[1].split(" SQL ")[0])) == 2
    assert re.findall(names, projects) == ["io_2_2", "io_2_19_0", "lone"]
    assert "io 2 datasets 2 critical" in projects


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


def test_related_datasets_have_the_counts_of_overlap(ingest_csv):
    ingest_csv("shop-1.0", SMALL)
    ingest_csv("shop-2.0", "name,loc,wmc,bug\nd,20,3,0\nz,30,2,0\ne,31,2,0\nf,9,9,1")
    ingest_csv("shop-3.0", "name,depth,fans,bug\nd,1,3,0\nz,2,2,1")
    counts = dq.overlap(train="shop_1_0", test="shop_2_0").row(0, named=True)
    assert (counts["unchanged"], counts["seen_metrics"]) == (1, 2)
    page = text(dq.report().parent / "datasets/shop_2_0.html")
    assert "shop_1_0 earlier same project 2 1 2 50.0 1" in page
    assert "shop_3_0 later same project 0" + " \N{EN DASH}" * 4 in page


def test_a_run_on_raw_has_its_evidence_and_one_on_a_dropped_view_its_rows(ingest_csv):
    ingest_csv("small", SMALL)
    dq.sql("create view small.mine as from small.prepared")
    for view in ("raw", "mine"):
        dq.validate(suite="ml_ready", view=view)
    dq.sql("drop view small.mine")
    page = text(dq.report().parent / "datasets/small.html")
    on_mine, on_raw = page.split("ml_ready on mine")[1].split("ml_ready on raw")
    assert "2 b no repeats row 1" in on_raw
    assert "2 b no " in on_mine
