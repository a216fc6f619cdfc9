import re
import subprocess
import sys
from dataclasses import dataclass, fields
from statistics import median

import polars as pl
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import matthews_corrcoef, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import ExtraTreeClassifier

import dq
from dq.experiments import tasks
from dq.experiments.methods import METHODS, Method
from dq.learners import gis


def test_a_bare_experiment_prints_every_dataset_then_means_and_a_verdict(sample, run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    done = run("experiment", "--repeats", 2)
    scores, means = done.stdout.split("Means over 9 datasets")
    assert scores.startswith("MCC on each dataset")
    assert len(re.findall(r"^synth_\w+( +-?\d\.\d{3}){9}$", scores, re.MULTILINE)) == 9
    assert "manual_down flags the larger half" in done.stderr
    assert re.findall(r"^(\w+) +\d", means, re.MULTILINE) == [
        *("gis", "nn_filter", "naive", "within_project", "recommended", "effort_aware"),
        *("manual_up", "manual_down", "flag_all"),
    ]
    assert max(map(len, done.stdout.splitlines())) <= 100
    assert re.search("beats? flag_all", done.stderr)

    rows = run("experiment", "--repeats", 2, "--format", "json").json
    assert len(rows) == 9 * 9
    assert {"dataset", "method", "recall", "precision", "f1", "gmean", "mcc", "auc"} <= set(rows[0])


def test_the_gis_study_imports_neither_scikit_learn_nor_scipy_stats(sample):
    code = (
        "import dq, sys; dq.experiment(metrics='ck_loc', repeats=1); "
        "print({'sklearn', 'scipy.stats', 'pandas', 'distributed'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_help_names_every_method_and_each_gis_setting_with_its_default(run):
    text = "".join(run("experiment", "--help").stdout.split())
    assert all(method in text for method in METHODS)
    for setting in fields(gis.GisSettings):
        default = ",".join(setting.default) if setting.name == "distances" else setting.default
        assert f"{setting.name}={default}" in text


def test_gis_settings_reach_the_search_and_are_stored(add, modules, run):
    add(shop=modules(1, 200), mill=modules(2, 200))
    command = ("experiment", "--method", "gis", "--repeats", 2, "--format", "json")
    tuned = run(*command, "--fitness", "precision", "--set", "gis.population=8").json
    settings = {"fitness": "precision", "population": 8}
    assert dq.sql("select gis ->> 'fitness', gis ->> 'population' from experiments").rows() == [
        ("precision", "8")
    ]
    assert tuned == dq.experiment(method="gis", repeats=2, gis=settings).to_dicts()
    assert tuned == run(*command, "--gis", "fitness=precision", "--gis", "population=8").json
    assert tuned != dq.experiment(method="gis", repeats=2).to_dicts()


def test_medians_are_over_the_stored_repeats(add, modules):
    add(shop=modules(1, 100))
    table = dq.experiment(method="within_project", repeats=5).filter(method="within_project")
    stored = dq.sql("from experiment_results where method = 'within_project'")
    assert sorted(stored["repeat"]) == [1, 2, 3, 4, 5]
    assert stored["auc"].n_unique() > 1
    assert table.select("auc", "tp").row(0) == (median(stored["auc"]), median(stored["tp"]))


def test_a_users_estimator_scores_as_it_does_outside_dq(add, modules):
    source, target = modules(1, 100), modules(2, 100)
    add(mill=source, shop=target)
    svm = make_pipeline(StandardScaler(), LinearSVC(random_state=0))
    logistic = make_pipeline(StandardScaler(), LogisticRegression())
    table = dq.experiment(method=["naive", ("svm", svm)], learner="logistic_regression")
    assert not hasattr(svm[-1], "coef_")
    for name, model in (("svm", svm), ("naive", logistic)):
        model.fit(source.drop("bug"), source["bug"])
        expected = (
            matthews_corrcoef(target["bug"], model.predict(target.drop("bug"))),
            roc_auc_score(target["bug"], model.decision_function(target.drop("bug"))),
        )
        scored = table.filter(dataset="shop", method=name).select("mcc", "auc").row(0)
        assert scored == pytest.approx(expected)


def test_an_estimator_that_takes_groups_and_projects_is_given_them(sample):
    table = dq.experiment(method=["recommended", ("own", dq.Recommended(size=6))], metrics="ck_loc")
    ours, own = (table.filter(method=name).drop("method") for name in ("recommended", "own"))
    assert own.equals(ours)


def test_one_named_estimator_needs_no_list(add, modules):
    add(mill=modules(1), shop=modules(2))
    for method, names in (("mine", {"mine"}), ("cla", {"cla", "linear_svc"})):
        table = dq.experiment(method=(method, LinearSVC(random_state=0)))
        assert set(table["method"]) == {*names, "manual_down", "flag_all"}


def test_a_tiny_pool_is_warned_of(add, modules, caplog):
    add(shop=modules(1), mill=modules(2, 1))
    dq.experiment(method="naive")
    assert "too small to trust for shop (1 row)." in caplog.text


def test_the_last_tasks_are_short_so_that_workers_finish_together(add, modules, monkeypatch):
    add(shop=modules(1), mill=modules(2))
    lengths, run = [], tasks.run
    monkeypatch.setattr(
        tasks, "run", lambda s, task: lengths.append(len(task.repeats)) or run(s, task)
    )
    dq.experiment(method="gis", repeats=8, jobs=1)
    assert lengths[:5] == [8, 4, 2, 1, 1]


def test_a_regressor_is_not_taken_for_a_classifier(add, modules):
    add(mill=modules(1), shop=modules(2))
    with pytest.raises(dq.DqError, match="must give 0 or 1"):
        dq.experiment(method=LinearRegression())


def test_an_unseeded_estimator_is_seeded_for_each_repeat(add, modules):
    add(mill=modules(1), shop=modules(2))
    first, second = (dq.experiment(method=ExtraTreeClassifier(), repeats=4) for _ in range(2))
    assert first.equals(second)
    stored = dq.sql("from experiment_results").filter(
        dataset="shop", method="extra_tree_classifier"
    )
    assert len(stored) == 8
    assert stored["mcc"].n_unique() > 1


def test_manual_down_is_left_out_where_size_is_unknown(add, modules, caplog):
    add(shop=modules(1).drop("loc"))
    table = dq.experiment(method="cla")
    assert table["method"].to_list() == ["cla", "flag_all"]
    assert table["popt"].to_list() == [None, None]
    assert "No result for manual_down on shop" in caplog.text


@pytest.mark.parametrize("learner", ["naive_bayes", "logistic_regression"])
def test_awkward_datasets_do_not_sink_the_run(add, modules, caplog, learner):
    add(
        shop=modules(1),
        mill=modules(2),
        single=modules(3).head(1),
        spotless=modules(4).with_columns(bug=0),
        tiny=modules(5, 4).with_columns(bug=pl.Series([0, 1, 0, 1])),
        flat=modules(6).with_columns(wmc=1, rfc=2, loc=3),
    )
    table = dq.experiment(method=list(METHODS), learner=learner, repeats=1)
    assert table.filter(dataset="shop")["mcc"].count() == len(METHODS) - 2
    assert table.filter(dataset="tiny", method="within_project")["mcc"].count() == 1
    assert table.filter(dataset="spotless")["auc"].to_list() == [None] * (len(METHODS) - 2)
    assert "on flat and single: no metric is left in the view clean" in caplog.text
    assert "tiny has 4 folds" in caplog.text
    assert "Means leave out single and spotless" in caplog.text


@pytest.mark.filterwarnings("ignore:overflow")
def test_values_that_defeat_a_learner_cost_only_its_own_results(add, modules, caplog):
    add(shop=modules(1), mill=modules(2).with_columns(pl.col("wmc") * 1e300))
    table = dq.experiment(method="within_project", learner="random_forest", folds=2, repeats=1)
    assert table.filter(method="within_project")["dataset"].to_list() == ["shop"]
    assert "No result for within_project on mill" in caplog.text


def test_a_single_dataset_gets_the_methods_that_need_no_other(add, modules):
    add(shop=modules(1))
    assert dq.experiment()["method"].to_list() == ["within_project", "manual_down", "flag_all"]
    with pytest.raises(dq.DqError, match="no other project"):
        dq.experiment(method="gis")


def test_a_pool_of_nothing_but_the_targets_rows_gives_no_result(add, modules):
    add(
        shop=modules(1).with_columns(wmc=pl.int_range(60) % 3),
        mill=modules(2).with_columns(wmc=pl.int_range(60) % 3),
    )
    with pytest.raises(dq.DqError, match="every training row equals a row of the target"):
        dq.experiment(method="naive", metrics="wmc")
    assert dq.sql("from experiments").is_empty()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "gsi"}, "no method named 'gsi'"),
        ({"method": ""}, "at least one method"),
        ({"method": LinearSVC}, "not a scikit-learn classifier"),
        ({"method": [("gis", LinearSVC())]}, "The name gis is taken"),
        ({"metrics": "wmc,lines"}, "No dataset has the metric lines"),
        ({"metrics": ","}, "metrics= is empty"),
        ({"metrics": "bug"}, "No dataset has the metric bug"),
        ({"view": "removed"}, "no column defective"),
        ({"repeats": 0}, "repeats= must be"),
        ({"seed": -1}, "seed= must be"),
        ({"jobs": 0}, "jobs= must be"),
        ({"learner": "svm"}, "no learner named"),
        ({"method": "gis", "learner": "random_forest"}, "applies only to"),
        ({"method": "naive", "gis": {"parts": 2}}, "not among the methods"),
        ({"gis": {"parts": "many"}}, "parts is 'many'"),
        ({"gis": {"size": 3}}, "no setting of gis named"),
        ({"settings": {"naive": {"size": 3}}}, "naive has no settings"),
    ],
)
def test_bad_settings_are_refused_with_the_reason(sample, options, message):
    with pytest.raises(dq.DqError, match=message):
        dq.experiment("synth_elm", **options)


def test_a_new_method_gets_its_settings_with_no_change_elsewhere(add, modules, monkeypatch):
    @dataclass(frozen=True)
    class Limit:
        lines: int = 100

    def over_limit(method, case, seeds):
        yield case.cost, case.cost > method.settings.lines

    monkeypatch.setitem(METHODS, "long", Method(over_limit, needs_cost=True, settings=Limit()))
    add(shop=modules(1))
    table = dq.experiment(method="long", settings={"long": {"lines": "3000"}}).filter(method="long")
    assert (table["tp"] + table["fp"]).item() == (modules(1)["loc"] > 3000).sum()
