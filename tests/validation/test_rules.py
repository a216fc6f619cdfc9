"""Each shipped rule on a row that keeps it, a row that breaks it and a row with a NULL."""

import polars as pl
import pytest

import dq
from dq.validation import suites

# Worked by hand: 16 + 16 tokens from a vocabulary of 8 + 8.
MODULE = {
    "number_of_lines": 20, "loc_total": 12, "loc_blank": 4, "loc_comments": 3,
    "loc_code_and_comment": 2, "loc_executable": 10, "num_operators": 16, "num_operands": 16,
    "num_unique_operators": 8, "num_unique_operands": 8, "halstead_length": 32,
    "halstead_volume": 128, "halstead_level": 0.13, "halstead_difficulty": 8,
    "halstead_content": 16, "halstead_effort": 1024, "halstead_prog_time": 56.89,
    "cyclomatic_complexity": 17, "call_pairs": 16, "edge_count": 3,
}  # fmt: skip
CLASS = {
    "wmc": 4, "dit": 2, "noc": 0, "cbo": 5, "rfc": 4, "lcom": 6, "ca": 2, "ce": 3, "npm": 4,
    "lcom3": 2, "loc": 50, "dam": 1, "moa": 0, "mfa": 1, "cam": 1, "ic": 2, "cbm": 2,
    "amc": 11.5, "max_cc": 3, "avg_cc": 3,
}  # fmt: skip

GRAY = {
    "halstead_length": ("halstead_length", 33),
    "mccabe_bound": ("cyclomatic_complexity", 18),
    "call_pair_bound": ("call_pairs", 17),
}
BREAKING = {
    "nasa_integrity": GRAY,
    "shepperd": GRAY
    | {
        "has_code": ("loc_total", 0),
        "not_negative": ("edge_count", -1),
        "whole_counts": ("edge_count", 1.1),
        "lines_cover_total": ("loc_total", 21),
        "lines_cover_blank": ("loc_blank", 21),
        "lines_cover_mixed": ("loc_code_and_comment", 21),
        "lines_cover_comments": ("loc_comments", 21),
        "lines_cover_executable": ("loc_executable", 21),
        "total_covers_executable": ("loc_executable", 13),
        "total_covers_mixed": ("loc_code_and_comment", 13),
        "unique_operands": ("num_unique_operands", 17),
        "unique_operators": ("num_unique_operators", 17),
        "halstead_volume": ("halstead_volume", 130),
        "halstead_level": ("halstead_level", 0.12),
        "halstead_difficulty": ("halstead_difficulty", 8.1),
        "halstead_content": ("halstead_content", 16.2),
        "halstead_effort": ("halstead_effort", 1040),
        "halstead_time": ("halstead_prog_time", 58),
        "lines_add_up": ("number_of_lines", 21),
        "total_adds_up": ("loc_total", 13),
    },
    "ck_integrity": {
        "not_negative": ("noc", -1),
        "whole_counts": ("noc", 0.5),
        "ratio_range": ("mfa", 1.01),
        "lcom3_range": ("lcom3", 2.01),
        "public_methods": ("npm", 5),
        "mean_complexity": ("avg_cc", 3.01),
        "coupled_ancestors": ("dit", 1),
        "coupled_methods": ("cbm", 1),
        "coupling_floor": ("cbo", 2),
        "coupling_ceiling": ("cbo", 6),
        "response_set": ("rfc", 3),
        "method_pairs": ("lcom", 7),
        "has_code": ("loc", 0),
        "has_ancestor": ("dit", 0),
    },
}
# These range over many metrics, so a row is still judged on the others.
OVER_MANY_METRICS = {"not_negative", "whole_counts", "ratio_range"}
PAGES = ("validations", "expectations")

pytestmark = pytest.mark.usefixtures("empty")


@pytest.mark.parametrize("suite", BREAKING)
def test_each_rule_tells_a_sound_row_from_a_broken_one_and_from_a_gap(suite):
    sound, cases = CLASS if suite == "ck_integrity" else MODULE, BREAKING[suite]
    assert set(cases) == {rule.name for rule in suites.load(suite).rules}
    rows = [
        sound | change
        for column, wrong in cases.values()
        for change in ({}, {column: wrong}, {column: None})
    ]
    dq.ingest(pl.DataFrame(rows, schema=dict.fromkeys(sound, pl.Float64)), name="d")

    flags = dq.load("d", suite)
    for number, rule in enumerate(cases):
        with_gap = False if rule in OVER_MANY_METRICS else None
        found = flags[f"breaks_{rule}"][3 * number : 3 * number + 3].to_list()
        assert found == [False, True, with_gap], rule

    results = dq.validate(suite=suite).rows_by_key("rule", named=True, unique=True)
    for rule in cases:
        assert results[rule]["violations"] == flags[f"breaks_{rule}"].sum()
        assert results[rule]["status"] in ("fail", "warn")
        if rule in OVER_MANY_METRICS:
            column, wrong = cases[rule]
            assert f"{column} {wrong}" in results[rule]["detail"]
    if "whole_counts" in cases:
        assert results["whole_counts"]["detail"].count(".") == 1  # No ratio is blamed.


def test_a_halstead_formula_that_divides_by_zero_passes():
    empty = dict.fromkeys(MODULE, 0) | {"halstead_volume": 3, "halstead_level": 1}
    dq.ingest(pl.DataFrame([empty, MODULE], schema=dict.fromkeys(MODULE, pl.Float64)), name="d")
    flags = dq.load("d", "shepperd").row(0, named=True)
    assert not any(flags[f"breaks_halstead_{name}"] for name in ("volume", "level", "content"))


def test_each_rule_of_ml_ready_counts_its_own_fault(ingest_csv):
    ingest_csv(
        "d",
        """a,copy,flat,b,bug
        5,5,0,2,0
        5,5,0,2,0
        1,1,0,,1
        1,1,0,,0
        8,8,0,3,
        8,8,0,3,1""",
    )
    results = dq.validate(suite="ml_ready")
    assert results.select("rule", "violations", "example_row_ids").rows() == [
        ("constant_metrics", 1, None),
        ("repeated_metrics", 1, None),
        ("gaps", 2, [3, 4]),
        ("unlabelled_rows", 1, [5]),
        ("repeated_rows", 1, [2]),
        ("inconsistent_rows", 2, [3, 4]),
        ("rare_class", 2, None),
    ]
    assert results["detail"].gather([0, 1, 2, 4, 5]).to_list() == [
        "metric flat",
        "metric copy, same_as a",
        "row 3: b missing; also 4",
        "row 2: repeats row 1",
        "row 3: same metrics but another label in row 4; also 4; 1 not judged for missing values",
    ]


def test_ml_ready_judges_each_dataset_of_a_batch_by_its_own_rows(ingest_csv):
    ingest_csv("one", "a,b,c,bug\n 5,5,1,0\n 7,7,1,1\n 7,7,1,1")
    ingest_csv("two", "a,b,c,bug\n 5,5,1,1\n 2,9,4,1\n 5,5,1,0")
    results = dq.validate(suite="ml_ready", failures="rows.csv")
    broken = results.filter(pl.col("violations") > 0, pl.col("rule") != "rare_class")
    assert broken.select("dataset", "detail").rows() == [
        ("one", "metric c"),
        ("one", "metric b, same_as a"),
        ("one", "row 3: repeats row 2"),
        ("two", "row 1: same metrics but another label in row 3; also 3"),
    ]
    rows = pl.read_csv("rows.csv").select("dataset", "row_id").rows()
    assert rows == [("one", 3), ("two", 1), ("two", 3)]
    for query, count in dq.sql("select query, violations from validations where violations").rows():
        assert len(dq.sql(query)) == count


def test_a_view_that_ml_ready_cannot_read_spoils_only_its_own_verdicts(ingest_csv):
    for name, more in (("odd", ", 'text' as note"), ("plain", "")):
        ingest_csv(name, "a,b,bug\n 5,2,0\n 1,7,1")
        dq.sql(f"create view {name}.mine as select *{more} from {name}.prepared")
    results = dq.validate(suite="ml_ready", view="mine")
    assert set(results.filter(status="error")["dataset"]) == {"odd"}


def test_data_docs_name_each_rule_and_count_the_examples_left_out(data):
    dq.ingest(next((data / "nasa_mdp").glob("[Kk][Cc]4*")), name="kc4")
    dq.validate("kc4", suite="ml_ready")
    docs = dq.report().parent / "data_docs"
    run, suite = (next((docs / part).rglob("*.html")).read_text("utf-8") for part in PAGES)
    assert "and 21 more (26 in all)" in run
    for rule in suites.load("ml_ready").rules:
        assert rule.name in run
        assert rule.name in suite


def test_ml_ready_blames_an_unlabelled_table_for_that_alone(ingest_csv):
    ingest_csv("d", "a,b\n 5,2\n 1,7\n 3,3")
    results = dq.validate(suite="ml_ready")
    assert results.filter(status="fail")["rule"].to_list() == ["unlabelled_rows"]
    assert results.filter(status="skipped")["rule"].to_list() == ["inconsistent_rows", "rare_class"]


def test_a_table_fit_to_learn_from_passes_ml_ready(ingest_csv):
    rows = (f"{i * 37 % 101},{i * i % 11},{i % 2}" for i in range(20))
    ingest_csv("d", "\n".join(["a,b,bug", *rows]))
    assert dq.validate(suite="ml_ready")["status"].to_list() == ["pass"] * 7


def test_ml_ready_fails_on_every_nasa_set_and_finds_no_twin_once_cleansed(nasa):
    before = dq.validate(suite="ml_ready")
    assert before.filter(status="fail")["dataset"].n_unique() == 13
    after = dq.validate(suite="ml_ready", view="clean")
    twins = after.filter(pl.col("rule").is_in(["repeated_rows", "inconsistent_rows"]))
    assert twins["status"].to_list() == ["pass"] * 26


def test_no_error_of_ck_integrity_is_found_in_real_classes(data):
    """One dataset of all 71 files' rows: each rule is about one row."""
    files = sorted((data / "jureczko").glob("*.csv"))
    assert len(files) == 71
    schema = dict.fromkeys(CLASS, pl.Float64)
    frames = (pl.read_csv(file, columns=list(CLASS), schema_overrides=schema) for file in files)
    dq.ingest(pl.concat(frames), name="d")
    results = dq.validate(suite="ck_integrity")
    assert set(results.filter(severity="critical")["status"]) == {"pass"}
    assert "warn" in results["status"]
