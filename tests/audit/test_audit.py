"""The command: what it takes, prints and stores."""

import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pytest

import dq
from dq import database
from dq.auditing import findings, measuring


@pytest.fixture
def shop(classes):
    """A dataset of which a fifth is repeats."""
    frame = pl.concat([classes(1), classes(1).head(100).with_columns(pl.col("class") + "Two")])
    frame.write_csv("shop.csv")
    return frame


@pytest.fixture
def stored_shop(shop, built_once):
    """The same, ingested."""
    built_once("shop", lambda db: dq.ingest("shop.csv", db=db))
    return shop


def test_only_a_critical_finding_exits_with_1(shop, classes, run):
    done = run("audit", "shop.csv", status=1)
    assert done.stdout.startswith("CRITICAL  Seen data\n  shop: Under plain 10-fold")
    assert "Remedy: dq folds shop\n" in done.stdout
    assert "first run `dq ingest shop.csv`" in done.stderr
    shop.head(460).write_csv("shop.csv")
    found = run("audit", "shop.csv", "--format", "json").json
    assert {row["severity"] for row in found} == {"warning"}
    assert list(found[0])[:6] == ["dataset", "check", "severity", "count", "percent", "finding"]


def test_a_frame_is_audited_and_remedies_are_command_lines_in_python_too(shop):
    assert dq.audit(shop).select("dataset", "remedy").row(0) == ("frame", "dq folds frame")
    assert not Path("dq.duckdb").exists()


def test_findings_are_stored_and_read_until_a_related_dataset_changes(
    stored_shop, classes, monkeypatch
):
    found = dq.audit()
    assert dq.sql("select check_name from current_findings")["check_name"].equals(found["check"])
    dq.ingest(classes(2), name="mill")
    assert len(dq.sql("from current_findings")) == len(found)
    with database.reading(None) as con, monkeypatch.context() as patch:
        patch.delattr(measuring, "measured")
        assert findings.current(con, ["shop"]).equals(found)
    dq.ingest(stored_shop.with_columns(bug=1 - pl.col("bug")), name="shop_2", module="class")
    assert dq.sql("from current_findings").is_empty()
    with database.reading(None) as con:
        assert "label_flips" in findings.current(con, ["shop"])["check"]
        assert con.sql("select count(*) from shop.prepared").fetchall() == [(500,)]
    dq.remove("shop")
    assert dq.sql("from audit_findings").is_empty()


def test_findings_are_given_although_a_shell_holds_the_file(stored_shop, caplog):
    with duckdb.connect("dq.duckdb", read_only=True):
        assert "seen_data" in dq.audit()["check"]
    assert "could not be stored" in caplog.text


def test_the_sample_joins_real_data_only_if_it_is_named(sample, shop):
    dq.ingest("shop.csv")
    assert set(dq.audit()["dataset"]) == {"shop"}
    assert set(dq.audit(["shop", "synth_rover"])["dataset"]) == {"shop", "synth_rover"}


def test_many_datasets_print_a_few_findings_of_each_check(sample, run):
    lines = run("audit", status=1).stdout.splitlines()
    order = [line.split()[0] for line in lines if line[:2].isupper()]
    assert order == sorted(order, key=["CRITICAL", "WARNING", "INFO"].index)
    assert "INFO  Correlated metrics (datasets: 9 info)" in lines
    assert sum("rank correlation" in line for line in lines) == 1


def test_a_name_that_is_also_a_folder_means_the_dataset(stored_shop):
    Path("shop").mkdir()
    assert set(dq.audit("shop")["dataset"]) == {"shop"}


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        ("absent.csv", {}, "does not exist"),
        (["shop.csv", "cm1"], {}, "Give files or datasets"),
        ("shop.csv", {"collection": "jira"}, "not both"),
        ("shop.csv", {"failures": "shop.csv", "replace": True}, "is being audited"),
        ("shop.csv", {"failures": "rows.txt"}, "csv"),
        (None, {}, "no database"),
    ],
)
def test_bad_input_is_refused(shop, given, options, message):
    with pytest.raises(dq.DqError, match=message):
        dq.audit(given, **options)
    assert pl.read_csv("shop.csv").equals(shop)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("loc,bug\n5,1", "one_class"),
        ("loc,calls\n5,1\n7,8", "unlabelled_rows"),
        ("loc,calls,bug\n5,,1\n7,,0", "gaps"),
        ("loc,calls,bug\n5,inf,1\n1e300,2,0\n-1e300,3,0", "impossible_values"),
    ],
)
def test_a_degenerate_file_is_audited(text, expected):
    Path("odd.csv").write_text(text + "\n")
    assert expected in dq.audit("odd.csv", failures="rows.parquet")["check"]


def test_metrics_and_tables_named_like_the_audits_own_change_nothing(classes, empty):
    old = classes(1)
    new = old.with_columns(pl.col("uses") * 900, bug=1 - pl.col("bug")).head(250)
    names = {
        "calls": "count",
        "depth": "metric",
        "width": "code",
        "paths": "order",
        "uses": "related",
    }
    for db, renaming in (("plain.duckdb", {}), ("odd.duckdb", names)):
        shutil.copy2("dq.duckdb", db)
        for name, frame in (("select-1", old), ("select-2", new)):
            dq.ingest(frame.rename(renaming), name=name, keep=[*renaming.values()], db=db)
    dq.sql("create table modules (a int); create table pairs (a int)", db="odd.duckdb")
    plain, odd = (dq.audit(db=db) for db in ("plain.duckdb", "odd.duckdb"))
    assert {"drift", "label_flips"} <= set(plain["check"])
    assert odd[:, :5].equals(plain[:, :5])
    assert all(len(dq.sql(query, db="odd.duckdb")) for query in odd["query"])


def test_datasets_too_large_to_hold_have_the_same_findings(sample, monkeypatch):
    names = ["synth_alder_1_1", "synth_rover"]
    held = dq.audit(names)
    monkeypatch.setattr("dq.database.batches._MOST_CELLS_HELD", 100)
    assert dq.audit(names).equals(held)


def test_counts_on_the_nasa_sets_are_those_of_the_other_commands(nasa):
    found = dq.audit()
    fit = dq.validate(suite="ml_ready").filter(pl.col("violations") > 0)
    for check in ("repeated_rows", "inconsistent_rows", "gaps", "constant_metrics"):
        ours = found.filter(check=check).select("dataset", "count").rows()
        assert dict(ours) == dict(fit.filter(rule=check).select("dataset", "violations").rows())
    assert found.row(0)[:3] == ("pc5", "seen_data", "critical")
    assert found["percent"][0] == pytest.approx(91.4, abs=0.1)


def test_it_loads_no_heavy_library(sample):
    arguments = [sys.executable, "-X", "importtime", "-m", "dq", "audit"]
    errors = subprocess.run(arguments, capture_output=True, text=True, check=False).stderr
    loaded = {line.rpartition("|")[2].strip() for line in errors.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"pandas", "scipy", "sklearn", "numba", "great_expectations"}
