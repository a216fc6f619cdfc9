"""Each check finds a fault that was planted, its query lists the rows, and its remedy runs."""

import shlex
import shutil
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

import dq
from dq.cli import app
from dq.database import scripts
from dq.notes.audit_checks import CHECKS

PLACE = pl.int_range(pl.len())


def first(rows, **values):
    """Expressions that give the first rows other values."""
    return [
        pl.when(rows > PLACE).then(value).otherwise(name).alias(name)
        for name, value in values.items()
    ]


def renamed(frame):
    return frame.with_columns(pl.col("class") + "Other")


def next_release(frame, other, unchanged):
    """The same classes, of which the first are unchanged and the rest have `other`'s values."""
    return pl.concat([frame.head(unchanged), other.with_columns(frame["class"])[unchanged:]])


def timed(frame):
    days = [date(2020, 1, 1) + timedelta(day) for day in range(len(frame))]
    return frame.with_columns(commit_date=pl.Series(days))


def planted(classes):
    """Datasets by name. No two projects share a seed, so none is related to another by accident."""
    bug, noise = pl.col("bug"), np.random.default_rng(0)
    old, twice, mixed = classes(1), classes(2), classes(3)
    return {
        "sound-1": classes(4),
        "sound-2": next_release(classes(4), classes(5), 0),
        "timely": timed(classes(6)),
        "flips-1": old,
        "flips-2": next_release(old, classes(7), 240).with_columns(first(20, bug=1 - bug)),
        "twice": pl.concat([twice, renamed(twice.head(100))]),
        "mixed": pl.concat([mixed, renamed(mixed.head(7)).with_columns(bug=1 - bug)]),
        "spotless": classes(8).with_columns(bug=0),
        "riddled": classes(9).with_columns(bug=(PLACE >= 20).cast(int)),
        "rare": classes(10).with_columns(bug=(PLACE < 6).cast(int)),
        "jump-1": classes(11),
        "jump-2": next_release(classes(11), classes(12), 0).with_columns(bug=1 - bug),
        "moved-1": classes(13),
        "moved-2": next_release(classes(13), classes(14), 0).with_columns(pl.col("uses") + 2000),
        "fresh": timed(classes(15, 1000)).with_columns(bug * (PLACE < 900)),
        "leaky": classes(16).with_columns(edits=bug * 500 + noise.integers(0, 530, 400)),
        "blank": classes(17).with_columns(first(30, bug=None)),
        "holes": classes(18).with_columns(first(50, depth=None)),
        "negative": classes(19).with_columns(first(5, loc=-3)),
        "coded": classes(20).with_columns(first(4, depth=-1)),
        "huge": classes(21).with_columns(first(3, paths=5_000_000)),
        "flat": classes(22).with_columns(layers=1),
        "echo": classes(23).with_columns(area=pl.col("width") ** 2),
        "random": classes(24, 900).with_columns(bug=(PLACE % 3 == 0).cast(int)),
        "original": classes(25),
        "replica": classes(25),
        "opinions": classes(26)
        .rename({"bug": "RealBug"})
        .with_columns(
            HeuBug=pl.when(PLACE < 33).then(1 - pl.col("RealBug")).otherwise("RealBug"),
            COMM=noise.integers(0, 99, 400),
        ),
        "junk": classes(27)
        .rename({"loc": "LOC_TOTAL", "paths": "v(g)"})
        .with_columns(
            first(1, LOC_TOTAL=1.1, calls=1.1, depth=1.1, width=1.1, uses=1.1, **{"v(g)": 1.4})
        ),
    }


# The dataset, the count that was planted, and its severity. None is a count that chance sets.
EXPECTED = {
    "label_flips": ("flips_2", 20, "warning"),
    "unchanged_modules": ("flips_2", 240, "warning"),
    "repeated_rows": ("twice", 100, "warning"),
    # 200 rows have one twin, which is in another fold nine times in ten.
    "seen_data": ("twice", pytest.approx(180, abs=2), "critical"),
    "inconsistent_rows": ("mixed", 14, "info"),
    "one_class": ("spotless", 400, "critical"),
    "defective_share": ("riddled", 380, "critical"),
    "few_defective": ("rare", 6, "critical"),
    "share_jump": ("jump_2", None, "warning"),
    "drift": ("moved_2", 1, "info"),
    "immature_labels": ("fresh", 100, "warning"),
    "suspect_metrics": ("leaky", 1, "critical"),
    "unlabelled_rows": ("blank", 30, "warning"),
    "gaps": ("holes", 50, "warning"),
    "impossible_values": ("negative", 5, "warning"),
    "doubtful_values": ("coded", 4, "info"),
    "extreme_values": ("huge", 3, "info"),
    "constant_metrics": ("flat", 1, "info"),
    "correlated_metrics": ("echo", 1, "info"),
    "class_overlap": ("random", None, "warning"),
    "copies": ("replica", 400, "warning"),
    "second_label": ("opinions", 33, "info"),
    "faulty_edition": ("junk", 400, "warning"),
}


@pytest.fixture(scope="module")
def audited(tmp_path_factory, classes):
    """The folder of the files, their database, and its findings."""
    folder = tmp_path_factory.mktemp("planted")
    for name, frame in planted(classes).items():
        frame.write_csv(folder / f"{name}.csv")
    db = tmp_path_factory.mktemp("database") / "dq.duckdb"
    dq.ingest(folder, db=db)
    return folder, db, dq.audit(db=db, failures=db.with_name("failures.csv"))


def finding(audited, check):
    return audited[2].filter(check=check, dataset=EXPECTED[check][0]).row(0, named=True)


def test_every_check_has_a_file_a_wording_and_a_planted_fault():
    assert {file.stem for file in scripts.files("audit/checks")} == set(CHECKS) == set(EXPECTED)


@pytest.mark.parametrize("check", EXPECTED)
def test_a_planted_fault_is_found_and_its_query_gives_the_evidence(audited, check):
    (dataset, count, severity), found = EXPECTED[check], finding(audited, check)
    assert found["severity"] == severity
    assert count is None or found["count"] == count
    assert f"{found['count']:,}" in found["finding"]
    rows = dq.sql(found["query"], db=audited[1])
    assert len(rows)
    failures = pl.read_csv(audited[1].with_name("failures.csv"))
    assert failures.columns == ["dataset", "row_id", "module", "check"]
    listed = failures.filter(dataset=dataset, check=check)
    assert len(listed) == found["count"] * CHECKS[check].has_rows
    assert not listed["module"].has_nulls()


def test_no_check_finds_anything_in_sound_data(audited):
    assert audited[2].filter(pl.col("dataset").str.contains("sound|timely|original")).is_empty()


def test_a_second_label_that_agrees_is_no_finding(audit_of, classes):
    frame = classes(1).rename({"bug": "RealBug"})
    assert audit_of(shop=frame.with_columns(HeuBug="RealBug", COMM=PLACE * 37 % 101)).is_empty()


def test_the_rows_of_a_finding_are_those_that_were_planted(audited):
    failures = pl.read_csv(audited[1].with_name("failures.csv"))
    for check in ("label_flips", "gaps", "impossible_values", "extreme_values", "second_label"):
        dataset, count, _ = EXPECTED[check]
        rows = failures.filter(dataset=dataset, check=check)["row_id"]
        assert rows.to_list() == [*range(1, count + 1)]


def test_files_have_the_findings_of_their_datasets_and_leave_no_database(audited):
    assert dq.audit(audited[0], failures="rows.csv").equals(audited[2])
    assert Path("rows.csv").read_bytes() == audited[1].with_name("failures.csv").read_bytes()
    assert [file.name for file in Path().iterdir()] == ["rows.csv"]


def test_a_dataset_alone_has_the_findings_that_it_has_among_others(audited):
    shutil.copy2(audited[1], "dq.duckdb")
    for name in ("flips_2", "moved_2", "replica"):
        assert dq.audit(name).equals(audited[2].filter(dataset=name))


@pytest.mark.parametrize("check", EXPECTED)
def test_the_remedy_runs(audited, check, request):
    if check == "faulty_edition":
        assert request.getfixturevalue("data") / "nasa_mdp"
    shutil.copy2(audited[1], "dq.duckdb")
    for command in finding(audited, check)["remedy"].split(" && "):
        program, *arguments = shlex.split(command)
        quick = ["--repeats", "1", "--folds", "3"] * (arguments[0] == "experiment")
        done = CliRunner().invoke(app, [*arguments, *quick], catch_exceptions=False)
        # These two say with 1 that they found the fault too.
        assert (program, done.exit_code) == (
            "dq",
            int(check in ("unchanged_modules", "impossible_values")),
        )
        assert done.stdout
