from datetime import datetime
from pathlib import Path

import pytest

import dq
from dq import DqError, bundled
from dq.ingestion import layouts

APACHEJIT = """commit_id,project,buggy,fix,year,author_date,la,ld,nf,nd,ns,ent,ndev,age,nuc,aexp,arexp,asexp
3f2a9c1,apache/shop,True,False,2020,1585126800,10,2,3,2,1,0.5,4,30.5,6,100,50,20
e83c516,apache/shop,False,True,2020,1585213200,1,1,1,1,1,0,1,2,3,10,10,1
"""  # noqa: E501
COMMIT_GURU = """commit_hash,author_name,author_date_unix_timestamp,author_date,fix,classification,linked,contains_bug,fixes,ns,nd,nf,entrophy,la,ld,fileschanged,lt,ndev,age,nuc,exp,rexp,sexp,glm_probability
3f2a9c1,Ann,1585126800,Wed Mar 25 10:00:00 2020 +0100,False,None,False,True,e83c516,1,2,3,0.5,10,2,a.c,90,4,30.5,6,100,50,20,0.7
e83c516,Bo,1585213200,Thu Mar 26 10:00:00 2020 +0100,True,Corrective,True,False,,1,1,1,0,1,1,a.c,80,1,2,3,10,10,1,0.1
"""  # noqa: E501
CHANGE_METRICS = {"fix", "la", "ld", "nf", "nd", "ns", "entropy", "ndev", "age", "nuc"}


@pytest.fixture
def own_layout(monkeypatch):
    """`own_layout(text)` is a layout named mine in the user's folder."""
    Path("layouts").mkdir()
    monkeypatch.setenv(layouts.FOLDER_VARIABLE, "layouts")
    return Path("layouts/mine.toml").write_text


@pytest.mark.parametrize(
    ("layout", "text"),
    [("apachejit", APACHEJIT), ("commit_guru", COMMIT_GURU)],
    ids=["apachejit", "commit_guru"],
)
def test_files_of_changes_share_their_metrics_time_and_churn(examine, layout, text):
    Path("shop.csv").write_text(text)
    found = examine("shop.csv")
    assert (found["layout"], found["level"], found["project"]) == (layout, "change", "shop")
    assert set(found["metrics"]) - {"lt"} == CHANGE_METRICS | {"exp", "rexp", "sexp"}
    first = [found[fact][0] for fact in ("defective", "module", "time", "effort")]
    assert first == [True, "3f2a9c1", datetime(2020, 3, 25, 9), 12]


@pytest.mark.parametrize("file", sorted((bundled.DATA / "layouts").iterdir()), ids=lambda f: f.stem)
def test_each_layout_is_known_by_its_own_signs(file):
    signs = [sign.replace("*", "x") for sign in layouts.named(file.stem).facts["signs"]]
    assert layouts.of_header(signs).name == file.stem


def test_a_known_column_keeps_its_role_whatever_it_holds_but_an_added_one_is_tested(examine):
    bug = [0, 1, 0] * 20
    known = {"CountLineCode": range(60), "SumCyclomatic": bug}
    found = examine(known | {"q": bug, "CountLineBugs": [0] * 60, "bug": bug})
    assert (found["layout"], found["metrics"]) == ("understand", ["countlinecode", "sumcyclomatic"])


def test_a_user_can_add_a_layout(examine, own_layout):
    own_layout("""
        signs = ["Zeilen", "Fehler"]
        level = "file"
        label = ["Fehler"]
        blank_is_clean = ["Fehler"]
        module = ["Datei"]
        history = ["Autoren*"]
        names = { Zeilen = "loc" }
    """)
    columns = {"Datei": ["a", "b"], "Zeilen": [5, 6], "Fehler": ["", 2], "Autoren alle": [1, 2]}
    found = examine(columns)
    assert found["kinds"] == {"loc": "own", "autoren_alle": "history"}
    assert (found["module"], found["defective"], found["bugs"]) == (
        ["a", "b"],
        [False, True],
        [0, 2],
    )
    assert examine({"Zeilen": [5, 6]}, layout="layouts/mine.toml")["size"] == "loc"


def test_a_layout_can_give_a_file_its_header(examine, own_layout):
    own_layout("first_line = '\\d+,\\d+,\\w+@'\nheader = ['NLOC', 'CCN', 'location']")
    Path("out.csv").write_text("25,4,f@m.c\n7,1,g@m.c\n")
    found = examine("out.csv")
    assert (found["metrics"], found["rows"]) == (["nloc", "ccn"], [(25, 4), (7, 1)])


def test_a_layout_can_make_one_label_of_many_columns(examine, own_layout):
    own_layout("signs = ['induces__*']\nlabel_any_of = ['induces__*']\nhistory = ['fix_bug']")
    found = examine({"fix_bug": [0, 0, 1], "induces__A-1": [1, 0, 0], "induces__A-2": [1, 1, 0]})
    assert (found["defective"], found["bugs"]) == ([True, True, False], [2, 1, 0])
    assert found["metrics"] == ["fix_bug"]


def test_a_layout_can_part_the_levels_of_a_file(write, own_layout):
    own_layout(
        "signs = ['Kind']\nlevel_column = ['Kind']\n"
        "levels = { '*Method' = 'function', File = 'file' }"
    )
    kinds = ["Public Method", "Private Method", "File", "File", "Package"]
    made = dq.ingest(write("shop.csv", Kind=kinds, loc=[1, 2, 3, 4, 7]))
    assert made.select("dataset", "project", "level", "rows").rows() == [
        ("shop_function", "shop", "function", 2),
        ("shop_file", "shop", "file", 2),
        ("shop_package", "shop", None, 1),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lable = ['bug']", "Did you mean label"),
        ("label = 'bug'", "label must be a list"),
        ("level = 'package'", "no level named"),
        ("extends = 'mine'", "no layout named"),
        ("label = [", "Invalid value"),
    ],
)
def test_a_faulty_layout_is_named(examine, own_layout, text, message):
    own_layout(text)
    with pytest.raises(DqError, match=rf"mine\.toml.*{message}"):
        examine({"loc": [1]})
