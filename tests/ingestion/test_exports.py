"""Invented files, as tools export them and as studies publish them, through ingest and predict."""

import gzip
from pathlib import Path

import pytest

import dq
from dq import DqError, database, ingestion

SAVED = Path(__file__).parents[1] / "readers/files"
LIZARD = ["nloc", "cyclomatic_complexity", "token", "parameter_count", "length"]


@pytest.fixture
def ingested(empty, files):
    """`ingested(name)` is the row that ingest gives for a file of one dataset."""

    def ingested(name, **options):
        path = next(path for path in (files / name, SAVED / name, Path(name)) if path.exists())
        [row] = dq.ingest(path, **options).to_dicts()
        schema = row["dataset"]
        return row | {
            "names": dq.sql(f"from {schema}.prepared").columns[1:-1],
            "modules": dq.sql(f"from {schema}.modules order by row_id")["module"].to_list(),
        }

    return ingested


def efforts(file, **options):
    """Those of the rows that predict and overlap would read."""
    with database.scratch() as con:
        ingestion.read_file(con, file, "input", options, one_project=True)
        return con.sql("from input.modules order by row_id").pl()["effort"].to_list()


CASES = {
    "fix_bug_label.csv": {
        "defective": 7,
        "names": ["la", "ld", "lt", "fix_bug"],
        "level": "change",
    },
    "failure_prone.csv": {"label": "failure_prone", "defective": 6, "size": "lines_code"},
    "revision_count.csv": {"names": ["loc", "revision_number", "fix_number", "author_number"]},
    "lizard_default.csv": {"names": LIZARD, "size": "nloc", "level": "function", "rows": 12},
    "lizard_start_end.csv": {"names": LIZARD, "size": "nloc", "module": ["file", "function"]},
    "sourcemonitor_line_numbers.csv": {"metrics": 3, "size": "lines", "layout": "sourcemonitor"},
    "size_sloc_physical.csv": {"size": "aggregate_sloc_physical", "metrics": 5, "left_out": []},
    "cloc_by_file.csv": {"rows": 6, "names": ["blank", "comment", "code"], "size": "code"},
    "values_on_next_line.arff": {"rows": 2, "defective": 1},
    "records.json": {"rows": 2, "defective": 1, "modules": ["a.py", "b.py"]},
}


@pytest.mark.parametrize("name", CASES)
def test_a_file_gets_its_right_roles(ingested, name):
    found = ingested(name)
    assert {fact: found[fact] for fact in CASES[name]} == CASES[name]


@pytest.mark.parametrize("encoding", ["gbk", "cp1251"])
def test_modules_are_named_as_written(ingested, encoding):
    lines = (SAVED / f"names_{encoding}.csv").read_text(encoding).splitlines()[1:]
    assert ingested(f"names_{encoding}.csv")["modules"] == [line.split(",")[0] for line in lines]


def test_ingest_takes_an_encoding(ingested):
    Path("shop.csv").write_text("file,loc\nЯ.c,1\nb.c,2\n", encoding="cp1251")
    assert ingested("shop.csv", encoding="cp1251")["modules"] == ["Я.c", "b.c"]


def test_a_ragged_row_is_refused_by_its_line():
    with pytest.raises(DqError, match="line 4: it has 3 cells") as caught:
        dq.ingest(SAVED / "blames_header.csv")
    assert "no-header" not in str(caught.value)


def test_the_second_table_of_cloc_is_blamed_and_not_its_first_row():
    text = (SAVED / "cloc_by_file.csv").read_text()
    Path("both.csv").write_text(text + "files,language,blank,comment,code,counter v 1.0\n")
    with pytest.raises(DqError, match="line 9"):
        dq.ingest("both.csv")


def test_lizard_is_known_however_it_was_saved(examine, files):
    text = (SAVED / "lizard_default.csv").read_text()
    Path("powershell.csv").write_text(text, encoding="utf-16")
    Path("excel.csv").write_text(text.replace(",", ";"))
    Path("packed.csv.gz").write_bytes(gzip.compress(text.encode()))
    for name in ("powershell.csv", "excel.csv", "packed.csv.gz"):
        found = examine(name)
        assert (found["metrics"], found["module"][0], len(found["rows"])) == (LIZARD, "m.c::f0", 12)
    for file in (SAVED / "lizard_default.csv", files / "lizard_start_end.csv"):
        assert examine(file, layout="lizard")["rows"][0] == (25, 4, 239, 0, 27)


def test_history_is_no_label_in_smartshark_changes(examine):
    history = {"comm": [1, 2], "adev": [1, 1], "ddev": [2, 1], "fix_bug": [True, False]}
    change = {"commit": ["3f2a9c1", "e83c516"], "file": ["a.c", "b.c"], "la": [1, 2], "ld": [3, 0]}
    found = examine(change | history | {"induces__SHOP-1__aa11": [0, 1]})
    assert (found["layout"], found["defective"]) == ("smartshark_changes", [False, True])
    assert {found["kinds"][name] for name in history} == {"history"}


@pytest.mark.parametrize(
    ("metrics", "level"),
    [("WMC CBOI", "class"), ("McCC NUMPAR", "function"), ("McCC", "file"), ("NPKG", None)],
)
def test_sourcemeter_has_a_file_for_each_level(examine, metrics, level):
    names = {"ID": ["L1", "L2"], "Name": ["A", "A"], "LongName": ["a.A", "b.A"]}
    place = {"Path": ["a/A.java", "b/A.java"], "Line": [3, 9], "EndColumn": [2, 2]}
    measured = [*metrics.split(), "LLOC", "LOC"]
    found = examine(names | place | {name: [4, 7] for name in measured})
    assert (found["level"], found["module"], found["size"]) == (level, ["a.A", "b.A"], "loc")
    assert [name for name, role in found["roles"].items() if role == "metric"] == measured


@pytest.mark.parametrize(
    ("more", "layout", "module"),
    [
        ({"type": ["class", "enum"]}, "ck", "a.A"),
        ({"method": ["f/0", "g/1"]}, "ck_methods", "a.A::f/0"),
    ],
)
def test_ck_names_classes_and_methods(examine, more, layout, module):
    names = {"file": ["A.java", "A.java"], "class": ["a.A", "a.A$B"], "line": [3, 9]}
    found = examine(names | more | {name: [4, 7] for name in ("cbo", "wmc", "rfc", "loc")})
    assert (found["layout"], found["module"][0], len(found["metrics"])) == (layout, module, 4)


def test_the_checkpoints_of_sourcemonitor_are_releases(write):
    columns = {"Project Name": ["shop"] * 4, "Checkpoint Name": ["v1", "v1", "v2", "v2"]}
    columns["File Name"] = ["a.c", "b.c"] * 2
    columns |= dict.fromkeys(("Lines", "Statements", "Line Number of Deepest Block"), (1, 2, 3, 4))
    made = dq.ingest(write("all.csv", **columns))
    assert made.select("dataset", "project").rows() == [("all_v1", "shop"), ("all_v2", "shop")]


def test_methods_that_recur_under_a_release_id_are_parted_by_it(write):
    methods = ["a/A.java/f()", "a/A.java/g()"] * 2
    columns = {"MethodFullyQualifiedName": methods, "ReleaseID": [3, 3, 4, 4], "LOC": [1, 2, 3, 4]}
    made = dq.ingest(write("SHOP_full.csv", **columns))
    assert made.select("project", "level", "rows").rows() == [("shop", "function", 2)] * 2


@pytest.mark.parametrize("options", [{}, {"by": False}])
def test_each_level_is_a_dataset_of_its_own(files, query, options):
    made = dq.ingest(files / "understand_kinds.csv", name="shop", **options)
    levels = [("function", 8), ("class", 2), ("file", 2), (None, 2)]
    assert made.select("level", "rows").rows() == levels
    found = query("select module, effort from shop_file.modules order by row_id")
    assert found == [("p0/C.java", 53), ("p1/C.java", 44)]


def test_one_level_is_ranked_at_a_time(files, run):
    done = run("predict", files / "understand_kinds.csv", "--format", "json")
    assert {row["module"]: row["size"] for row in done.json} == {"p0/C.java": 53, "p1/C.java": 44}
    assert "took 2 of its 14 rows, those of level file" in done.stderr


def test_the_user_can_choose_the_level(files, ingested):
    assert efforts(files / "understand_kinds.csv", level="class") == [51, 42]
    assert ingested("understand_kinds.csv", level="function")["rows"] == 8
    with pytest.raises(DqError, match="Its levels: file, class, function"):
        efforts(files / "understand_kinds.csv", level="change")


def test_kinds_of_one_level_stay_together(write):
    columns = {
        "Kind": ["Public Method", "Constructor"],
        "CountLineCode": [5, 7],
        "Cyclomatic": [1, 2],
    }
    made = dq.ingest(write("shop.csv", **columns))
    assert made.select("dataset", "level", "rows").rows() == [("shop", "function", 2)]


def test_one_project_is_ranked_at_a_time(write):
    file = write("all.csv", project=["Shop", "Shop", "bank", "bank"], loc=[1, 2, 3, 4])
    with pytest.raises(DqError, match=r"several projects: Shop.*bank.*--project Shop"):
        dq.predict(file)
    assert efforts(file, project="shop") == [1, 2]
    assert efforts(file, project="both") == [1, 2, 3, 4]
