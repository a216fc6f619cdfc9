"""How dq finds, orders and versions its SQL files."""

import pytest

import dq
from dq import bundled


@pytest.fixture
def changed_dq(later_dq, run, tmp_path):
    """`changed_dq(file, change)` opens the database in a dq with one SQL file changed or added."""

    def changed(file, change):
        first = later_dq("select 1;")
        (tmp_path / "later/recipes/gray/9_later.sql").unlink()
        path = tmp_path / "later" / file
        path.parent.mkdir(exist_ok=True)
        path.write_text(change(path.read_text("utf-8") if path.exists() else ""), "utf-8")
        return lambda sql: run("sql", sql, "--format", "json", first=first).json

    return changed


def test_a_new_file_is_created_after_what_it_uses_whatever_its_name(ingest_csv, changed_dq):
    ingest_csv("d", "a,b,bug\n 3,2,1\n 9,4,0")
    changed_dq("a/a.sql", lambda _: "create view a as select main.mix(0) as zero from validations;")
    sql = changed_dq("rules/a.sql", lambda _: "-- Mine\ncreate view a as from nasa_integrity;")
    assert sql("select (select count(*) from main.a) + count(*) as n from d.a") == [{"n": 2}]


@pytest.mark.parametrize(
    ("old", "new", "is_current"),
    [
        ("-- Stage 5:", "-- The fifth stage, isn't it?\n\n--", True),
        ("'Stage 5: without", "'Stage five; without", True),
        ("is_repeat or is_inconsistent", "is_repeat", False),
    ],
)
def test_only_a_change_of_code_outdates_an_experiment(empty, changed_dq, old, new, is_current):
    dq.ingest(bundled.DATA / "sample/synth_elm.csv")
    dq.experiment(method="cla")
    sql = changed_dq("recipes/gray/5_repeated_rows.sql", lambda text: text.replace(old, new))
    assert sql("select bool_and(is_current) as ok from experiment_status") == [{"ok": is_current}]
