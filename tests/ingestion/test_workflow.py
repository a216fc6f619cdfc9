import runpy
import subprocess
import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlsxwriter

import dq
from dq import DqError, bundled, database

COLUMNS = {"name": ["a", "b", "c"], "wmc": [1, 2, 3], "loc": [9.5, 8.0, 7.0], "bug": [0, 2, 0]}
PREPARED = [(1, 1, 9.5, False), (2, 2, 8.0, True), (3, 3, 7.0, False)]


@pytest.fixture
def shop(write):
    return write("Shop-1.0.csv", **COLUMNS)


def test_prepared_has_row_id_the_metrics_in_their_own_types_and_the_label(shop, query):
    dq.ingest(shop)
    assert query("from shop_1_0.prepared") == PREPARED
    assert query("select column_name, column_type from (describe shop_1_0.prepared)") == [
        ("row_id", "BIGINT"),
        ("wmc", "BIGINT"),
        ("loc", "DOUBLE"),
        ("defective", "BOOLEAN"),
    ]


@pytest.mark.parametrize("make", [pl.DataFrame, pd.DataFrame, pa.table])
def test_a_frame_is_ingested_under_a_name(make, query):
    with pytest.raises(DqError, match="name="):
        dq.ingest(make(COLUMNS))
    dq.ingest(make(COLUMNS), name="shop")
    assert query("from shop.prepared") == PREPARED
    assert dq.ingest(make(COLUMNS), name="shop")["status"].to_list() == ["unchanged"]
    with pytest.raises(DqError, match="--replace"):
        dq.ingest(make(COLUMNS | {"wmc": [1, 2, 4]}), name="shop")


def test_the_same_file_again_changes_nothing(shop):
    dq.ingest(shop, drop="wmc")
    before = Path("dq.duckdb").read_bytes()
    for options in ({}, {"drop": "wmc"}, {"drop": "WMC", "label": "bug"}):
        assert dq.ingest([shop, shop], **options)["status"].to_list() == ["unchanged"]
    assert Path("dq.duckdb").read_bytes() == before


def test_other_content_or_other_roles_need_replace(shop, write, query):
    dq.ingest(shop)
    with pytest.raises(DqError, match=r"other roles.*--replace"):
        dq.ingest(shop, project="bank")
    write(shop, loc=[5], bug=[1])
    with pytest.raises(DqError, match=r"other content.*--replace"):
        dq.ingest(shop)
    assert query("from shop_1_0.prepared") == PREPARED
    assert dq.ingest(shop, replace=True)["status"].to_list() == ["replaced"]
    assert query("from shop_1_0.prepared") == [(1, 5, True)]


def test_one_bad_file_leaves_the_database_as_it_was(shop, write, query):
    Path("dq.duckdb").unlink()
    bad = write("bad.csv", loc=[1, 2], bug=["yes", "perhaps"])
    with pytest.raises(DqError, match="perhaps"):
        dq.ingest([shop, bad])
    assert not Path("dq.duckdb").exists()

    dq.ingest(shop)
    with pytest.raises(DqError, match="perhaps"):
        dq.ingest([write(shop, loc=[5]), write("new.csv", loc=[5]), bad], replace=True)
    assert query("select dataset from datasets") == [("shop_1_0",)]
    assert query("from shop_1_0.prepared") == PREPARED
    assert query("from duckdb_schemas() where schema_name in ('new', 'bad')") == []


def test_a_file_with_no_rows_is_skipped_among_others_but_replaces_nothing(shop, write, caplog):
    empty = write("empty.csv", loc=[], bug=[])
    with pytest.raises(DqError, match="no rows"):
        dq.ingest(empty)
    assert dq.ingest([empty, shop])["dataset"].to_list() == ["shop_1_0"]
    assert "Skipped empty.csv" in caplog.text

    dq.ingest(write(empty, **COLUMNS))
    with pytest.raises(DqError, match="no rows"):
        dq.ingest([write(empty, loc=[], bug=[]), shop], replace=True)


def test_two_files_with_one_name_are_refused(shop, write):
    with pytest.raises(DqError, match=r"Shop-1\.0\.csv and shop_1_0\.csv would both be named"):
        dq.ingest([shop, write("shop_1_0.csv", loc=[1])], replace=True)


def test_a_schema_of_the_users_own_is_never_taken_over(shop, query):
    dq.ingest(shop)
    with database.editing(None) as con:
        con.execute('create schema "Mine"; create table mine.raw as select 42')
    with pytest.raises(DqError, match="leaves it alone"):
        dq.ingest(shop, name="mine", replace=True)
    assert query("from mine.raw") == [(42,)]


@pytest.mark.parametrize("name", ["main", "Temp", "system", "information_schema", "pg_catalog"])
def test_a_name_that_duckdb_reserves_is_refused_with_the_remedy(write, name):
    with pytest.raises(DqError, match="--name"):
        dq.ingest(write(f"{name}.csv", **COLUMNS))


@pytest.mark.parametrize("name", ["order", "dq", "row_id", 'a"b', "raw", "datasets", "2024"])
def test_an_awkward_name_works(shop, name, query, caplog):
    [dataset] = dq.ingest(shop, name=name)["dataset"]
    assert query(f'from "{dataset}".prepared') == PREPARED
    assert ("dq.dq.clean" in caplog.text) == (name == "dq")


def test_a_folder_gives_its_data_files_and_of_an_mdp_folder_only_the_metrics(write):
    for name in ("a.csv", "B.CSV", "XY1_product_module_metrics.csv"):
        write(f"in/{name}", **COLUMNS)
    for name in ("notes.txt", ".hidden.csv", "below/c.csv", "XY1_static_defect_data.csv"):
        write(f"in/{name}", text=["no"])
    assert sorted(dq.ingest("in")["dataset"]) == ["a", "b", "xy1"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"paths": "absent.csv"}, "absent.csv does not exist"),
        ({"paths": "."}, "holds no data file"),
        ({"paths": []}, "one or more paths"),
        ({"paths": 3}, "one or more paths"),
        ({"name": "one"}, "--name names one dataset"),
        ({"collection": "nasa"}, "Did you mean nasa_mdp\\? Choose from aeeem, "),
    ],
)
def test_nothing_to_load_is_refused_before_a_database_is_made(arguments, message):
    with pytest.raises(DqError, match=message):
        dq.ingest(**arguments)
    assert not Path("dq.duckdb").exists()


@pytest.mark.parametrize("suffix", ["csv", "parquet", "arff"])
def test_an_export_ingests_back(sample, query, suffix):
    dq.export("synth_lander", f"back.{suffix}", view="prepared")
    dq.ingest(f"back.{suffix}")
    assert query("from back.prepared") == query("from synth_lander.prepared")
    columns = "select column_name from (describe {}.prepared)"
    assert query(columns.format("back")) == query(columns.format("synth_lander"))


def test_the_command_prints_alike_datasets_once_within_100_columns(run, write):
    leaks = {f"severity_{level}_bugs_after_the_release": [0, 1, 0] for level in "abcdefgh"}
    files = [write(f"shop-{number}.csv", **COLUMNS, **leaks) for number in range(8)]
    done = run("ingest", *files, "--id", "wmc", "--format", "json")
    assert [row["project"] for row in done.json] == ["shop"] * 8
    assert done.stderr.count("bug, defective if >= 1") == 1
    assert "wmc, name" in done.stderr
    assert "named like a label" in " ".join(done.stderr.split())
    assert max(map(len, done.stderr.splitlines())) <= 100


def test_ingesting_a_file_imports_no_heavy_library(shop):
    code = f"import sys, dq.ingestion as i; i.ingest({str(shop)!r}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "pyarrow", "pooch"}.intersection(modules)


def test_the_result_has_the_same_types_whatever_it_holds(shop, write):
    bare = dq.ingest(write("bare.csv", wmc=[1, 2]))
    assert bare.schema == dq.ingest(shop).schema
    assert bare.schema["label"] == pl.String


def test_a_mistyped_keyword_is_an_error_that_names_the_right_one(shop):
    with pytest.raises(TypeError, match="Did you mean label"):
        dq.ingest(shop, lable="bug")


def test_a_flag_and_its_opposite_are_refused(run, shop):
    assert "not both" in run("ingest", shop, "--label", "bug", "--no-label", status=2).stderr


def test_the_sample_is_synthetic_under_any_name(shop, query):
    copy = (bundled.DATA / "sample/synth_elm.csv").read_bytes()
    Path("real.csv").write_bytes(copy)
    Path("windows.csv").write_bytes(b"\r\n".join(copy.splitlines()) + b"\r\n")
    dq.ingest([shop, "real.csv", "windows.csv"])
    assert query("select dataset from datasets where is_synthetic") == [("real",), ("windows",)]


def test_the_script_reproduces_the_sample():
    runpy.run_path(str(bundled.DATA / "make_sample.py"))["write"](Path("made"))

    def contents(folder):
        return {file.relative_to(folder): file.read_text() for file in folder.rglob("*.csv")}

    assert contents(Path("made")) == contents(bundled.DATA / "sample")


def test_the_sample_has_every_fault_that_the_stages_remove(sample, query):
    [least] = query(
        "select min(columns('constant|filled|violations|_rows')) from cleansing_summary "
        "where dataset in ('synth_lander', 'synth_orbiter', 'synth_rover')"
    )
    assert all(least)
    assert query("select dataset from cleansing_summary where repeated_metrics > 0") == [
        ("synth_lander",)
    ]
    assert query("select count(*), count(distinct project), count(label) from datasets") == [
        (9, 7, 9)
    ]


def test_every_refused_file_is_named_at_once_and_the_remedies_let_the_folder_load(write):
    for name in ("a.csv", "z.csv"):
        write(f"in/{name}", **COLUMNS)
    write("in/a.tsv", loc=[1])
    write("in/c.csv", loc=[1, 2], bug=["ja", "nein"])
    # DuckDB itself fails on this one, inside the transaction.
    Path("in/b.parquet").write_text("not Parquet")
    with pytest.raises(DqError, match=r"(?s)3 of 5 files.*a\.tsv.*--name.*b\.parquet.*--positive"):
        dq.ingest("in")
    assert not Path("dq.duckdb").exists()

    Path("in/b.parquet").unlink()
    dq.ingest("in/a.tsv", name="other")
    dq.ingest("in/c.csv", positive="ja")
    statuses = dict(dq.ingest("in").select("dataset", "status").rows())
    assert statuses == {"a": "new", "other": "unchanged", "c": "unchanged", "z": "new"}


def test_another_sheet_is_another_dataset(run, query):
    with xlsxwriter.Workbook("book.xlsx") as book:
        book.add_worksheet("v1").write_column(0, 0, ["loc", 1, 2])
        book.add_worksheet("v2").write_column(0, 0, ["loc", 3])
    dq.ingest("book.xlsx")
    assert dq.ingest("book.xlsx", sheet="v1")["status"].to_list() == ["unchanged"]
    with pytest.raises(DqError, match=r"other content.*--name"):
        dq.ingest("book.xlsx", sheet="v2")
    run("ingest", "book.xlsx", "--sheet", "v2", "--name", "book_2")
    assert query("select loc from book_2.raw") == [(3,)]


def test_notes_name_what_sql_needs_quoted_and_do_not_argue_with_no_label(run, write):
    files = [write(f"{name}.csv", **COLUMNS) for name in ("order", "2024", "shop")]
    notes = run("ingest", *files, "--no-label").stderr
    assert "put quotes around 2024, order:" in notes
    assert "--label" not in notes


def test_an_edition_is_described_once(run, data):
    files = [data / "nasa_mdp" / f"{code}_mdp_data.zip" for code in ("cm1", "kc1", "mw1")]
    notes = run("ingest", *files).stderr
    assert "cm1, kc1, mw1\n  edition" in notes
    assert notes.count("As NASA published it") == notes.count("has the same values") == 1


@pytest.mark.usefixtures("staged")
def test_files_read_side_by_side_give_what_one_at_a_time_gives(write, caplog):
    parts = {"project": ["x", "x", "y", "y"], "loc": [1, 2, 3, 4]}
    files = [write("in/a.csv", **parts)]
    files += [write(f"in/{name}.csv", **COLUMNS, Fehler=["Y", "N", "N"]) for name in "bcde"]
    files += [write("in/f.csv", loc=[1, 1], y=["Y", "N"])]
    for file in files:
        dq.ingest(file, db="alone.duckdb")
    said = caplog.messages.copy()
    caplog.clear()
    dq.ingest("in", db="together.duckdb")
    assert caplog.messages == said != []
    objects = "select schema_name, {0}_name, comment from duckdb_{0}s() order by all"
    for sql in (
        *(f"from {table}" for table in ("column_roles", "cleansing_summary", "code_samples")),
        "select * exclude (ingested_at) from datasets",
        "from dq_definitions order by schema_name, rowid",
        "from a_y.clean",
        *map(objects.format, ("table", "view", "type")),
    ):
        assert dq.sql(sql, db="together.duckdb").equals(dq.sql(sql, db="alone.duckdb")), sql


@pytest.mark.usefixtures("staged")
def test_an_empty_file_among_those_read_side_by_side_is_skipped(write):
    write("in/a.csv", loc=[], bug=[])
    for name in "bcde":
        write(f"in/{name}.csv", **COLUMNS)
    assert dq.ingest("in")["dataset"].to_list() == [*"bcde"]


@pytest.mark.usefixtures("staged")
def test_files_replaced_side_by_side_leave_nothing_of_what_they_were(write, query, caplog):
    for name in "abcd":
        write(f"in/{name}.csv", **COLUMNS, team=["x", "x", "y"])
    dq.ingest("in")
    assert len(dq.ingest("in", by="team", replace=True)) == 8
    assert "Your own" not in caplog.text
    assert query("from duckdb_schemas() where schema_name in ('a', 'b', 'c', 'd')") == []


@pytest.mark.usefixtures("staged")
def test_a_folder_is_replaced_around_a_users_own_table_named_modules(write, query):
    for name in "abcd":
        write(f"in/{name}.csv", **COLUMNS)
    dq.ingest("in")
    dq.sql("drop view d.modules; create table d.modules as select 'mine' as owner")
    dq.sql("delete from dq_definitions where schema_name = 'd' and part = 'modules view'")
    for name in "abcd":
        write(f"in/{name}.csv", **COLUMNS, cbo=[4, 1, 7])
    assert dq.ingest("in", replace=True)["metrics"].to_list() == [3] * 4
    assert query("from d.modules") == [("mine",)]


@pytest.mark.parametrize("split", ["a", "z"])
@pytest.mark.usefixtures("staged")
def test_files_read_side_by_side_never_share_a_name(write, split):
    write(f"in/{split}.csv", project=["x", "x", "y", "y"], loc=[1, 2, 3, 4])
    files = [write(f"{name}.csv", **COLUMNS) for name in ("b", "c", f"{split}_x")]
    with pytest.raises(DqError, match=f"dataset {split}_x, and that name is taken"):
        dq.ingest(["in", *files] if split == "a" else [*reversed(files), "in"])
    assert not Path("dq.duckdb").exists()
