"""Each rule for Understand's metrics, change metrics and any metric, on a row that breaks it."""

import polars as pl
import pytest

import dq
from dq.validation import suites

FILE = {
    "CountLine": 100,
    "CountLineCode": 50,
    "CountLineBlank": 10,
    "CountLineComment": 25,
    "CountLineCodeExe": 30,
    "CountStmt": 40,
    "CountStmtExe": 28,
    "AvgLine": 9,
    "AvgLineCode": 7,
    "AvgCyclomatic": 2,
    "MaxCyclomatic": 5,
    "SumCyclomatic": 12,
    "SumCyclomaticStrict": 14,
    "SumEssential": 8,
    "CountDeclMethod": 6,
    "CountDeclMethodPublic": 3,
    "CountDeclMethodProtected": 1,
    "CountDeclMethodPrivate": 2,
    "PercentLackOfCohesion": 60,
    "RatioCommentToCode": 0.5,
}
CHANGE = {"ns": 1, "nd": 2, "nf": 4.0, "entropy": 1.5, "la": 9, "ld": 3, "fix": 1, "age": 8}
CASES = {
    "understand_integrity": (
        FILE,
        {
            "lines_cover_kinds": {"CountLine": 59},
            "code_covers_kinds": {"CountLineCodeExe": 51},
            "statements_cover_kinds": {"CountStmtExe": 41},
            "mean_lines": {"AvgLineCode": 10},
            "mean_complexity": {"AvgCyclomatic": 6},
            "total_complexity": {"MaxCyclomatic": 13},
            "lesser_complexity": {"SumEssential": 13},
            "strict_complexity": {"SumCyclomaticStrict": 11},
            "methods_cover_kinds": {"CountDeclMethod": 5},
            "cohesion_range": {"PercentLackOfCohesion": 101},
            "comment_ratio": {"RatioCommentToCode": 0.55},
            "has_code": {"CountLineCode": 0, "CountLineCodeExe": 0},
        },
    ),
    "change_integrity": (
        CHANGE | {"exp": 20, "sexp": 7},
        {
            "not_negative": {"ld": -1},
            "whole_counts": {"nf": 4.5},
            "files_cover_directories": {"nd": 5},
            "directories_cover_subsystems": {"ns": 3},
            "entropy_bound": {"entropy": 2.1},
            "fix_is_flag": {"fix": 2},
            "experience_bound": {"sexp": 21},
            "age_not_negative": {"age": -2},
            "has_lines": {"la": 0, "ld": 0},
        },
    ),
    "any_metric": (
        {"num_calls": 3, "score": 0.5},
        {
            "finite": {"score": float("inf")},
            "counts_not_negative": {"num_calls": -1},
            "not_negative": {"score": -1.0},
            "measured": {"num_calls": 0, "score": 0.0},
            "not_capped": {"num_calls": 2147483647},
        },
    ),
}


@pytest.mark.parametrize("suite", CASES)
def test_each_rule_is_broken_by_its_own_row_alone(suite, empty):
    sound, faults = CASES[suite]
    assert list(faults) == [rule.name for rule in suites.load(suite).rules]
    rows = pl.DataFrame([sound | fault for fault in (*faults.values(), {})])
    dq.ingest(rows.with_columns(bug=pl.int_range(pl.len()) % 2), name="shop")
    expected = {rule: [row_id] for row_id, rule in enumerate(faults, start=1)}
    if suite == "any_metric":
        expected["not_negative"] = [2, 3]
    for view in ("clean", "prepared"):
        found = dq.validate(suite=suite, view=view).filter(pl.col("violations") > 0)
        assert len(found)
        assert dict(found.select("rule", "example_row_ids").rows()).items() <= expected.items()
    assert len(found) == len(faults)
    query = dq.sql("select query from validation_results where view_name = 'prepared'")["query"][0]
    assert len(dq.sql(query))
    broken = dq.audit().filter(check="impossible_values")["count"].item()
    assert broken == len(found.filter(severity="critical"))
