import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest

import dq

ROWS = "wmc,loc,empty,bug\n 3,10,,0\n 9,900,,1\n 4,,,0\n 7,1200,,1"


def sql(query, **fields):
    kwargs = {"unexpected_rows_query": query}
    return {"type": "unexpected_rows_expectation", "kwargs": kwargs, **fields}


def where(predicate, **fields):
    return sql(f"select * from {{batch}} where {predicate}", **fields)


def between(column, **kwargs):
    return {"type": "expect_column_values_to_be_between", "kwargs": {"column": column, **kwargs}}


def suite(*expectations, **meta):
    Path("mine.json").write_text(
        json.dumps({"name": "m", "meta": meta, "expectations": expectations})
    )
    return "mine.json"


@pytest.fixture
def rows(built_once):
    Path("d.csv").write_text(ROWS.replace(" ", "") + "\n")
    built_once("four_rows", lambda db: dq.ingest("d.csv", db=db))


def test_nasa_integrity_finds_the_reference_violations(nasa, reference, run):
    results = run("validate", "--suite", "nasa_integrity", "--format", "json", status=1).json
    found = {(row["dataset"], row["rule"]): (row["status"], row["violations"]) for row in results}
    columns = {
        "halstead_length": "halstead",
        "mccabe_bound": "mccabe",
        "call_pair_bound": "call_pair",
    }
    with (reference / "gray2011.csv").open() as file:
        for row in csv.DictReader(file):
            for rule, column in columns.items():
                count = row[f"{column}_violations"]
                status = {"": "skipped", "0": "pass"}.get(count, "fail")
                assert found[row["dataset"], rule] == (status, int(count) if count else None)
    run("validate", "--suite", "nasa_integrity", "--view", "clean", status=0)


def test_pass_fail_skipped_and_error_are_told_apart(rows, run):
    file = suite(
        where("loc < 0"),
        where("loc > 500"),
        where("absent > 1"),
        where("empty > 1"),
        where("no_such_function(loc)"),
        sql("select from where"),
    )
    results = run("validate", "--suite", file, "--format", "json", status=2).json
    assert [row["status"] for row in results] == [
        "pass",
        "fail",
        "error",
        "skipped",
        *["error"] * 2,
    ]
    assert (results[1]["violations"], results[1]["example_row_ids"]) == (2, [2, 4])
    assert results[1]["percent"] == pytest.approx(200 / 3)
    assert results[1]["detail"] == "row 2: loc 900; also 4; 1 not judged for missing values"


def test_a_suite_of_which_no_rule_could_run_exits_with_2(rows, run):
    assert "nothing was checked" in run("validate", "--suite", "nasa_integrity", status=2).stderr


def test_a_warning_fails_a_run_only_when_asked_to(rows, run):
    file = suite(where("loc > 500", severity="warning"))
    assert run("validate", "--suite", file, "--format", "json").json[0]["status"] == "warn"
    run("validate", "--suite", file, "--strict", status=1)


def test_any_query_can_be_a_rule(rows):
    file = suite(
        sql("SELECT * FROM {batch} WHERE loc > 5 ORDER BY loc DESC LIMIT 1;"),
        sql("select defective, count(*) as n from {batch} group by all having n > 1"),
        where("loc > (select avg(loc) from {batch}) -- big"),
        where("regexp_matches(loc::varchar, '0{{2}}')"),
    )
    results = dq.validate(suite=file).select("violations", "example_row_ids")
    assert results.rows() == [(1, [4]), (2, None), (2, [2, 4]), (2, [2, 4])]


def test_great_expectations_runs_every_other_type(rows):
    file = suite(
        between("loc", max_value=1000),
        between("loc", max_value=1000, mostly=0.6),
        between("loc", max_value=1000, row_condition="wmc > 8", condition_parser="pandas"),
        between("absent", max_value=1),
        between("empty", max_value=1),
        {"type": "expect_column_mean_to_be_between", "kwargs": {"column": "wmc", "min_value": 6}},
        {"type": "expect_nonsense", "kwargs": {}},
    )
    results = dq.validate(suite=file, failures="rows.parquet")
    statuses = ["fail", "pass", "pass", "error", "skipped", "fail", "error"]
    assert results["status"].to_list() == statuses
    assert results["detail"].gather([0, 5]).to_list() == ["row 4: 1200", "observed 5.75"]
    assert pl.read_parquet("rows.parquet")["row_id"].to_list() == [4]


def test_a_users_rule_view_runs_on_any_view(ingest_csv):
    ingest_csv("d", ROWS + "\n 7,1200,,1")
    Path("big.sql").write_text("create view big as select *, loc > 1000 as is_big from prepared")
    file = suite(where("is_big"), view="big")
    assert dq.validate(suite=file)["violations"][0] == 2
    assert dq.validate(suite=file, view="clean")["violations"][0] == 1


def test_failing_rows_of_any_view_are_written_with_their_names(ingest_csv):
    ingest_csv("d", "name,m,n,bug\n x,5,2,0\n y,1,,1\n z,1,,1\n w,3,3,0")
    results = dq.validate(suite="ml_ready", view="clean", failures="rows.csv")
    assert results.filter(rule="gaps").select("status", "detail").row(0) == (
        "fail",
        "row 2: n missing",
    )
    assert pl.read_csv("rows.csv").select("rule", "row_id", "name").rows() == [("gaps", 2, "y")]


def test_a_dataset_on_which_few_rules_ran_is_named(rows, run):
    assert "could run on d (1 of 23)" in run("validate", "--suite", "shepperd").stderr


def test_the_latest_run_of_a_suite_on_a_view_is_stored(rows):
    for limit, view in ((5, "prepared"), (1000, "prepared"), (5, "clean")):
        dq.validate(suite=suite(where(f"loc > {limit}")), view=view)
    stored = dq.sql("from validation_results join datasets using (dataset, data_hash)")
    assert sorted(stored.select("view_name", "violations").rows()) == [
        ("clean", 3),
        ("prepared", 1),
    ]
    assert all(len(dq.sql(query)) == n for query, n in stored.select("query", "violations").rows())


def test_failing_rows_and_junit_keep_text_as_text(rows):
    name = '=1+1 <b>&"\x1b'
    file = suite(where("loc > 500", meta={"rule": name}), where("loc < 0"), where("empty > 0"))
    dq.validate(suite=file, failures="rows.csv", junit="junit.xml")

    written = pl.read_csv("rows.csv")
    assert written.select("rule", "row_id", "loc").rows() == [
        (f"'{name}", 2, 900),
        (f"'{name}", 4, 1200),
    ]
    [cases] = ElementTree.parse("junit.xml").getroot()
    assert [cases.get(key) for key in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert cases[0].get("name") == '=1+1 <b>&"\\x1b'
    with pytest.raises(dq.DqError, match="replace=True"):
        dq.validate(suite=file, junit="junit.xml")


@pytest.mark.parametrize(
    "expectation",
    [
        sql("delete from d.raw"),
        sql("select 1; drop table d.raw"),
        where("true); copy d.raw to 'stolen.csv'; select (true"),
        sql("copy (from {batch}) to 'stolen.csv'"),
        sql("copy (from {batch}) to 'dq.duckdb'"),
        sql("attach 'stolen.csv' as other"),
        sql("set enable_external_access = true"),
        sql("from read_text('secret.txt')"),
        sql("from 'd.csv'"),
        where("(select count(*) from glob('*')) > 0"),
        between(
            "loc", max_value=1, row_condition="loc.to_csv('stolen.csv')", condition_parser="pandas"
        ),
        between("loc", max_value=1, row_condition="`loc`.to_csv('stolen.csv') == '`'"),
        between("loc", max_value=1, row_condition="loc.abs(x=wmc.to_csv('stolen.csv')) > 0"),
        between(
            "loc",
            max_value=1,
            row_condition={
                "type": "nullity",
                "column": {"name": "loc`.to_csv('stolen.csv') == `loc"},
                "is_null": True,
            },
        ),
        {
            "type": "expect_column_values_to_match_json_schema",
            "kwargs": {"column": "loc", "json_schema": {"$ref": "file:secret.txt"}},
        },
    ],
)
def test_a_suite_cannot_change_the_database_or_reach_other_files(rows, expectation):
    Path("secret.txt").write_text("hush")
    results = dq.validate(suite=suite(expectation))
    assert results["status"].to_list() == ["error"]
    assert "hush" not in results["detail"][0]
    assert not Path("stolen.csv").exists()
    assert len(dq.load("d", "raw")) == 4


def test_a_rule_view_cannot_reach_other_files_either(rows):
    Path("big.sql").write_text("create view big as select *, true as is_big from 'd.csv'")
    assert dq.validate(suite=suite(where("is_big"), view="big"))["status"].to_list() == ["error"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON.*line 1"),
        ("[]", "not a Great Expectations suite"),
        ('{"expectations": [{"kwargs": {}}]}', "Expectation 1"),
        ('{"expectations": [{"type": "x"}], "meta": {"view": "v"}}', r"needs the file v\.sql"),
    ],
)
def test_a_file_that_is_no_suite_is_refused_with_the_cause(rows, text, cause):
    Path("mine.json").write_text(text)
    with pytest.raises(dq.DqError, match=cause):
        dq.validate(suite="mine.json")
