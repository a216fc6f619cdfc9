import csv
import re
from pathlib import Path

import duckdb
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import dq
from dq import database, ingestion
from dq.database import building, scripts
from dq.ingestion import metric_names

VARIED = ("constant_metrics", "repeated_metrics", "repeated_rows", "inconsistent_rows")


def test_every_count_on_the_nasa_sets_is_the_reference_count(nasa, reference):
    ours = dq.clean().rows_by_key("dataset", named=True, unique=True, include_key=True)
    with (reference / "gray2011.csv").open() as file:
        expected = list(csv.DictReader(file))
    assert len(expected) == len(ours) == 13
    for row in expected:
        found = ours[row.pop("dataset")]
        assert round(found["values_removed_percent"], 1) == float(row["values_removed_percent"])
        counts = {key: int(n) if n else None for key, n in row.items() if "percent" not in key}
        assert {key: found[key] for key in counts} == counts


def test_clean_and_removed_share_out_the_rows_of_prepared(nasa):
    kept, removed = dq.load("jm1")["row_id"], dq.load("jm1", "removed")["row_id"]
    assert (len(kept), len(removed)) == (7722, 3156)
    assert sorted([*kept, *removed]) == list(range(1, 10879))


def test_a_metric_with_one_value_and_a_gap_is_not_constant(ingest_csv):
    ingest_csv("d", "a,gappy,flat,bug\n 1,5,7,0\n 4,5,7,1\n 2,,7,0")
    assert dq.load("d").columns == ["row_id", "a", "gappy", "defective"]


def test_of_equal_metrics_loc_total_is_kept_or_else_the_first(ingest_csv):
    ingest_csv("d", "lines,b,loc_total,c,bug\n 3,1,3,1.0,0\n 9,8,9,8.0,1\n 4,2,4,2.0,0")
    assert dq.load("d").columns == ["row_id", "b", "loc_total", "defective"]
    assert dq.load("d", "removed_metrics").rows() == [
        ("lines", 2, "repeated"),
        ("c", 2, "repeated"),
    ]


def test_metrics_with_the_same_values_in_another_order_are_not_repeated(ingest_csv):
    ingest_csv("d", "a,b,bug\n 5,2,0\n 2,5,1\n 9,9,0")
    assert dq.load("d").columns == ["row_id", "a", "b", "defective"]


def test_only_a_ratio_of_zero_over_zero_is_filled(ingest_csv, caplog):
    ingest_csv("d", "decision_count,decision_density,a,bug\n 0,,7,0\n 4,,,1\n 2,2.5,3,0")
    assert dq.load("d").select("decision_density", "a").rows() == [(0, 7), (None, None), (2.5, 3)]
    assert dq.clean().select("missing_filled", "missing_left").row(0) == (1, 2)
    assert "2 missing values" in caplog.text


def test_a_ratio_is_filled_even_if_its_denominator_was_dropped(ingest_csv):
    ingest_csv("d", "a,decision_count,decision_density,bug\n 0,0,,0\n 4,4,2,1\n 2,2,2.5,0")
    assert "decision_count" not in dq.load("d").columns
    assert dq.load("d")["decision_density"].to_list() == [0, 2, 2.5]


def test_each_removed_row_has_its_stage_and_reason(ingest_csv):
    ingest_csv(
        "d",
        """num_operators,cyclomatic_complexity,call_pairs,bug
        5,2,1,0
        1,3,2,0
        5,2,1,0
        8,4,3,1
        8,4,3,0
        8,4,3,0
        ,9,9,1""",
    )
    assert dq.load("d")["row_id"].to_list() == [1, 7]
    assert dq.load("d", "removed").rows() == [
        (2, 4, "breaks call_pair_bound, breaks mccabe_bound", None),
        (3, 5, "repeated", 1),
        (4, 5, "inconsistent", None),
        (5, 5, "inconsistent", 4),
        (6, 5, "repeated", 4),
    ]


def test_an_unknown_label_conflicts_with_none(ingest_csv):
    ingest_csv("d", "a,b,bug\n 3,2,1\n 3,2,\n 1,6,0")
    assert dq.load("d")["defective"].to_list() == [True, None, False]


cells = st.sampled_from([None, 0, 1, 2.5])
tables = st.lists(st.tuples(cells, cells, st.sampled_from([0, 1])), min_size=1, max_size=30)


@settings(
    derandomize=True,
    max_examples=12,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(tables)
def test_stage_5_does_what_a_set_and_a_loop_do(ingest_csv, rows):
    lines = (",".join("?" if cell is None else str(cell) for cell in row) for row in rows)
    ingest_csv("d", "\n".join(["a,b,bug", *lines]), replace=True, keep=["a", "b"])
    expected = [
        number
        for number, (a, b, bug) in enumerate(rows, start=1)
        if (a, b, bug) not in rows[: number - 1] and (a, b, 1 - bug) not in rows
    ]
    assert dq.load("d")["row_id"].to_list() == expected


@pytest.mark.parametrize("third", ["c", "loc_total", "decision_density"])
def test_alike_datasets_built_together_are_built_as_each_is_alone(third, monkeypatch):
    random = np.random.default_rng(0)
    Path("in").mkdir()
    for number in range(8):
        # So few rows and values that metrics are often constant, equal or missing.
        cells = random.choice(["0", "1", ""], (random.integers(2, 7), 4), p=[0.6, 0.3, 0.1])
        cells[:, 2] = cells[:, number % 3]
        lines = [f"a,decision_count,{third},bug,d", *(f"{','.join(row)},7" for row in cells)]
        if third != "decision_density":
            lines[0] = lines[0].replace("decision_count", "b")
        Path(f"in/d{number}.csv").write_text("\n".join(lines))
    with database.scratch() as con:
        names = ingestion.read_together(con, "in", None)
        built = []
        for groups in ([names], [[name] for name in names]):
            for group in groups:
                building.build(con, group)
            # From here on, each is built by the recipe's own queries.
            monkeypatch.setattr(building, "_is_read_by_name", lambda metrics: True)
            tables = [
                f"from {table} order by all" for table in ("cleansing_summary", "code_samples")
            ]
            tables += [f"from {name}.removed_metrics" for name in names]
            built.append([con.sql(query).fetchall() for query in tables])
        counted = con.sql("select count(distinct columns(*)) > 1 from cleansing_summary").pl()
    assert built[0] == built[1]
    assert all(counted.row(0, named=True)[count] for count in VARIED)


@pytest.mark.parametrize("text", ["a,b,bug\n3,4,1", "a,b,bug\n3,4,1\n3,4,1"])
def test_a_dataset_with_no_metric_left_still_has_its_views(ingest_csv, text):
    ingest_csv("d", text)
    assert dq.load("d").rows() == [(1, True)]


def test_a_metric_may_have_any_name_that_the_sql_uses(ingest_csv):
    words = set(re.findall(r"[a-z]\w*", scripts.text("rules") + scripts.text("recipes/gray")))
    own = {"row_id", "defective", "bug"} | set(metric_names.known_kinds())
    metrics = ["breaks_count", *sorted(w for w in words - own if not w.startswith("breaks_"))]
    rows = [",".join([str(n)] * len(metrics)) + f",{n % 2}" for n in (1, 2, 3, 3)]
    ingest_csv("d", "\n".join([",".join([*metrics, "bug"]), *rows]), keep=metrics, label="bug")
    assert dq.load("d", "removed").select("row_id", "reason").rows() == [(4, "repeated")]
    assert dq.clean().select("stage4_removed", "clean_rows").row(0) == (0, 3)
    assert "error" not in dq.validate(suite="ml_ready")["status"]


def test_a_fourth_rule_moves_its_rows_from_clean_to_removed(ingest_csv):
    ingest_csv("d", "a,b,bug\n 3,2,1\n 99,4,0\n 1,6,0")
    rules = scripts.text("rules/gray_rules.sql").replace("create view", "create or replace view")
    rules = rules.replace("as breaks_call_pair_bound", "as breaks_call_pair_bound, a > 9 breaks_a")
    with duckdb.connect("dq.duckdb") as con:
        con.execute(f"use d; {rules}")
        assert con.sql("select row_id from clean order by all").fetchall() == [(1,), (3,)]
        assert con.sql("select row_id, stage, reason from removed").fetchall() == [
            (2, 4, "breaks a")
        ]


def test_rules_of_ones_own_can_be_listed_over_the_clean_rows(ingest_csv):
    ingest_csv("d", "a,b,bug\n 3,2,1\n 99,4,0\n 1,6,0")
    dq.sql("create view d.mine as select row_id, a > 9 as breaks_a from d.clean")
    assert dq.sql("from broken_rules('d.mine')").rows() == [(2, "a", "breaks a")]


@pytest.mark.parametrize("large", [2**53, -(2**53) - 1, 2**62])
def test_metrics_and_rows_that_differ_by_one_stay_however_large(ingest_csv, large):
    rows = f"{large},{large + 1},{large},0\n{large + 1},{large + 1},{large + 1},0\n5,5,5,1"
    ingest_csv("d", f"a,b,c,bug\n{rows}", keep=["a", "b", "c"])
    assert dq.load("d").drop("defective").rows() == [
        (1, large, large + 1),
        (2, large + 1, large + 1),
        (3, 5, 5),
    ]
