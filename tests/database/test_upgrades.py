"""Databases of every released format keep opening, whole, in dq and in the DuckDB shell."""

import os
import subprocess
from hashlib import sha256
from pathlib import Path

import duckdb
import pytest

import dq
from dq.database import views

USERS_OWN = (
    "select (from notes select note), (from shop_1_0.owners select owner), "
    "(select count(*) from shop_1_0.large), (select count(*) from shop_1_0.mine_removed), twice(21)"
)
AS_LEFT = [("checked twice", "team a", 6, 4, 42)]


@pytest.fixture
def format_1():
    with duckdb.connect("dq.duckdb", config={"storage_compatibility_version": "v1.4.0"}) as con:
        con.execute((Path(__file__).parent / "format_1.sql").read_text(encoding="utf-8"))


def query(sql):
    with duckdb.connect("dq.duckdb", read_only=True) as con:
        return con.sql(sql).fetchall()


def test_format_1_opens_with_its_data_and_results(format_1, caplog):
    assert dq.clean().select("rows", "clean_rows", "clean_metrics").row(0) == (15, 14, 2)
    assert "edited" not in caplog.text
    assert dq.sql(USERS_OWN).rows() == AS_LEFT
    assert dq.sql("select count(*) from validations where is_current").item() == 7
    assert set(dq.sql("from experiment_medians")["method"]) == {"cla", "manual_down", "flag_all"}


def test_an_upgraded_database_notices_a_change_of_columns_and_nothing_else(format_1, caplog):
    current = "select count(*) from validations where is_current"
    dq.sql("create table more_notes (note varchar)")
    assert (dq.sql(current).item(), "edited" in caplog.text) == (7, False)
    dq.sql("alter table shop_1_0.raw rename name to class")
    assert (dq.sql(current).item(), "edited" in caplog.text) == (0, True)


def test_format_1_gains_the_view_of_modules_and_keeps_its_data_hash(format_1):
    # Its names only number the rows, and its label is no count.
    expected = query("select row_id, null, null, loc, null from shop_1_0.raw")
    assert dq.sql("from shop_1_0.modules").rows() == expected
    facts = "select release_name, is_synthetic, data_hash from datasets"
    assert query(facts) == [("shop-1.0", False, "ee51f8e1bd60c3e1")]


def test_format_1_gives_the_view_its_names_and_counts(format_1):
    with duckdb.connect("dq.duckdb") as con:
        con.execute("update shop_1_0.raw set name = 'shop.' || name, bug = 3 * bug")
    modules = dq.sql("select module, bugs from shop_1_0.modules").rows()
    assert modules == query("select name, bug from shop_1_0.raw")


def test_a_copy_of_the_sample_in_format_1_is_synthetic(format_1):
    released = "220ad6f14a1b73d0175e65f966081505412be889a9e048b885ab662f1c7f6293"
    with duckdb.connect("dq.duckdb") as con:
        con.execute("update datasets set sha256 = ?", [released])
    assert dq.sql("select is_synthetic from datasets").item()


def test_a_users_own_modules_table_outlasts_the_upgrade(format_1, caplog):
    with duckdb.connect("dq.duckdb") as con:
        con.execute("create table shop_1_0.modules as select 42")
    assert dq.sql("from shop_1_0.modules").item() == 42
    assert "shop_1_0.modules is your own" in caplog.text
    assert "shop_1_0" in dq.sql("from code_samples")["dataset"]
    assert dq.experiment("shop_1_0", method="cla")["popt"].count() == 3
    assert "repeated_rows" in dq.audit(failures="failures.csv")["check"]
    assert dq.overlap(train="shop_1_0", test="shop_1_0")["seen_percent"].item() == 100
    assert dq.export("shop_1_0", "out.csv", module=True)["rows"].item() == 14


@pytest.mark.parametrize(("loc", "status"), [("loc", "replaced"), ("loc + 1", "unchanged")])
def test_format_1_is_ingested_again_only_if_its_file_shows_no_edit(format_1, loc, status):
    file = Path("in/shop-1.0.csv")
    file.parent.mkdir()
    with duckdb.connect("dq.duckdb") as con:
        con.sql(f"select * exclude (row_id) replace ({loc} as loc) from shop_1_0.raw").to_csv(
            str(file)
        )
        con.execute("update datasets set sha256 = ?", [sha256(file.read_bytes()).hexdigest()])
    assert dq.ingest("in", replace=True)["status"].item() == status


def test_a_later_migration_and_changed_views_leave_everything_whole(format_1, state, later_dq, run):
    before = state()
    done = run("list", first=later_dq())
    assert "Upgraded" in done.stderr
    assert query("select licence, (from shop_1_0.later) from datasets") == [("unknown", 2)]
    assert query(USERS_OWN) == AS_LEFT
    assert query("select count(*) from shop_1_0.keep_defective") == [(14,)]

    after = state()
    assert {row[:2] for row in before.pop("views")} < {row[:2] for row in after["views"]}
    [was], [now] = before.pop("main.datasets"), after["main.datasets"]
    assert now[: len(was)] == was
    kept = [table for table in before if not table.startswith("main.dq_")]
    assert len(kept) > 10
    for table in kept:
        # A migration may add columns, after those that are there.
        width = len(before[table][0]) if before[table] else 0
        assert [row[:width] for row in after[table]] == before[table], table


def test_a_users_recipe_that_cannot_be_built_does_not_stop_an_upgrade(format_1, later_dq, run):
    Path("owned").mkdir()
    Path("owned/1.sql").write_text(
        "create view owned_removed as select row_id, 1 as stage, owner as reason from owners"
    )
    dq.clean(recipe="owned")
    dq.sql("drop table shop_1_0.owners")
    done = run("list", first=later_dq())
    assert "Could not build owned" in done.stderr
    assert query("select count(own_sql) from dq_definitions where part = 'owned'") == [(1,)]


def test_a_dataset_that_was_broken_in_the_shell_does_not_stop_an_upgrade(
    format_1, shell, later_dq, run
):
    subprocess.run([shell, "dq.duckdb", "alter table shop_1_0.raw drop loc"], check=True)
    done = run("list", first=later_dq())
    assert "cannot be rebuilt" in done.stderr
    assert query("select licence from datasets") == [("unknown",)]


def test_a_label_retyped_past_reading_does_not_stop_an_upgrade(format_1, shell, later_dq, run):
    dq.datasets()
    retype = "alter table shop_1_0.raw alter bug type date using '2020-01-01'::date"
    subprocess.run([shell, "dq.duckdb", retype], check=True)
    done = run("list", first=later_dq())
    assert "cannot be rebuilt" in done.stderr


def test_a_migration_that_fails_changes_nothing(format_1, state, later_dq, run):
    before = state()
    failing = later_dq("drop table validation_results; select error('half way');")
    assert "half way" in run("list", first=failing, status=2).stderr
    assert state() == before


@pytest.fixture
def old_shell(needs):
    return needs(os.environ.get("DQ_OLD_SHELL"), "needs a DuckDB 1.5 shell: set DQ_OLD_SHELL")


def in_shell(shell, sql):
    command = [shell, "-readonly", "-bail", "-csv", "-noheader", "dq.duckdb"]
    return subprocess.run(command, input=sql, capture_output=True, text=True, check=True).stdout


def test_the_official_shell_reads_the_views_with_no_python(nasa, shell):
    for view, rows in (("cm1.clean", 454), ("jm1.removed", 3156), ("cleansing_summary", 13)):
        assert len(in_shell(shell, f"FROM {view};").splitlines()) == rows


def test_the_oldest_shell_reads_every_view_as_a_current_one_does(sample, shell, old_shell):
    dates = ["Wed Mar 25 10:00:00 2020 +0100", "3/26/20 9:00 PM CET", "1585126800"]
    Path("dated.csv").write_text("date,la,ld\n" + "".join(f"{date},1,2\n" for date in dates))
    dq.ingest("dated.csv", time_format="mdy")
    for recipe in views.recipes():
        dq.clean("synth_lander", recipe=recipe)
    dq.validate("synth_lander", suite="ml_ready")
    dq.experiment("synth_lander", method="cla")
    names = dq.sql(
        "select table_schema || '.' || table_name from information_schema.tables "
        "where table_schema in ('main', 'synth_lander')"
    ).to_series()
    sources = [*names, "dated.modules", "leak_free_folds('synth_lander.clean', 5, 2, 0)"]
    script = "".join(f"select columns(*)::varchar from {name} order by all;\n" for name in sources)
    assert "v1.5" in in_shell(old_shell, "select version();")
    assert in_shell(old_shell, script) == in_shell(shell, script)
