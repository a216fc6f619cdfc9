from pathlib import Path

import pytest

import dq
from dq import DqError, bundled, outputs

SITE = Path("site")


def write(**files):
    with outputs.new_folder(SITE, "dq report") as draft:
        for name, text in files.items():
            (draft / name).write_text(text)


def contents():
    return {file.name: file.read_text() for file in SITE.iterdir() if file.name != outputs.MANIFEST}


def test_a_folder_loses_its_outdated_files_and_keeps_the_users():
    write(index="1", gone="1", annotated="1")
    (SITE / "notes").write_text("mine")
    (SITE / "annotated").write_text("mine now")
    write(index="2")
    assert contents() == {"index": "2", "notes": "mine", "annotated": "mine now"}


@pytest.mark.parametrize("was_dqs", [False, True])
def test_a_users_file_in_the_way_stops_everything(was_dqs):
    write(other="1", **({"index": "1"} if was_dqs else {}))
    (SITE / "index").write_text("mine")
    with pytest.raises(DqError, match="in the way"):
        write(index="2", other="2")
    assert contents() == {"index": "mine", "other": "1"}


def test_one_commands_folder_is_not_cleared_by_another():
    write(index="1")
    with pytest.raises(DqError, match="output of `dq report`"), outputs.new_folder(SITE, "dq demo"):
        pass
    assert contents() == {"index": "1"}


def test_a_failure_while_writing_leaves_the_earlier_folder():
    write(index="1")
    with pytest.raises(DqError, match="Could not write"):
        write(index="2", **{"no/such/folder": "2"})
    assert contents() == {"index": "1"}


def test_a_file_is_replaced_only_when_told():
    Path("out").write_text("mine")
    with pytest.raises(DqError, match="replace=True"), outputs.new_file(Path("out"), replace=False):
        pass
    with outputs.new_file(Path("out"), replace=True) as draft:
        draft.write_text("new")
        assert Path("out").read_text() == "mine"
    assert Path("out").read_text() == "new"


def test_a_tilde_in_a_path_is_the_home_folder(ingest_csv, monkeypatch):
    ingest_csv("small", "loc,wmc,bug\n10,1,0\n10,1,0\n20,3,1")
    home = Path("home").resolve()
    home.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    (home / "own.json").write_bytes((bundled.EXPECTATIONS / "ml_ready.json").read_bytes())
    dq.report("~/site")
    dq.validate(suite="~/own.json", failures="~/rows.csv", junit="~/junit.xml")
    dq.overlap(train="small", test="small", unseen="~/unseen.csv")
    assert {"site", "rows.csv", "junit.xml", "unseen.csv"} <= {f.name for f in home.iterdir()}
    assert not Path("~").exists()
