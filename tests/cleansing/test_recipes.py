from pathlib import Path

import pytest

import dq

PAIRS = "a,b,bug\n 5,2,0\n 5,2,1\n 5,2,0\n 1,7,1\n 1,7,1\n 3,3,0"


def read_published(path):
    lines = [line.strip() for line in path.read_text().splitlines() if line.strip()]
    names = [line.split()[1].lower() for line in lines if line.lower().startswith("@attribute")]
    rows = [line.split(",") for line in lines if not line.startswith(("@", "%"))]
    return names[:-1], [(*map(float, row[:-1]), row[-1] == "Y") for row in rows]


def test_shepperds_recipe_gives_his_published_files(data):
    originals = sorted((data / "shepperd/original").glob("*.arff"))
    assert len(originals) == 13
    dq.ingest(originals)
    dq.clean(recipe="shepperd")
    for file in originals:
        for edition, arrange in (("d1", list), ("d2", sorted)):
            metrics, rows = read_published(data / "shepperd" / edition / file.name)
            ours = dq.load(file.stem, f"shepperd_{edition}").drop("row_id")
            assert ours.columns[:-1] == metrics
            assert arrange(ours.rows()) == arrange(rows)


def test_from_the_archives_shepperds_recipe_gives_the_same_row_counts(nasa, data):
    for name, kept in dq.clean(recipe="shepperd").select("dataset", "kept_rows").rows():
        d1, d2 = (
            read_published(data / f"shepperd/{d}/{name.upper()}.arff")[1] for d in ("d1", "d2")
        )
        assert (len(dq.load(name, "shepperd_d1")), kept) == (len(d1), len(d2))


def test_the_published_and_described_recipes_differ_in_two_rules(ingest_csv):
    ingest_csv(
        "d",
        """loc_total,number_of_lines,branch_count,bug
        0,3,1,0
        2,3,9,1
        4,6,2,0
        4,2,1,0
        ,5,1,1
        1.5,7,2,1""",
    )
    shared = [
        (4, 2, "breaks lines_cover_total"),
        (5, 3, "missing value"),
        (6, 1, "breaks whole_counts"),
    ]
    dq.clean(recipe="shepperd")
    dq.clean(recipe="shepperd_described")
    assert dq.load("d", "shepperd_removed").rows() == [(2, 2, "breaks lines_cover_counts"), *shared]
    assert dq.load("d", "shepperd_described_removed").rows() == [(1, 1, "breaks has_code"), *shared]


def test_keep_defective_keeps_the_defective_row_of_an_inconsistent_pair(ingest_csv):
    ingest_csv("d", PAIRS)
    assert dq.clean(recipe="keep_defective").row(0) == ("d", 6, 3, 3)
    assert dq.load("d", "keep_defective")["row_id"].to_list() == [2, 4, 6]


def test_the_number_of_duplicates_does_not_depend_on_the_label(ingest_csv):
    ingest_csv("d", PAIRS)
    dq.clean(recipe="boetticher")
    counted = dq.load("d", "boetticher").select("row_id", "number_of_duplicates")
    assert counted.rows() == [(1, 2), (2, 2), (4, 1), (6, 0)]


def test_a_view_that_is_not_built_names_its_recipe(ingest_csv):
    ingest_csv("d", PAIRS)
    with pytest.raises(dq.DqError, match=r"dq.clean\(recipe='shepperd'\)"):
        dq.load("d", "shepperd_d2")


def write_recipe(sql):
    Path("mine").mkdir(exist_ok=True)
    Path("mine/1.sql").write_text(
        "create or replace view mine_removed as\n"
        "select row_id, 1 as stage, 'small' as reason from prepared where a < 3;\n" + sql
    )


def test_a_users_recipe_can_be_built_again_and_outlives_its_folder(ingest_csv):
    ingest_csv("d", PAIRS)
    write_recipe("create view old as from prepared")
    dq.clean(recipe="mine")
    write_recipe("create view mine as from prepared anti join mine_removed using (row_id)")
    assert dq.clean(recipe="mine").row(0) == ("d", 6, 2, 4)
    with pytest.raises(dq.DqError, match="no view"):
        dq.load("d", "old")

    Path("mine/1.sql").unlink()
    dq.sql("update d.raw set a = 0 where row_id = 6")
    assert dq.load("d", "mine")["row_id"].to_list() == [1, 2, 3]


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("create or replace view clean as from prepared", "already exists"),
        ("create view main.other as select 1", "may only create"),
        ("delete from raw", "may only create"),
        ("comment on view clean is 'mine'", "may only create"),
        ("create view v as select nothing from prepared", "nothing"),
        ("create view v as selct 1", r"1\.sql is not valid SQL"),
    ],
)
def test_a_recipe_that_goes_wrong_changes_nothing(ingest_csv, sql, cause):
    ingest_csv("d", PAIRS)
    before = Path("dq.duckdb").read_bytes()
    write_recipe(sql)
    with pytest.raises(dq.DqError, match=cause):
        dq.clean(recipe="mine")
    assert Path("dq.duckdb").read_bytes() == before


def upgrade():
    """Make the next command take the file for one of an older dq."""
    dq.sql("delete from dq_sql_files")


def test_folds_and_validations_follow_a_changed_recipe(ingest_csv):
    ingest_csv("d", "a,b,bug\n" + "\n".join(f"{n % 3},{n},{n % 2}" for n in range(12)))
    write_recipe("create view mine as from prepared")
    dq.clean(recipe="mine")
    dq.folds(view="mine", folds=3)
    dq.validate(suite="ml_ready", view="mine")
    dq.validate(suite="ml_ready")
    current = "select distinct view_name from validations where is_current order by all"
    dq.clean(recipe="mine")
    assert dq.sql(current)["view_name"].to_list() == ["mine", "prepared"]

    write_recipe("create view mine as select * exclude (b) from prepared")
    dq.clean(recipe="mine")
    assert dq.overlap(view="mine", repeats=1)["stored_folds_percent"].item() == 0
    assert dq.sql(current)["view_name"].to_list() == ["prepared"]


def test_folds_of_a_view_that_is_gone_do_not_block_an_upgrade(ingest_csv):
    ingest_csv("d", PAIRS)
    dq.sql("create view d.mine as from d.prepared")
    dq.folds(view="mine", folds=2)
    dq.sql("drop view d.mine")
    upgrade()
    assert dq.sql("from fold_settings").is_empty()


def test_a_recipe_that_rests_on_a_rebuilt_one_survives_an_upgrade(ingest_csv):
    ingest_csv("d", PAIRS)
    write_recipe("create view mine as from keep_defective")
    for recipe in ("keep_defective", "mine", "keep_defective"):
        dq.clean(recipe=recipe)
    upgrade()
    assert dq.load("d", "mine")["row_id"].to_list() == [2, 4, 6]


def test_a_removed_row_needs_a_stage(ingest_csv):
    ingest_csv("d", PAIRS)
    write_recipe("")
    sql = Path("mine/1.sql")
    sql.write_text(sql.read_text().replace("1 as stage", "nullif(row_id, 4) as stage"))
    with pytest.raises(dq.DqError, match="has no stage"):
        dq.clean(recipe="mine")
