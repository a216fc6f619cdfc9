"""Raw tables edited behind dq's back."""

import subprocess
from pathlib import Path

import pytest

import dq


@pytest.fixture
def edit(built_once, shell):
    Path("d.csv").write_text("a,flat,bug\n5,2,0\n5,2,0\n1,2,1\n8,2,0\n")
    built_once("to_edit", lambda db: dq.ingest("d.csv", db=db))
    return lambda sql: subprocess.run([shell, "dq.duckdb", sql], check=True)


def test_views_and_counts_follow_an_edit(edit, run):
    assert dq.load("d").columns == ["row_id", "a", "defective"]
    edit("update d.raw set flat = 3 where row_id = 2")
    listed = run("clean", "--format", "json")
    assert "d.raw was edited" in listed.stderr
    assert (listed.json[0]["clean_metrics"], listed.json[0]["clean_rows"]) == (2, 4)
    assert "edited" not in run("list").stderr


def test_results_of_the_old_rows_are_marked(edit):
    dq.validate(suite="ml_ready")
    current = "select bool_and(is_current) from validations"
    assert dq.sql(current).item()
    edit("delete from d.raw where row_id = 2")
    assert not dq.sql(current).item()


SWAP = "; ".join(
    f"alter table d.raw rename {names}" for names in ("a to z", "flat to a", "z to flat")
)
REDEFINE = (
    "use d; create or replace view prepared as select row_id, {}, bug > 0 as defective from raw"
)


@pytest.mark.parametrize(
    ("sql", "kept", "rows"),
    [
        (SWAP, ["flat"], 3),
        ("alter table d.raw alter a type integer", ["a"], 3),
        ("alter table d.raw alter a type double", ["a"], 3),
        ("alter table d.raw add note varchar", ["a"], 3),
        (REDEFINE.format("a, flat * row_id as flat"), ["a", "flat"], 4),
        (REDEFINE.format("a as b, flat"), ["b"], 3),
        (REDEFINE.format("a") + "; alter table raw drop flat", ["a"], 3),
    ],
)
def test_a_change_of_columns_or_of_prepared_is_an_edit(edit, caplog, sql, kept, rows):
    dq.validate(suite="ml_ready")
    edit(sql)
    assert dq.load("d").columns == ["row_id", *kept, "defective"]
    assert len(dq.load("d")) == dq.clean()["clean_rows"].item() == rows
    assert not dq.sql("select bool_or(is_current) from validations").item()
    edit("create table mine (a integer)")
    dq.datasets()
    assert caplog.text.count("was edited") == 1


def test_undoing_an_edit_makes_the_results_current_again(edit):
    dq.validate(suite="ml_ready")
    for is_current in (False, True):
        edit(SWAP)
        assert dq.sql("select bool_and(is_current) from validations").item() == is_current


def test_folds_stay_free_of_leaks(edit):
    dq.folds(folds=3)
    edit("update d.raw set a = 1 where row_id = 4")
    assert dq.overlap(folds=3)["stored_folds_percent"][0] == 0


@pytest.mark.parametrize(
    "damage",
    ["create or replace view d.mine as from 'gone.csv'", "create view d.folds as from d.mine"],
)
def test_folds_that_cannot_be_renewed_are_dropped(edit, caplog, damage):
    Path("gone.csv").write_text("row_id,a,defective\n1,1,true")
    edit("create view d.mine as from d.prepared")
    dq.folds(view="mine", folds=2)
    edit(f"drop table d.folds; {damage}")
    Path("gone.csv").unlink()
    assert dq.sql("from fold_settings").is_empty()
    assert "Dropped the folds of d.mine" in caplog.text


def test_row_ids_of_any_size_keep_alike_datasets_apart(ingest_csv):
    for name, bug in (("one", 0), ("two", 1)):
        ingest_csv(name, f"a,b,bug\n 5,2,{bug}\n 5,2,{bug}\n 1,7,1")
    dq.sql("update one.raw set row_id = row_id + 2^32")
    before = dq.clean()
    dq.sql("delete from dq_sql_files")
    assert dq.clean().equals(before)


def test_a_users_own_tables_are_no_edit(edit, run):
    edit("create table d.mine as from d.raw; create table notes (note varchar)")
    assert run("list").stderr == ""


@pytest.mark.parametrize(
    ("damage", "repair"),
    [
        ("alter table d.raw rename a to z", "alter table d.raw rename z to a"),
        (REDEFINE.format("(a || 'x')::integer as a"), REDEFINE.format("a")),
        ("insert into d.raw (a) values (9)", "delete from d.raw where row_id is null"),
    ],
)
def test_a_dataset_that_cannot_be_rebuilt_is_refused_until_it_is_repaired(edit, damage, repair):
    edit(damage)
    with pytest.raises(dq.DqError, match=r"dq.remove\('d'\)"):
        dq.load("d")
    with pytest.raises(dq.DqError, match=r"dq.remove\('d'\)"):
        dq.export("d", "d.parquet")
    edit(repair)
    assert len(dq.load("d")) == 3


def test_a_dataset_whose_table_was_dropped_can_be_removed(edit):
    edit("drop table d.raw")
    assert dq.remove("d").item() == "d"
