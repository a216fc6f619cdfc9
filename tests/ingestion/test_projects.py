from pathlib import Path

import pytest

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


def test_a_file_of_several_projects_is_warned_about(examine, caplog):
    examine({"project": ["ant", "ivy"], "loc": [1, 2], "bug": [0, 1]})
    assert "several projects" in caplog.text


def test_an_arff_relation_names_the_project(examine):
    Path("a.arff").write_text("@relation shop-1.2\n@attribute loc numeric\n@data\n1\n2\n")
    assert examine("a.arff")["project"] == "shop"


@pytest.mark.parametrize("name", ["1.0", "v2", "release_3", "train", "class"])
def test_a_file_whose_name_says_nothing_takes_the_project_of_its_folder(examine, write, name):
    assert examine(write(f"shop/{name}.csv", loc=[1, 2], bug=[0, 1]))["project"] == "shop"


@pytest.mark.parametrize("title", ["oryx-Class", "oryx-File", "oryx_method_metrics", "oryx_total"])
def test_the_kind_of_module_is_no_part_of_the_project(examine, write, title):
    assert examine(write(f"{title}.csv", loc=[1, 2]))["project"] == "oryx"
