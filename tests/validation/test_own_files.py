"""A suite written for the user's file gives the verdicts of plain Great Expectations on it."""

import json
import random
from pathlib import Path

import duckdb
import great_expectations as gx
import pandas as pd
import polars as pl
import pytest
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations.row_conditions import Column

import dq
from dq.validation.validate import exit_status

CASES = Path(__file__).parent / "cases"

pytestmark = pytest.mark.usefixtures("empty")


def rule(kind, column=None, **kwargs):
    return {"type": f"expect_{kind}", "kwargs": kwargs | ({"column": column} if column else {})}


def where(predicate):
    return sql(f"select * from {{batch}} where {predicate}")


def sql(query, **kwargs):
    kwargs["unexpected_rows_query"] = query
    return {"type": "unexpected_rows_expectation", "kwargs": kwargs}


def suite(*expectations, **fields):
    Path("mine.json").write_text(json.dumps({"name": "m", "expectations": expectations, **fields}))
    return "mine.json"


def outcomes(results):
    return results.select("status", "example_row_ids").rows()


@pytest.mark.parametrize(
    ("file", "name", "expected", "status"),
    [
        ("own_names", "own_names_suite", [("fail", [2]), ("pass", None)], 1),
        ("shop", "unique_file_suite", [("fail", [1, 6]), ("pass", None)], 1),
        ("own_names", "condition_case_suite", [("fail", [2])], 1),
        ("gap", "gap_suite", [("fail", [2, 4])], 1),
        ("gap", "typo_suite", [("pass", None), ("error", None)], 2),
        (
            "pair",
            "pair",
            [*(("fail", ids) for ids in ([3, 6], [6], [3], [3, 6], [6], [6])), ("error", None)],
            2,
        ),
    ],
)
def test_each_case_gives_its_right_result(file, name, expected, status):
    dq.ingest(CASES / f"{file}.csv")
    results = dq.validate(suite=CASES / f"{name}.json")
    assert (outcomes(results), exit_status(results)) == (expected, status)


def test_a_suite_of_version_0_18_is_refused_with_a_conversion_that_works():
    dq.ingest(CASES / "gap.csv")
    with pytest.raises(dq.DqError, match=r'0\.18.*"expectation_type" to "type"'):
        dq.validate(suite=CASES / "gx018_suite.json")
    old = (CASES / "gx018_suite.json").read_text()
    Path("new.json").write_text(old.replace("expectation_suite_", "").replace("expectation_", ""))
    assert dq.validate(suite="new.json")["status"].to_list() == ["pass"]


def test_a_mistyped_column_is_one_error_that_names_the_nearest(run):
    dq.ingest([CASES / "gap.csv", CASES / "shop.csv"])
    for flags in ([], ["--strict"]):
        done = run(
            "validate", "--suite", CASES / "typo_suite.json", *flags, "--format", "json", status=2
        )
        assert [row["status"] for row in done.json] == ["pass", "error", "pass", "skipped"]
        assert done.json[1]["detail"].endswith("named lco. Did you mean loc?")


def test_a_column_that_only_some_datasets_have_is_skipped_on_the_others_unless_strict():
    dq.ingest([CASES / "gap.csv", CASES / "shop.csv", CASES / "pair.csv"])
    file = suite(rule("column_values_to_not_be_null", "File"), where("file = ''"))
    statuses = dq.validate(["gap", "shop"], suite=file)["status"].to_list()
    assert statuses == ["skipped", "skipped", "pass", "pass"]
    assert exit_status(dq.validate(suite=file, strict=True)) == 1
    never = suite(
        where("true"), rule("column_pair_values_to_be_equal", column_A="a", column_B="loc")
    )
    assert "has all of a and loc" in dq.validate(suite=never)["detail"][1]


def test_a_mistyped_rule_is_an_error():
    dq.ingest(CASES / "gap.csv")
    file = suite(
        where("loc < 0") | {"severity": "warnig"},
        sql("from {batch} where loc < 0", row_condition="wmc > 1"),
        sql("from (select wmc from {batch}) where bug > 5"),
        rule("column_values_to_be_between", "loc", max_valu=1),
        rule("column_values_to_not_be_null", "loc", row_condition="wcm > 1"),
        rule("column_values_to_not_be_null", "loc", row_condition="wmc"),
        rule("column_values_to_not_be_null", "loc", row_condition="wmc >"),
        rule("column_values_to_be_between", "loc", max_value={"$PARAMETER": "most"}),
    )
    assert dq.validate(suite=file)["status"].to_list() == ["error"] * 8


def test_parameters_come_from_the_caller_or_else_from_the_suite(run):
    dq.ingest(CASES / "shop.csv")
    file = suite(
        rule("column_values_to_be_between", "loc", max_value={"$PARAMETER": "most * 2"}),
        rule("column_values_to_not_be_in_set", "File", value_set={"$PARAMETER": "banned"}),
        suite_parameters={"most": 240, "banned": ["C1.java"]},
    )
    assert outcomes(dq.validate(suite=file)) == [("fail", [1]), ("fail", [2])]
    run("validate", "--suite", file, "--param", "most=250", "--param", 'banned=["x"]', status=0)
    with pytest.raises(dq.DqError, match="Did you mean most"):
        dq.validate(suite=file, parameters={"mots": 1})


NASA_STYLE = """MODULE,LOC_TOTAL,v(g),flat,DECISION_DENSITY,DECISION_COUNT,defective
    a,10,1,0,,0,N
    b,900,70,0,2,4,Y
    b,900,70,0,2,4,Y
    c,30,3,0,3,1,N"""


def test_a_later_view_has_the_files_names_for_the_rows_and_values_that_it_keeps(ingest_csv):
    ingest_csv("d", NASA_STYLE)
    header = NASA_STYLE.splitlines()[0].split(",")
    file = suite(
        rule("column_values_to_be_unique", "MODULE"),
        rule("column_values_to_not_be_null", "DECISION_DENSITY"),
        rule("table_row_count_to_equal", value=4),
        rule("table_columns_to_match_ordered_list", column_list=header),
        rule("table_column_count_to_equal", value=6),
        rule("column_values_to_not_be_null", "flat"),
        where("\"v(g)\" > 50 and module = 'b'"),
        where("flat > 0"),
    )
    for view in ("raw", "prepared"):
        statuses = dq.validate(suite=file, view=view)["status"].to_list()
        assert statuses == ["fail", "fail", "pass", "pass", "fail", "pass", "fail", "pass"]
    clean = dq.validate(suite=file, view="clean", failures="rows.csv")
    statuses = ["pass", "pass", "fail", "fail", "pass", "skipped", "fail", "skipped"]
    assert clean["status"].to_list() == statuses
    assert clean["detail"][5] == "no column flat in clean"
    assert "v(g) 70" in clean["detail"][6]
    assert pl.read_csv("rows.csv").select("row_id", "MODULE").rows() == [(2, "b")]

    [query] = dq.sql("from validations where view_name = 'raw' and rule_number = 7")["query"]
    with duckdb.connect("dq.duckdb", read_only=True) as con:
        assert len(con.sql(query).fetchall()) == 2
    assert dq.validate(suite="ml_ready", view="raw").equals(dq.validate(suite="ml_ready"))


def test_suites_in_dqs_names_work_beside_those_in_the_files(ingest_csv):
    ingest_csv("d", NASA_STYLE)
    prepared = dq.load("d", "prepared").columns
    file = suite(
        rule("column_values_to_be_in_set", "defective", value_set=["Y", "N"]),
        rule("column_values_to_be_in_set", "defective", value_set=[True, False]),
        rule("column_mean_to_be_between", "defective", min_value=0.5, max_value=0.5),
        rule("column_min_to_be_between", "loc_total", min_value=900, row_condition="defective"),
        rule(
            "column_max_to_be_between",
            "loc_total",
            max_value=30,
            row_condition="defective == False",
        ),
        rule(
            "column_max_to_be_between", "loc_total", max_value=30, row_condition="defective == 'N'"
        ),
        rule("column_values_to_be_increasing", "row_id"),
        rule("column_to_exist", "cyclomatic_complexity"),
        rule("table_columns_to_match_ordered_list", column_list=prepared),
        where("defective and cyclomatic_complexity < 70"),
        sql("from (select distinct * exclude (row_id) from {batch}) where least(*columns(*)) < 0"),
    )
    results = dq.validate(suite=file)
    assert results["status"].to_list() == ["pass"] * 11
    assert results["detail"][:2].to_list() == [
        "defective as in the file",
        "defective as in prepared",
    ]
    counted = rule("table_column_count_to_equal", value=7), rule("column_to_exist", "MODULE")
    results = dq.validate(suite=suite(*counted, meta={"names": "dq"}))
    assert results["status"].to_list() == ["pass", "fail"]
    on_raw = dq.validate(suite=suite(where("defective like 'Y' and loc_total > 0")), view="raw")
    assert outcomes(on_raw) == [("fail", [2, 3])]


@pytest.mark.parametrize(("view", "rows"), [("raw", [2, 3]), ("prepared", [2, 3]), ("clean", [2])])
def test_a_rule_view_reads_every_column(ingest_csv, view, rows):
    ingest_csv("d", NASA_STYLE)
    Path("mine.sql").write_text(
        """create view mine as
        select
            *,
            MODULE = 'b' and "v(g)" > 50 as is_big,
            row_id in (select row_id from raw where defective = 'Y') as is_marked,
            row_id in (select row_id from shepperd where not breaks_not_negative) as is_sound
        from prepared"""
    )
    file = suite(where("is_big and is_marked and is_sound"), meta={"view": "mine"})
    assert outcomes(dq.validate(suite=file, view=view)) == [("fail", rows)]


def test_a_rule_on_distinct_values_names_those_at_fault():
    dq.ingest(CASES / "pair.csv")
    file = suite(rule("column_distinct_values_to_equal_set", "b", value_set=[1, 2, 3, 4, 5]))
    assert dq.validate(suite=file)["detail"].to_list() == ["unexpected: 9; missing: 3"]


def test_text_stays_text_where_the_file_declares_it():
    dq.ingest(pl.DataFrame({"version": ["1.1", "1.10"], "loc": [1, 2]}), name="d")
    file = suite(rule("column_values_to_be_unique", "version"))
    assert dq.validate(suite=file)["status"].to_list() == ["pass"]


def _write_odd_file():
    draw = random.Random(7)

    def or_gap(value):
        return "" if draw.random() < 0.15 else value

    rows = (
        (
            i,
            or_gap(f"src/C{draw.randrange(50)}.{draw.choice(['java', 'c'])}"),
            draw.choice(["core", "ui", "net"]),
            draw.choice(["007", "12"]),
            draw.randrange(300),
            or_gap(draw.randrange(40)),
            or_gap(draw.randrange(40)),
            or_gap(round(draw.random(), 2)),
            draw.choice(["yes", "no"]),
            or_gap(draw.choice(["2020-01-31", "2021-13-01", "{}"])),
            draw.randrange(1, 9),
            draw.choice([0, 0, 1, 3]),
        )
        for i in range(60)
    )
    header = ",name,name,ticket,LOC,v(g), Lines of code,größe %,is_test,seen.on,class,defective"
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    Path("odd.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _every_kind_of_rule(header):
    lines, share = " Lines of code", "größe %"
    pair, several = {"column_A": "v(g)", "column_B": lines}, {"column_list": ["v(g)", lines]}
    return [
        rule("column_values_to_be_between", "v(g)", min_value=5, max_value=30),
        rule("column_values_to_be_between", share, max_value=0.9, mostly=0.8),
        rule("column_values_to_be_in_set", "defective", value_set=[0, 1]),
        rule("column_values_to_be_in_set", "ticket", value_set=[7]),
        rule("column_values_to_not_be_in_set", "is_test", value_set=["yes"]),
        rule("column_values_to_be_null", lines),
        rule("column_values_to_not_be_null", "name"),
        rule("column_values_to_be_unique", "name"),
        rule("column_values_to_be_increasing", "Unnamed: 0", strictly=True),
        rule("column_values_to_be_decreasing", "v(g)"),
        rule("column_values_to_be_of_type", "v(g)", type_="float64"),
        rule("column_values_to_be_in_type_list", "LOC", type_list=["int64"]),
        rule("column_values_to_match_regex", "name", regex=r"\.java$"),
        rule("column_values_to_not_match_regex", "name.1", regex="^u"),
        rule("column_values_to_match_regex_list", "name", regex_list=["C1", "C2"]),
        rule("column_values_to_not_match_regex_list", "name", regex_list=["C1", "C2"]),
        rule("column_values_to_match_strftime_format", "seen.on", strftime_format="%Y-%m-%d"),
        rule("column_values_to_be_dateutil_parseable", "seen.on"),
        rule("column_values_to_be_json_parseable", "seen.on"),
        rule("column_value_lengths_to_be_between", "name", max_value=10),
        rule("column_value_lengths_to_equal", "name.1", value=3),
        rule("column_value_z_scores_to_be_less_than", "v(g)", threshold=1, double_sided=True),
        rule("column_pair_values_a_to_be_greater_than_b", **pair),
        rule("column_pair_values_to_be_equal", **pair, ignore_row_if="either_value_is_missing"),
        rule("compound_columns_to_be_unique", column_list=["name.1", "class"]),
        rule("select_column_values_to_be_unique_within_record", **several),
        rule("multicolumn_sum_to_equal", **several, sum_total=40),
        rule("column_mean_to_be_between", "defective", max_value=0.6),
        rule("column_median_to_be_between", "v(g)", min_value=10),
        rule("column_min_to_be_between", share, min_value=0.1),
        rule("column_max_to_be_between", lines, max_value=39),
        rule("column_sum_to_be_between", "v(g)", max_value=500),
        rule("column_stdev_to_be_between", "LOC", min_value=50),
        rule("column_unique_value_count_to_be_between", "name", min_value=30),
        rule("column_proportion_of_unique_values_to_be_between", "v(g)", min_value=0.7),
        rule("column_most_common_value_to_be_in_set", "name.1", value_set=["ui"]),
        rule("column_distinct_values_to_equal_set", "defective", value_set=[0, 1, 3]),
        rule("table_row_count_to_be_between", min_value=40),
        rule("column_to_exist", "LOC", column_index=4),
        rule("column_to_exist", "absent"),
        rule("table_column_count_to_equal", value=12),
        rule("table_columns_to_match_ordered_list", column_list=header),
        rule("table_columns_to_match_set", column_set=header[:-1]),
    ]


CONDITIONS = [
    {"row_condition": "`v(g)` != 7 & `name.1` in ['ui', 'net']", "condition_parser": "pandas"},
    {"row_condition": "name.str.endswith('java', na=False)", "condition_parser": "pandas"},
    {"row_condition": 'col("v(g)")>12', "condition_parser": "great_expectations"},
    {"row_condition": 'col("größe %").notnull()', "condition_parser": "great_expectations"},
    {"row_condition": ((Column("class") > 2) & (Column("is_test") == "no")).dict()},
    {"row_condition": (Column("v(g)").is_null() | Column("defective").is_in([1, 3])).dict()},
    {"row_condition": (Column("v(g)") != Column(" Lines of code")).dict()},
]


def test_dq_and_plain_great_expectations_count_the_same():
    _write_odd_file()
    frame = pd.read_csv("odd.csv")
    plain = _every_kind_of_rule([*frame.columns])
    rules = plain + [
        each | {"kwargs": each["kwargs"] | CONDITIONS[number % len(CONDITIONS)]}
        for number, each in enumerate(plain[:38])
    ]
    rules = [each | {"meta": {"rule": str(number)}} for number, each in enumerate(rules)]
    assert len({each["type"] for each in rules}) >= 40
    dq.ingest("odd.csv", label="defective", ids=["name", "ticket"])
    dq.validate(suite=suite(*rules))

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("own").add_dataframe_asset("file")
    batch = asset.add_batch_definition_whole_dataframe("all").get_batch({"dataframe": frame})
    loaded = gx.ExpectationSuite(**json.loads(Path("mine.json").read_text()))
    theirs = {
        each.expectation_config.meta["rule"]: (
            "pass" if each.success else "fail",
            each.result.get("unexpected_count"),
            [i + 1 for i in each.result.get("unexpected_index_list", [])[:5]] or None,
            each.to_json_dict()["result"].get("observed_value"),
        )
        for each in batch.validate(loaded, result_format="COMPLETE").results
    }
    stored = dq.sql("select rule, status, violations, example_row_ids, result from validations")
    ours = {
        name: (*found, json.loads(result or "{}").get("observed_value"))
        for name, *found, result in stored.rows()
    }
    assert ours == theirs
    assert {status for status, *_ in ours.values()} == {"pass", "fail"}

    page = dq.report().parent / "data_docs/validations"
    assert next(page.rglob("odd.html")).read_text("utf-8").count('class="mark ') > len(rules)
    # The caller's own context does not get in the way of dq's.
    assert dq.validate(suite=suite(plain[0]))["violations"][0] == theirs["0"][1]
