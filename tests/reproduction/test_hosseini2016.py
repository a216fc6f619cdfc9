import csv
import re
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace

import polars as pl
import pytest

import dq
from dq.reproduction import published

TABLES = {
    "naive": "table3_naive",
    "nn_filter": "table3_nn_filter",
    "gis": "table3_gis",
    "within_project": "table4_within_project",
}


@pytest.fixture(scope="module")
def study(data, run, tmp_path_factory):
    """The whole study, run beside a database of the user's."""
    home = tmp_path_factory.mktemp("hosseini")
    (home / "dq.duckdb").write_text("mine")
    as_default = f"os.environ['DQ_DB'] = {str(home / 'dq.duckdb')!r}"
    done = run("reproduce", "hosseini2016", "--format", "json", cwd=home, first=as_default)

    def column(table, quantity, of="dq"):
        rows = (row for row in done.json if (row["table"], row["quantity"]) == (table, quantity))
        return {row["subject"]: row[of] for row in rows}

    return SimpleNamespace(home=home, column=column, notes=done.stderr)


@pytest.mark.parametrize(
    ("method", "each", "mean"),
    [
        ("naive", 0.001, 0.001),
        ("nn_filter", 0.005, 0.005),
        ("gis", 0.06, 0.015),
        ("within_project", 0.06, 0.015),
    ],
)
def test_f1_is_the_papers(study, reference, method, each, mean):
    rows = csv.DictReader((reference / "hosseini2016.csv").read_text().splitlines())
    paper = {
        re.sub(r"\W", "_", r["release"]): float(r["f1"]) for r in rows if r["method"] == method
    }
    ours, shown = (study.column(TABLES[method], "f1", of) for of in ("dq", "published"))
    assert {name: ours[name] for name in paper} == pytest.approx(paper, abs=each)
    assert ours["mean"] == pytest.approx(fmean(paper.values()), abs=mean)
    assert {name: shown[name] for name in paper} == paper


def test_table_1_differs_just_where_the_paper_is_wrong_and_says_so(study):
    differences = study.column("table1", "rows", "difference")
    assert {name: d for name, d in differences.items() if d} == {"tomcat": -27, "xalan_2_7": 24}
    assert "tomcat 885" in study.notes
    assert "xalan-2.6" in study.notes


@pytest.mark.parametrize(
    ("table", "paper"), [("table5", [0.227, 0.697, 0.753]), ("table6", [0.595, 0.946, 0.994])]
)
def test_the_pooled_tests_agree_with_the_paper(study, table, paper):
    pooled = [f"{rival} all" for rival in ("within_project", "nn_filter", "naive")]
    effects, p_values = study.column(table, "cohens_d"), study.column(table, "p_value")
    assert len(effects) == 3 * 14
    assert [effects[name] for name in pooled] == pytest.approx(paper, abs=0.1)
    assert all(p_values[name] < 0.001 for name in pooled)


def test_the_page_marks_the_tests_whose_outcome_is_not_the_papers(
    study, browser, phone_faults, overfull
):
    def outcome(p, effect):
        return float(p.lstrip("< ")) < 0.05 and (float(effect) > 0) - (float(effect) < 0)

    folder = study.home / "dq-hosseini2016"
    differing = [
        [row["against"], row["dataset"]]
        for table in ("table5", "table6")
        for row in csv.DictReader((folder / f"tables/{table}.csv").read_text().splitlines())
        if outcome(row["p_value"], row["cohens_d"] or 0)
        != outcome(row["published_p_value"], row["published_cohens_d"])
    ]
    assert 0 < len(differing) < 10
    tab = browser.new_page()
    tab.goto((folder / "index.html").as_uri())
    assert [row.split()[:2] for row in tab.locator("tr.differs").all_inner_texts()] == differing
    assert f"{84 - len(differing)} of the 84 tests" in tab.locator("#conclusion + ul").inner_text()
    assert "reproduced" not in tab.inner_text("h1")
    assert phone_faults(tab) == []
    assert overfull(folder) == []


def test_flagging_everything_beats_the_f1_of_gis(study):
    expected = {
        "flag_all": (0.510, 0, 0.50, 100),
        "gis": (0.484, 0.10, 0.65, 78),
        "naive": (0.248, 0.18, 0.69, 11),
        "manual_down": (0.484, 0.21, 0.72, 50),
        "cla": (0.487, 0.27, 0.72, 43),
    }
    for method, (*scores, flagged) in expected.items():
        ours = [study.column("hidden", measure)[method] for measure in ("f1", "mcc", "auc")]
        assert ours == pytest.approx(scores, abs=0.015)
        assert study.column("hidden", "flagged_percent")[method] == pytest.approx(flagged, abs=2)


def test_the_baselines_and_the_recommended_method_give_the_means_worked_out_apart(study):
    def means(method):
        return [study.column("hidden", name)[method] for name in ("f1", "gmean", "mcc", "auc")]

    assert means("flag_all") == pytest.approx((0.510, 0.582, 0, 0.50), abs=0.01)
    assert means("manual_down") == pytest.approx((0.484, 0.527, 0.21, 0.72), abs=0.01)
    assert means("cla") == pytest.approx((0.487, 0.530, 0.27, 0.72), abs=0.01)
    assert means("recommended")[2] >= 0.25


def test_it_writes_its_own_folder_and_nothing_else(study):
    assert {path.name for path in study.home.iterdir()} == {"dq.duckdb", "dq-hosseini2016"}
    assert (study.home / "dq.duckdb").read_text() == "mine"
    assert (study.home / "dq-hosseini2016/figures/figure2.pdf").is_file()


def test_a_terminal_gets_ours_beside_the_papers_within_100_columns(data, run):
    printed = run("reproduce", "hosseini2016", "--repeats", 1).stdout
    assert re.search(r"ant_1_7 +0\.426 +0\.426 +0\.000 +0\.441 +0\.441 +0\.000", printed)
    assert printed.count("xerces_1_4") == 5  # No table was too wide, and so split.


def test_a_difference_is_ours_less_the_papers():
    ours = pl.DataFrame({"repeated_rows": ["25 %"], "forest_percent": [70.04]})
    assert published.beside("gray2011_forest", ours, "repeated_rows").rows() == [
        ("25 %", 70.04, 65.2, 4.8)
    ]


@pytest.mark.parametrize(
    ("paper", "repeats", "message"),
    [("gray", None, "Choose from gray2011"), ("gray2011", 0, "repeats= must be")],
)
def test_a_bad_request_is_refused_before_any_work(paper, repeats, message):
    with pytest.raises(dq.DqError, match=message):
        dq.reproduce(paper, repeats=repeats)
    assert not any(Path().iterdir())
