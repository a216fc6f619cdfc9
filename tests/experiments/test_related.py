"""Which datasets hold the same code, which is the earlier, and what an experiment makes of that."""

import shutil
from pathlib import Path

import numpy as np
import polars as pl
import polars.selectors as cs
import pytest

import dq
from dq import bundled, database

FILES = Path(__file__).parents[1] / "ingestion" / "files"
ELM = pl.read_csv(bundled.DATA / "sample/synth_elm.csv").select(cs.numeric() - cs.matches("vers"))
METRICS = cs.exclude("bug")


def related(first, second):
    return dq.sql(f"from related_datasets where dataset = '{first}' and related = '{second}'")


def sources(**options):
    table = dq.experiment(**options).drop_nulls("pool_rows")
    return dict(table.select("dataset", "learned_from").rows())


@pytest.fixture(scope="module")
def is_earlier():
    """For each of some names, whether it is earlier than each."""
    query = """
        with versions as (select list(release_version(name)) as each from unnest(?) as t (name))
        select [[is_earlier(one, other) for other in each] for one in each] from versions
    """
    with database.scratch() as con:
        yield lambda names: con.execute(query, [names]).fetchall()[0][0]


@pytest.mark.parametrize(
    "names",
    [
        "shop-2.0.0.M1 shop-2.0.0.M2 shop-2.0.0.RC1 shop-2.0.0.GA shop-2.0.0.SP1 shop-2.0.1",
        "shop-2.0.0.RC1 shop-2.0.0.Final",
        "x-init x-1.0a1 x-1.0b2 x-1.0rc1 x-1.0 x-1.0.post1 x-1.2 x-1.10",
        "x-1.0-SNAPSHOT x-1.0 x-1.0-sp1 x-1.0.2a x-1.0.3",
        "wicket-1.3.0-incubating-beta-1 wicket-1.3.0-beta2 wicket-1.5.3",
        "groovy-1_5_7 groovy-1_6_BETA_1 groovy-1_6_BETA_2",
        "log4j-1.0 log4j-v1.1 log4j_1_2",
        "shop2 shop3 shop10",
        "shop-2019-01-31 shop-2019-11-02 shop-2020-01-01",
        "shop-20190131 shop-20200101",
    ],
)
def test_versions_follow_the_usual_conventions(is_earlier, names):
    names = names.split()
    assert is_earlier(names) == np.triu(np.ones((len(names), len(names)), bool), 1).tolist()


@pytest.mark.parametrize(
    "names",
    [
        "x-1.0.2 x-1.0.2a",
        "x-1.0 x-1.0.0",
        "x-1.0 x-1.0-jdk8",
        "x-1.0-SNAPSHOT x-1.0-rc1",
        "x-3f2a9c1 x-7be01d4",
        "x-1234567 x-2.0",
        "x-31-01-2019 x-01-02-2019",
        "x-1.05 x-1.1",
        "x x-1.0",
    ],
)
def test_where_names_cannot_tell_neither_is_earlier(is_earlier, names):
    assert is_earlier(names.split()) == [[False, False], [False, False]]


def test_unordered_releases_teach_each_other_nothing_until_they_have_dates(modules):
    files = ["shop-3f2a9c1.csv", "shop-7be01d4.csv"]
    for seed, file in enumerate(files):
        modules(seed).write_csv(file)
    dq.ingest(files)
    with pytest.raises(dq.DqError, match=r"(?s)do not tell which is the earlier.*released="):
        dq.experiment(method="earlier_releases")
    for file, date in zip(files, ["2021-03-01", "2020-03-01"], strict=True):
        dq.ingest(file, released=date, replace=True)
    assert sources(method="earlier_releases") == {"shop_3f2a9c1": ["shop_7be01d4"]}


def test_sources_are_recorded_oldest_first_and_the_previous_release_is_the_last(modules, run):
    for seed, version in enumerate(["2.0.0.Final", "2.0.0.RC1", "1.10", "1.9"]):
        modules(seed).write_csv(f"shop-{version}.csv")
    dq.ingest(".")
    assert sources(method="earlier_releases")["shop_2_0_0_final"] == [
        *("shop_1_9", "shop_1_10", "shop_2_0_0_rc1")
    ]
    assert sources(method="previous_release") == {
        "shop_1_10": ["shop_1_9"],
        "shop_2_0_0_rc1": ["shop_1_10"],
        "shop_2_0_0_final": ["shop_2_0_0_rc1"],
    }
    done = run("experiment", "--repeats", 1, "--sources", "--format", "markdown")
    assert "| shop_1_10 | previous_release | 60 | 120 | 0 | shop_1_9 |" in done.stdout
    assert (
        "Protocol: learning from a dataset's own rows in 10 folds and the previous" in done.stderr
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows.with_columns(cs.float().round(2)),
        lambda rows: rows.with_columns(METRICS * 10).reverse(),
        lambda rows: rows.with_columns(pl.col("loc") / 1000),
        lambda rows: rows.with_columns(METRICS / 1000),
        lambda rows: rows.select("wmc", "cbo", "rfc", "loc", "bug"),
        lambda rows: rows.sample(fraction=0.85, seed=1),
        lambda rows: rows.with_columns((METRICS - METRICS.mean()) / METRICS.std()),
        lambda rows: rows.rename(lambda name: name if name == "bug" else f"my_{name}"),
        lambda rows: rows.with_columns(pl.col("bug").shuffle(seed=1)),
    ],
    ids=[
        "rounded",
        "scaled",
        "kloc",
        "thousandths",
        "narrow",
        "sampled",
        "standardised",
        "renamed",
        "relabelled",
    ],
)
def test_a_copy_is_known_whatever_was_done_to_it(add, change):
    add(elm=ELM, study=change(ELM))
    assert related("study", "elm")["is_copy"].to_list() == [True]


def test_a_rounded_copy_of_the_target_is_left_out(data, caplog):
    ant, camel = (data / f"jureczko/{name}.csv" for name in ("ant-1.7", "camel-1.6"))
    rounded = pl.read_csv(ant, infer_schema_length=None).select(cs.numeric().round(6))
    rounded.drop("version", strict=False).write_csv("study.csv")
    dq.ingest([ant, camel, "study.csv"])
    assert sources(method="naive") == {"ant_1_7": ["camel_1_6"], "camel_1_6": ["ant_1_7"]}
    assert "Left out study: a copy of ant_1_7" in caplog.text


def test_an_exported_dataset_counts_once(nasa):
    dq.export("cm1", "x.csv")
    dq.ingest("x.csv")
    assert set(dq.experiment(["cm1", "x", "kc3"], method="cla")["dataset"]) == {"cm1", "kc3"}


def test_the_parts_of_a_split_are_not_in_each_others_pool(add):
    dq.ingest(FILES / "split_suffix")
    assert len(related("shop_trainingset1", "shop_testingset2")) == 1


def test_releases_named_by_hashes_are_known_by_their_modules(add):
    for name, release in (("a3f9c1e", "1.0"), ("b7e01d4", "2.0"), ("other", None)):
        file = f"synth_alder-{release}.csv" if release else "synth_elm.csv"
        rows = pl.read_csv(bundled.DATA / "sample" / file)
        dq.ingest(rows.drop("project", "version", strict=False), name=name, project=name)
    assert sources(method="naive") == {
        "a3f9c1e": ["other"],
        "b7e01d4": ["other"],
        "other": ["a3f9c1e", "b7e01d4"],
    }


def test_a_release_inside_a_file_of_several_projects_is_related_but_joins_no_others(add, modules):
    add(shop=modules(1), mill=modules(2), farm=modules(4))
    add(everything=pl.concat([modules(1), modules(2), modules(3)]))
    assert sources(method="naive") == {
        "everything": ["farm"],
        "farm": ["everything", "mill", "shop"],
        "mill": ["farm", "shop"],
        "shop": ["farm", "mill"],
    }


def test_small_counts_and_numbered_names_relate_nothing(add):
    def project(seed):
        random = np.random.default_rng(seed)
        counts = {name: random.integers(0, 5, 400) for name in ("wmc", "dit", "noc", "bug")}
        return pl.DataFrame({"class": [f"org.app.Class{i}" for i in range(400)]} | counts)

    add(shop=project(1), mill=project(2))
    assert dq.sql("from related_datasets").is_empty()


def test_the_only_projects_of_the_nasa_sets_that_share_code_are_pc1_and_pc3(nasa):
    pairs = dq.sql("select dataset, related, is_copy from related_datasets order by all")
    assert pairs.rows() == [("pc1", "pc3", False), ("pc3", "pc1", False)]


def test_overlap_counts_the_files_that_are_unchanged_in_their_code(data, run):
    sides = (data / f"jira/derby-{version}.csv" for version in ("10.2.1.6", "10.3.1.4"))
    done = run("overlap", "--train", next(sides), "--test", next(sides), status=1)
    assert "753 test modules are unchanged in their code" in done.stderr


def test_the_sample_joins_real_data_only_if_it_is_named(sample, add, modules, caplog, run):
    add(shop=modules(1), mill=modules(2), farm=modules(3))
    assert sources(method="naive").keys() == {"shop", "mill", "farm"}
    assert set(dq.compare()["datasets"]) == {3}
    assert set(dq.validate(suite="ml_ready")["dataset"]) == {"shop", "mill", "farm"}
    dq.predict(modules(4))
    assert "Learned from farm, mill and shop," in caplog.text
    assert "Synthetic data" not in caplog.text

    done = run("experiment", "shop", "synth_elm", "--method", "naive", "--format", "latex")
    assert "synthetic data" in done.stdout
    assert "Synthetic data (synth_elm)" in done.stderr
    assert dq.compare()["is_synthetic"].all()


def test_a_real_file_is_never_ranked_by_what_the_sample_teaches(sample, modules):
    with_sample = dq.predict(modules(1))
    shutil.move("dq.duckdb", "elsewhere.duckdb")
    assert with_sample.equals(dq.predict(modules(1)))


def test_columns_that_merely_hold_the_same_numbers_make_no_copy(add):
    def project(seed):
        random = np.random.default_rng(seed)
        counts = {name: random.permutation(80) * 3 for name in ("wmc", "rfc", "loc")}
        return pl.DataFrame(counts | {"bug": random.integers(0, 2, 80)})

    add(shop=project(1), mill=project(2))
    assert dq.sql("from related_datasets").is_empty()


def test_a_bare_experiment_on_one_project_says_so_and_keeps_the_measures_baseline(
    add, modules, caplog
):
    add(shop_1=modules(1), shop_2=modules(2))
    assert set(dq.experiment(measure="popt", repeats=1)["method"]) == {
        *("within_project", "previous_release", "manual_up", "manual_down", "flag_all")
    }
    assert "none is another project" in caplog.text
