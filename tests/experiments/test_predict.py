import re
from pathlib import Path

import polars as pl
import polars.selectors as cs
import pytest

import dq
from dq import bundled

SAMPLE = bundled.DATA / "sample"
CK_FILE = SAMPLE / "unlabelled" / "class.csv"


def test_a_ck_file_is_ranked_with_names_sizes_and_drivers_and_the_database_stays(sample, run):
    before = sample.read_bytes()
    done = run("predict", CK_FILE, "--format", "json")
    given = pl.read_csv(CK_FILE)
    assert [row["rank"] for row in done.json] == list(range(1, len(given) + 1))
    scores = [row["score"] for row in done.json]
    assert scores == sorted(scores, reverse=True)
    for row in done.json:
        assert (row["module"], row["size"]) == given.select("class", "loc").row(row["row_id"] - 1)
    assert done.json[0]["flagged"] and not done.json[-1]["flagged"]
    assert "loc" in done.json[0]["drivers"]
    assert "synth_birch" in done.stderr and "synth_rover" not in done.stderr
    assert max(map(len, run("predict", CK_FILE).stdout.splitlines())) <= 100
    assert sample.read_bytes() == before


def test_the_ranking_follows_what_the_database_teaches(add, modules):
    def teacher(seed):
        return (
            modules(seed, 400)
            .with_columns(pl.col("wmc").shuffle(seed=seed), pl.col("rfc").shuffle(seed=seed + 1))
            .with_columns(bug=(pl.col("wmc") > 55).cast(int))
        )

    target = pl.DataFrame({"wmc": [5, 90, 5, 6], "rfc": [9, 9, 8, 9], "loc": [900, 100, 110, 120]})
    assert dq.predict(target)["row_id"][0] == 1
    add(shop=teacher(1), mill=teacher(3), farm=teacher(5))
    assert dq.predict(target).select("row_id", pl.col("drivers").list.first()).row(0) == (2, "wmc")


def test_the_held_out_figures_are_those_of_an_experiment(add, modules, caplog):
    add(shop=modules(1), mill=modules(2), farm=modules(3))
    dq.predict(modules(4).drop("bug"))
    [stated] = re.findall(r"3 projects gave a mean AUC of (\S+) and MCC of (\S+)\. ", caplog.text)
    means = (
        dq.experiment(method="recommended").filter(method="recommended").select("auc", "mcc").mean()
    )
    assert stated == tuple(f"{mean:.2f}" for mean in means.row(0))


@pytest.mark.parametrize(
    "file", [CK_FILE, SAMPLE / "synth_alder-1.1.csv", SAMPLE / "synth_rover.csv"]
)
def test_multiplying_the_metrics_by_ten_leaves_the_ranking(sample, file):
    dq.sql("update datasets set is_synthetic = false")
    pl.read_csv(file).with_columns(cs.numeric() * 10).write_csv("scaled.csv")
    columns = ["row_id", "flagged", "drivers"]
    assert dq.predict("scaled.csv").select(columns).equals(dq.predict(file).select(columns))


@pytest.mark.parametrize("is_in_database", [True, False])
def test_no_release_of_the_files_project_teaches_even_under_another_name(
    sample, caplog, is_in_database
):
    pl.read_csv(SAMPLE / "synth_alder-2.0.csv").drop("name", "bug").write_csv("export.csv")
    dq.sql("update datasets set is_synthetic = false")
    if not is_in_database:
        dq.remove("synth_alder_2_0")
    ranked = dq.predict("export.csv")
    assert "Learned from synth_birch, synth_cedar and synth_elm," in caplog.text
    dq.remove(["synth_alder_1_0", "synth_alder_1_1", *["synth_alder_2_0"] * is_in_database])
    assert ranked.equals(dq.predict("export.csv"))


def test_a_rewritten_release_is_known_by_the_names_and_sizes_of_its_modules(add, modules, caplog):
    names = pl.format("app.Class{}", pl.int_range(60)).alias("name")
    add(shop=modules(1).with_columns(names), mill=modules(2).with_columns(names))
    grown = modules(3).with_columns(names, loc=modules(1)["loc"] + modules(3)["rfc"])
    dq.predict(grown.drop("bug"))
    assert "Left out shop: the file's own project" in caplog.text
    assert "Learned from mill," in caplog.text


def test_the_files_name_or_the_option_tells_its_project(add, modules, caplog):
    add(shop_1=modules(1), mill=modules(2))
    modules(3).write_csv("shop-2.csv")
    dq.predict("shop-2.csv")
    dq.predict(modules(3), project="mill")
    assert re.findall(r"Learned from (\w+),", caplog.text) == ["mill", "shop_1"]
    assert "none can be held out" in caplog.text


def test_the_files_own_labels_change_nothing(modules):
    assert dq.predict(modules(1)).equals(dq.predict(modules(1).drop("bug")))


@pytest.mark.parametrize("budget", [700, "699", "90%", "100%", 5])
def test_a_budget_flags_from_the_top_until_it_is_spent(budget):
    ranked = dq.predict(pl.DataFrame({"loc": [100, 400, 200, 300]}), budget=budget)
    lines = 10 * int(budget[:-1]) if str(budget).endswith("%") else int(budget)
    assert ranked["flagged"].to_list() == (ranked["size"].cum_sum() <= lines).to_list()


def test_with_nothing_to_learn_from_the_ranking_is_label_free_and_says_so(
    run, add, modules, caplog
):
    done = run("predict", CK_FILE, "--format", "json")
    assert "label-free" in done.stderr
    assert not Path("dq.duckdb").exists()
    add(shop=modules(1).with_columns(bug=0), mill=modules(2).drop("bug"))
    assert dq.predict(CK_FILE).to_dicts() == done.json
    assert "label-free" in caplog.text


def test_one_row_with_a_gap_and_no_size_is_still_ranked():
    Path("one.csv").write_text("name,wmc,rfc\nA,3,\n")
    assert dq.predict("one.csv").select("rank", "module", "size").rows() == [(1, "A", None)]


@pytest.mark.parametrize(
    ("file", "budget", "message"),
    [
        (CK_FILE, "120%", "up to 100%"),
        (CK_FILE, "-3", "number of lines"),
        (pl.DataFrame({"wmc": [1, 5]}), 100, "size="),
        (SAMPLE, None, "one file"),
        ("absent.csv", None, "does not exist. Give the path of one file"),
    ],
)
def test_bad_input_is_refused_with_the_reason(file, budget, message):
    with pytest.raises(dq.DqError, match=message):
        dq.predict(file, budget=budget)


@pytest.mark.parametrize(
    ("columns", "options", "note"),
    [
        (["wmc", "rfc"], {"budget": "20%"}, "20% of the modules, not of the lines"),
        (["wmc", "loc"], {"budget": 20}, "Did you mean 20%?"),
        (
            ["wmc", "loc"],
            {"project": "shopp"},
            "no project shopp, so project= leaves nothing out. Did you mean shop?",
        ),
    ],
)
def test_a_likely_slip_is_pointed_out(add, modules, caplog, columns, options, note):
    add(shop=modules(1))
    dq.predict(modules(2).select(columns), **options)
    assert note in caplog.text


def test_only_gaps_that_the_model_sees_are_reported(add, modules, caplog):
    add(shop=modules(1))
    target = pl.DataFrame({"wmc": [1, 5, 9], "tcc": [0.5, None, 0.1], "loc": [423, None, 100]})
    dq.predict(target)
    assert "the file's median: loc." in caplog.text


def test_whole_sizes_print_whole_and_the_rule_and_a_source_of_data_are_given(run):
    Path("few.csv").write_text("name,wmc,loc\nA,9,423\nB,5,\nC,1,100\n")
    done = run("predict", "few.csv")
    assert " 423 " in done.stdout
    assert "a high and a low group" in done.stderr
    assert "dq ingest --collection jureczko" in done.stderr


def test_a_copy_teaches_once_and_a_tiny_pool_is_warned_of(add, modules, caplog):
    add(mill=modules(1, 30), shop=modules(1, 30))
    dq.predict(modules(2))
    assert "Learned from mill," in caplog.text
    assert "too small to trust for the file (30 rows)" in caplog.text
