import pytest
from scipy import stats

import dq
from dq.experiments import summary
from dq.measures import NAMES
from dq.table import Table


def medians(**values):
    """A table in which every measure of a method has the given value on each dataset."""
    return Table.of_records(
        [
            {"dataset": f"d{i}", "method": method} | dict.fromkeys(NAMES, value)
            for method, own in values.items()
            for i, value in enumerate(own)
        ]
    )


def test_the_verdict_names_the_methods_that_do_no_better_than_a_baseline():
    table = medians(good=[0.9, 0.5], level=[0.5, 0.7], manual_down=[0.6, 0.6], flag_all=[0.1, 0.2])
    assert summary.verdict(table) == [
        "Every method beats flag_all in mean F1, MCC and AUC.",
        "In mean F1, MCC and AUC, level fails to beat manual_down.",
    ]


def test_a_method_is_judged_on_the_datasets_where_it_has_a_value():
    table = medians(partial=[0.8, None], flag_all=[0.9, 0.1])
    verdict, undefined = summary.verdict(table)
    assert "partial fails to beat flag_all" in verdict
    assert undefined.startswith("On d1, recall")
    assert summary.means(table).select("method", "f1").rows() == [
        ("partial", 0.8),
        ("flag_all", 0.5),
    ]


def test_a_lower_false_alarm_rate_ranks_first():
    table = medians(loud=[0.9, 0.8, 0.7], quiet=[0.1, 0.2, 0.3])
    [pair] = summary.pairs(table, "false_alarm_rate").records()
    assert (pair["method"], pair["wins"], pair["rank"], pair["against_rank"]) == ("quiet", 3, 1, 2)


def test_a_stored_experiment_is_compared_as_scipy_would(sample, run):
    table = dq.experiment(method="naive")
    dq.experiment(method="cla")
    auc = {method: rows["auc"].to_numpy() for (method,), rows in table.group_by("method")}
    pairs = dq.compare(1, measure="auc", against="naive").sort("p_value")
    expected = [stats.wilcoxon(auc[method] - auc["naive"]).pvalue for method in pairs["method"]]
    assert pairs["p_value"].to_list() == pytest.approx(expected)
    assert pairs["p_holm"].to_list() == pytest.approx([2 * expected[0], expected[1]])
    assert pairs.select("method", "losses", "rank").row(0) == ("flag_all", 9, 3)

    latex = run("compare", "--format", "latex").stdout
    assert latex.startswith(r"\begin{tabular}")
    assert r"cla & flag\_all" in latex


def test_comparing_says_what_is_missing(sample):
    with pytest.raises(dq.DqError, match="Run `dq experiment` first"):
        dq.compare()
    dq.experiment("synth_elm", method="cla")
    for options, message in (
        ({"experiment": 7}, "no experiment 7"),
        ({"measure": "accuracy"}, "no measure named"),
        ({"against": "gis"}, "named 'gis'"),
    ):
        with pytest.raises(dq.DqError, match=message):
            dq.compare(**options)
