from datetime import date

import pytest

import dq
from dq import DqError

RELEASES = {
    "version": ["1.9"] * 3 + ["1.10"] * 3,
    "file": ["a.c", "b.c", "c.c"] * 2,
    "loc": [1, 2, 3, 4, 5, 6],
    "bug": [0, 1, 0, 1, 0, 0],
}


def made(frame):
    return frame.select("dataset", "project", "rows").rows()


def test_a_file_of_two_projects_is_two_datasets(files, query):
    expected = [("two_projects_shop", "shop", 60), ("two_projects_bank", "bank", 60)]
    assert made(dq.ingest(files / "two_projects.csv")) == expected
    assert query("select min(row_id) from two_projects_bank.prepared") == [(61,)]
    assert query("from duckdb_schemas() where schema_name = 'two_projects'") == []
    assert dq.ingest(files / "two_projects.csv")["status"].to_list() == ["unchanged"] * 2


@pytest.mark.parametrize("options", [{"by": False}, {"project": "shop"}], ids=str)
def test_it_can_be_kept_whole(files, options):
    assert dq.ingest(files / "two_projects.csv", **options)["rows"].to_list() == [120]


def test_releases_that_name_their_modules_are_split(write, query):
    days = ["2020-01-31"] * 3 + ["2020-06-30"] * 3
    dq.ingest(write("shop.csv", **RELEASES, release_date=days))
    assert query("select dataset, project, release_name, released, time_column from datasets") == [
        ("shop_1_9", "shop", "shop-1.9", date(2020, 1, 31), None),
        ("shop_1_10", "shop", "shop-1.10", date(2020, 6, 30), None),
    ]


def test_releases_that_name_no_modules_are_split_only_if_asked(write, caplog):
    file = write("shop.csv", **{name: RELEASES[name] for name in ("version", "loc", "bug")})
    assert made(dq.ingest(file)) == [("shop", "shop", 6)]
    assert "--by version" in caplog.text
    parts = dq.ingest(file, by="version", replace=True)
    assert made(parts) == [("shop_1_9", "shop", 3), ("shop_1_10", "shop", 3)]
    assert dq.datasets().height == 2


def test_a_version_of_each_module_splits_nothing(write):
    assert (
        dq.ingest(write("shop.csv", **RELEASES | {"file": [f"{n}.c" for n in "abcdef"]})).height
        == 1
    )


def test_no_row_is_lost_to_a_blank_or_another_spelling(write):
    apps = ["Shop", "shop", "", "bank", "bank", "train"]
    parts = dq.ingest(write("all.csv", app=apps, loc=RELEASES["loc"]), by="app")
    assert made(parts) == [
        ("all_shop", "shop", 2),
        ("all_unknown", "all", 1),
        ("all_bank", "bank", 2),
        ("all_train", "all", 1),
    ]


@pytest.mark.parametrize(
    ("values", "projects", "release"),
    [
        ([1, 2], ["all_1", "all_2"], "1"),
        (["train", "test"], ["all", "all"], "all-train"),
        (["shop-1.0", "shop-2.0"], ["shop", "shop"], "shop-1.0"),
    ],
)
def test_the_values_of_a_project_column_may_be_one_project(write, query, values, projects, release):
    parts = dq.ingest(write("all.csv", dataset=values * 2, loc=[1, 2, 3, 4]))
    assert parts["project"].to_list() == projects
    assert query("select release_name from datasets")[0] == (release,)


def test_a_part_never_takes_the_place_of_another_dataset(write, query):
    files = [write("shop.csv", **RELEASES), write("shop-1.9.csv", loc=[7])]
    with pytest.raises(DqError, match="dataset shop_1_9, and that name is taken"):
        dq.ingest(files)
    dq.ingest(files[1])
    with pytest.raises(DqError, match="shop_1_9, and that name is taken"):
        dq.ingest(files[0], replace=True)
    assert query("select loc from shop_1_9.raw") == [(7,)]


def test_too_many_parts_are_refused(write):
    with pytest.raises(DqError, match="over 500 datasets"):
        dq.ingest(write("shop.csv", q=range(501), loc=range(501)), by="q")
