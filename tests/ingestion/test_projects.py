from pathlib import Path

import pytest

import dq
from dq.ingestion.projects import project

TITLES = {
    "ant": ["ant-1.7", "ant1.7", "Ant_1_3", "jureczko_ant-1.7_nominal_id", "apache-ant-1.6"],
    "xerces": ["xerces-init", "xerces-1.2"],
    "pbeans": ["pbeans1", "pbeans2"],
    "prop": ["prop-6"],
    "log4j": ["log4j", "log4j-1.2"],
    "e_learning": ["e-learning", "elearning"],
    "groovy": ["groovy-1_5_7", "jira_groovy-1_6_BETA_1"],
    "cm1": ["CM1", "promise_cm1", "cm1_noheader", "CM1''"],
    "web_shop": ["web-shop", "web-shop-2.0-rc1", "web_shop_v3", "web shop2", "2019-web-shop"],
    "shop": ["shop_train", "test_shop", "shop-init", "shop (1)", "shop-weka.filters.Remove"],
    "bank": ["bank-3f2a9c1", "bank_e83c5163316f89bfbde7d9ab23ca2e25604af290", "BANK_testSet2"],
    "qt": ["qt5.1", "qt-4.8", "qt_6"],
    "mantis": ["mantis-1.0"],
}


@pytest.mark.parametrize("expected", TITLES)
def test_releases_and_copies_share_their_project(expected):
    assert {project([title]) for title in TITLES[expected]} == {expected}


def test_numbered_projects_stay_apart():
    titles = ["cm1", "kc1", "kc3", "pc1", "pc2", "ar1", "ar3", "xy7", "project1", "project_2"]
    assert [project([title]) for title in titles] == titles


def test_a_constant_column_outweighs_the_file_name(examine, write):
    file = write("export-3.csv", project=["Web Shop"] * 2, loc=[1, 2], bug=[0, 1])
    assert examine(file)["project"] == "web_shop"


def test_a_training_and_a_testing_file_are_one_project(files):
    assert dq.ingest(files / "split_suffix")["project"].to_list() == ["shop", "shop"]


def test_the_path_in_an_arff_relation_names_no_project(files):
    assert dq.ingest(files / "relation_path")["project"].to_list() == ["aa", "bb"]


@pytest.mark.parametrize(
    ("file", "version", "name", "expected"),
    [
        ("shop-2.0.0.RC1", None, None, "shop-2.0.0.RC1"),
        ("metrics", None, "Shop-2.0.GA", "Shop-2.0.GA"),
        ("shop", "1.10", None, "shop-1.10"),
        ("shop-1.10", "1.1", None, "shop-1.10"),
        ("shop-2.5", "2.5.1", None, "shop-2.5.1"),
        ("shop-3f2a9c1", "2.0", None, "shop-2.0"),
    ],
)
def test_the_release_keeps_its_spelling(write, query, file, version, name, expected):
    stated = {"version": [version] * 2} if version else {}
    dq.ingest(write(f"{file}.csv", **stated, loc=[1, 2]), name=name)
    assert query("select release_name, project from datasets") == [(expected, "shop")]


def test_an_arff_relation_names_the_project(examine):
    Path("a.arff").write_text("@relation shop-1.2\n@attribute loc numeric\n@data\n1\n2\n")
    assert examine("a.arff")["project"] == "shop"


@pytest.mark.parametrize("name", ["1.0", "v2", "release_3", "train", "class"])
def test_a_file_whose_name_says_nothing_takes_the_project_of_its_folder(examine, write, name):
    assert examine(write(f"shop/{name}.csv", loc=[1, 2], bug=[0, 1]))["project"] == "shop"


@pytest.mark.parametrize("title", ["oryx-Class", "oryx-File", "oryx_method_metrics", "oryx_total"])
def test_the_kind_of_module_is_no_part_of_the_project(examine, write, title):
    assert examine(write(f"{title}.csv", loc=[1, 2]))["project"] == "oryx"
