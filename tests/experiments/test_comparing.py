import shutil
import subprocess
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import dq
from dq import comparison
from dq.analysis import comparing, means
from dq.measures import NAMES
from dq.notes.analysis import verdict_sentences
from dq.presentation import score_tables


def verdict(table):
    return list(verdict_sentences(table, means.against_baselines(table)))


def medians(**values):
    """A table in which every measure of a method has the given value on each dataset."""
    return pl.DataFrame(
        [
            {"dataset": f"d{i}", "method": method, "is_synthetic": False}
            | dict.fromkeys(NAMES, value)
            for method, own in values.items()
            for i, value in enumerate(own)
        ]
    )


def test_the_verdict_names_the_methods_that_do_no_better_than_a_baseline():
    table = medians(good=[0.9, 0.5], level=[0.5, 0.7], manual_down=[0.6, 0.6], flag_all=[0.1, 0.2])
    assert verdict(table) == [
        "Every method beats flag_all in mean F1, MCC and AUC.",
        "In mean F1, MCC and AUC, level fails to beat manual_down.",
    ]


def test_a_method_is_judged_on_the_datasets_where_it_has_a_value():
    table = medians(partial=[0.8, None], flag_all=[0.9, 0.1])
    assert verdict(table)[:2] == [
        "In mean F1, MCC and AUC, partial fails to beat flag_all.",
        "Each method is set against a baseline on the datasets that both have.",
    ]


def test_the_methods_in_a_table_of_means_are_averaged_over_the_same_datasets():
    found = score_tables.mean_scores(medians(whole=[0.6, 0.2], partial=[0.8], flag_all=[0.9, 0.1]))
    assert {title: table.select("method", "f1").rows() for title, table in found.items()} == {
        "Means over 2 datasets": [("whole", 0.4), ("flag_all", 0.5)],
        "Means over only the 1 dataset with a result for partial (not d1)": [
            ("whole", 0.6),
            ("partial", 0.8),
            ("flag_all", 0.9),
        ],
    }


def test_baselines_get_no_table_of_their_own_beside_one_with_a_method():
    [table] = score_tables.mean_scores(medians(partial=[0.8], flag_all=[0.9, 0.1])).values()
    assert table.select("method", "f1").rows() == [("partial", 0.8), ("flag_all", 0.9)]
    assert len(score_tables.mean_scores(medians(manual_down=[0.8], flag_all=[0.9, 0.1]))) == 2


def test_a_dataset_of_one_class_counts_in_no_mean():
    rows = medians(flag_all=[0.4, 1.0]).to_dicts()
    table = pl.DataFrame([rows[0], rows[1] | {"mcc": None, "auc": None}])
    assert means.by_method(table).select("datasets", "f1").rows() == [(1, 0.4)]
    assert verdict(table) == ["Means leave out d1: MCC and AUC need both classes."]


def test_a_comparison_shows_means_over_shared_datasets_and_spells_a_tiny_p():
    table = medians(good=[0.5 + i / 100 for i in range(13)], poor=[0.25] * 13 + [0.9])
    [shown] = score_tables.of_comparison(
        comparing.pairs(comparing.standings(table, "f1"), "poor"), "poor", narrow=True
    ).values()
    assert [shown.headings, *shown.rows] == [
        ["Method", "Mean", "Diff.", "W/T/L", "Holm's p", "Cliff's delta"],
        ["good", "0.560", "0.310", "13/0/0", "<0.001", "1.000"],
        ["poor", "0.250", "", "", "", ""],
    ]


def test_one_dataset_is_too_few_for_a_test_and_a_measure_may_be_spelt_as_printed(sample, caplog):
    dq.experiment("synth_elm", method="cla")
    assert set(dq.compare(measure="F1")["measure"]) == {"f1"}
    assert "F1 on 1 dataset. That is too few" in caplog.text
    assert "Friedman" not in caplog.text


def test_latex_fits_the_page_of_an_article(sample, run, needs):
    pdflatex = needs(shutil.which("pdflatex"), "needs pdflatex")
    commands = (
        "experiment --method within_project,earlier_releases,log_naive_bayes --repeats 1",
        "compare",
        "compare --ranks --measure popt",
        "compare --against manual_down",
        "leak-cost synth_alder_1_0 --learner naive_bayes",
    )
    body = "\n".join(run(*command.split(), "--format", "latex").stdout for command in commands)
    assert r"Method & Recall & Precision & F1 & GMean & MCC & AUC \\" in body
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\setlength{\parindent}{0pt}"
        + f"\\begin{{document}}\n{body}\\end{{document}}"
    )
    subprocess.run([pdflatex, "-interaction=batchmode", "paper.tex"], check=True)
    assert "Overfull" not in Path("paper.log").read_text()


def test_a_lower_false_alarm_rate_ranks_first():
    table = medians(loud=[0.9, 0.8, 0.7], quiet=[0.1, 0.2, 0.3])
    [pair] = comparing.pairs(comparing.standings(table, "false_alarm_rate")).to_dicts()
    assert (pair["method"], pair["wins"], pair["rank"], pair["against_rank"]) == ("quiet", 3, 1, 2)


def test_a_stored_experiment_is_compared_as_scipy_would(sample, run, caplog):
    table = dq.experiment(method="naive")
    dq.experiment(method="cla")
    auc = {method: rows["auc"].to_numpy() for (method,), rows in table.group_by("method")}
    pairs = dq.compare(1, measure="auc", against="naive").sort("p_value")
    expected = [stats.wilcoxon(auc[method] - auc["naive"]).pvalue for method in pairs["method"]]
    assert pairs["p_value"].to_list() == pytest.approx(expected)
    assert pairs["p_holm"].to_list() == pytest.approx([2 * expected[0], expected[1]])
    assert pairs.select("method", "losses", "rank").row(0) == ("flag_all", 9, 3)

    assert "The 9 datasets are releases of 7 projects" in caplog.text

    latex = run("compare", "--format", "latex").stdout
    assert latex.startswith("% Mean MCC over 9 datasets\n\\begin{tabular}")
    assert r"cla & flag\_all" in latex


def test_comparing_says_what_is_missing(sample):
    with pytest.raises(dq.DqError, match=r"Run `dq.experiment\(\)` first"):
        dq.compare()
    dq.experiment("synth_elm", method="cla")
    for options, message in (
        ({"experiment": 7}, "no experiment 7"),
        ({"experiment": [1, 7]}, "no experiment 7"),
        ({"experiment": []}, "is empty"),
        ({"ranks": True, "against": "cla"}, "not both"),
        ({"measure": "accuracy"}, "no measure named"),
        ({"against": "gis"}, "named 'gis'"),
    ):
        with pytest.raises(dq.DqError, match=message):
            dq.compare(**options)


def test_scott_knott_gives_the_groups_of_the_r_package(reference):
    cases = pl.read_csv(reference / "scott_knott.csv").partition_by("case")
    assert len(cases) == 20
    for case in cases:
        scores = [[*map(float, text.split())] for text in case["scores"]]
        assert comparison.scott_knott(list(zip(*scores, strict=True))) == case["rank"].to_list()


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.lists(st.integers(0, 9), min_size=4, max_size=4), min_size=1, max_size=6))
def test_a_better_mean_is_never_in_a_worse_group_and_no_number_is_skipped(table):
    groups, totals = comparison.scott_knott(table), [*map(sum, zip(*table, strict=True))]
    assert set(groups) == set(range(1, max(groups) + 1))
    assert all(groups[a] <= groups[b] for a in range(4) for b in range(4) if totals[a] > totals[b])


def test_ranks_put_the_fewest_false_alarms_first_on_the_datasets_that_all_have():
    table = medians(loud=[90, 80, 0], quiet=[1, 3], hushed=[3, 1.1])
    standings = comparing.standings(table, "initial_false_alarms")
    found = comparing.groups(standings).select("method", "mean", "scott_knott")
    assert found.rows() == [("quiet", 2, 1), ("hushed", 2.05, 1), ("loud", 85, 2)]


def test_several_experiments_are_compared_with_their_methods_told_apart(sample, run):
    first = dq.experiment(method="naive,cla")
    second = dq.experiment(method="naive", learner="logistic_regression")
    ranked = run("compare", 1, 2, "--ranks", "--measure", "popt", "--format", "json").json
    found = {row["method"]: row["mean"] for row in ranked}
    assert found.keys() == {"naive@1", "naive@2", "cla", "manual_down", "flag_all"}
    for name, table in (("naive@1", first), ("naive@2", second)):
        assert found[name] == pytest.approx(table.filter(method="naive")["popt"].mean())
    assert ranked[0]["scott_knott"] == 1
    assert len(dq.compare([1, 2], against="naive@2")) == 4
    assert dq.compare([1, 1]).equals(dq.compare(experiment=1))


def test_experiments_on_other_rows_or_data_are_refused_with_the_cause(sample):
    dq.experiment("synth_rover", method="cla")
    dq.experiment(["synth_rover", "synth_elm"], method="cla")
    dq.experiment("synth_rover", method="cla", view="clean")
    for number, view in enumerate(("<= 100", "between 2 and 101")):
        dq.sql(
            f"create view synth_rover.v{number} as from synth_rover.prepared where row_id {view}"
        )
        dq.experiment("synth_rover", method="cla", view=f"v{number}")
    dq.sql("update synth_rover.raw set loc_total = loc_total + 1")
    dq.experiment("synth_rover", method="cla")
    for numbers, cause in (
        ([1, 2], "only one of them tests on synth_elm"),
        ([1, 3], "different rows of synth_rover"),
        ([4, 5], "different rows of synth_rover, 100 of v0 and 100 of v1"),
        ([1, 6], "the data of synth_rover changed"),
    ):
        with pytest.raises(dq.DqError, match=cause):
            dq.compare(numbers)
