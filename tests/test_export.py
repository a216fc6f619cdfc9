import csv
import shutil
import subprocess
from pathlib import Path

import polars as pl
import pytest

import dq
from dq import DqError

MODULES = pl.DataFrame(
    {
        "name": ["=cmd()", "it's, 5%\n{a}\\", "-x", None],
        "loc": [10, 20, 30, 40],
        "bug": ["buggy", "clean", None, "clean"],
        "effort": [0.1 + 0.2, -1e-300, None, float("inf")],
        "@size m": [1, -2, 4, 3],
    }
)


@pytest.fixture
def shop(built_once):
    built_once("exported_shop", lambda db: dq.ingest(MODULES, name="shop", db=db))


def rows_of(view):
    return dq.sql(f"select * exclude (row_id) from {view} order by row_id")


@pytest.mark.parametrize("file", ["back.csv", "back.parquet", "back.ARFF"])
@pytest.mark.parametrize("view", ["prepared", "raw"])
def test_an_exported_file_ingests_back_to_the_same_metrics_and_labels(shop, file, view):
    assert dq.export("shop", file, view=view).rows() == [("shop", view, file, 4)]
    dq.ingest(file)
    assert rows_of("back.prepared").rows() == rows_of("shop.prepared").rows()


@pytest.mark.parametrize("file", ["back.csv", "back.parquet", "back.arff"])
def test_the_clean_view_is_the_default_and_keeps_its_order(sample, file):
    dq.export("synth_rover", file)
    dq.ingest(file)
    assert rows_of("back.prepared").equals(rows_of("synth_rover.clean"))


def test_csv_text_is_no_formula_and_numbers_stay_numbers(shop):
    dq.export("shop", "a.csv", view="raw")
    with Path("a.csv").open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == ["row_id", "name", "loc", "bug", "effort", "'@size m"]
    assert [row[1] for row in rows] == ["'=cmd()", "it's, 5%\n{a}\\", "'-x", ""]
    assert rows[1][-1] == "-2"


def test_arff_has_no_row_id_and_the_label_last(shop):
    dq.export("shop", "a.arff", view="raw")
    assert [line for line in Path("a.arff").read_text().splitlines() if "@attribute" in line] == [
        "@attribute name string",
        "@attribute loc numeric",
        "@attribute effort numeric",
        "@attribute '@size m' numeric",
        "@attribute bug {'buggy','clean'}",
    ]


@pytest.mark.parametrize(
    ("view", "rows"),
    [
        ("raw", [r"'it\'s, 5\%\n{a}\\',20,0,-2,clean", "?,40,Infinity,3,clean"]),
        ("prepared", ["10,0.3,1,true", "30,?,4,?"]),
        ("removed", []),
    ],
)
def test_weka_opens_the_arff(shop, needs, view, rows):
    jar = Path("/usr/share/java/weka.jar")
    needs(jar.exists() and shutil.which("java"), "needs Weka: apt-get install weka")
    [count] = dq.export("shop", "a.arff", view=view)["rows"]
    command = ["java", "-cp", jar, "weka.filters.AllFilter", "-i", "a.arff"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    echoed = output.split("@data")[1].strip().splitlines()
    assert len(echoed) == count
    assert set(rows) <= set(echoed)


def test_a_file_is_replaced_only_on_request(shop):
    Path("a.csv").write_text("mine")
    with pytest.raises(DqError, match="replace=True"):
        dq.export("shop", "a.csv")
    assert Path("a.csv").read_text() == "mine"
    dq.export("shop", "a.csv", replace=True)
    assert Path("a.csv").read_text().startswith("row_id,")


def test_the_database_is_never_replaced(shop):
    shutil.move("dq.duckdb", "db.csv")
    with pytest.raises(DqError, match="the database itself"):
        dq.export("shop", "db.csv", replace=True, db="db.csv")


@pytest.mark.parametrize(
    ("dataset", "file", "view", "cause"),
    [
        ("shop", "a.xlsx", "clean", ".csv, .parquet, .arff"),
        ("shp", "a.csv", "clean", "no dataset named 'shp'"),
        ("shop", "a.csv", "clen", "named 'clen'"),
    ],
)
def test_a_refusal_writes_nothing(shop, dataset, file, view, cause):
    with pytest.raises(DqError, match=cause):
        dq.export(dataset, file, view=view)
    assert [path.name for path in Path().iterdir()] == ["dq.duckdb"]


def test_identifiers_can_be_added_and_what_cleansing_took_is_told(ingest_csv, run):
    ingest_csv("d", "name,a,flat,bug\n x,5,2,0\n y,5,2,0\n z,1,2,1")
    said = run("export", "d", "out.csv", "--identifiers").stderr
    assert Path("out.csv").read_text() == "row_id,name,a,defective\n1,x,5,false\n3,z,1,true\n"
    assert "kept 2 of 3 rows and 1 of 2 metrics" in said


def test_an_export_can_carry_the_modules_name(ingest_csv):
    ingest_csv("shop", "package,class,loc,bug\n a.b,Cart,5,0\n a.c,Till,9,1", module="class")
    dq.export("shop", "out.csv", module=True)
    assert (
        Path("out.csv").read_text()
        == "row_id,module,loc,defective\n1,Cart,5,false\n2,Till,9,true\n"
    )


def test_several_datasets_are_exported_and_loaded_as_each_is_alone(sample, run):
    names = dq.datasets()["dataset"].to_list()
    written = run("export", "clean/{dataset}.parquet", "--format", "json").json
    assert [row["file"] for row in written] == [str(Path(f"clean/{n}.parquet")) for n in names]
    together = dq.load(None)
    assert together["dataset"].unique(maintain_order=True).to_list() == names
    for name in ("synth_elm", "synth_rover"):
        alone = dq.load(name)
        assert pl.read_parquet(f"clean/{name}.parquet").equals(alone)
        assert together.filter(dataset=name).select(alone.columns).cast(alone.schema).equals(alone)


def test_several_datasets_never_share_a_file_or_replace_one_unasked(sample):
    with pytest.raises(DqError, match=r"put \{dataset\} in the file's name"):
        dq.export(["synth_elm", "synth_rover"], "both.csv")
    Path("synth_rover.csv").write_text("mine")
    with pytest.raises(DqError, match="replace=True"):
        dq.export(["synth_elm", "synth_rover"], "{dataset}.csv")
    assert [path.name for path in Path().glob("*.csv")] == ["synth_rover.csv"]


def test_a_column_named_dataset_is_not_written_over(ingest_csv):
    ingest_csv("d", "dataset,loc,bug\n x,1,0\n x,2,1")
    with pytest.raises(DqError, match="Load it alone"):
        dq.load(["d"], "raw")
