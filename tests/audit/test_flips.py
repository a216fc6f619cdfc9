"""Label flips, against the verdicts of Liu et al. (2021), and the recipe that removes them."""

import polars as pl
import pytest

import dq
from dq import database, ingestion
from dq.database import batches, catalog
from dq.leakage import unchanged

PLACE = pl.int_range(pl.len())
LEAST = {"jureczko": (0.90, 0.85), "jira": (0.80, 0.83)}


def flips(con, names):
    """The dataset and row of each module whose label differs in another release."""
    pairs = con.sql(
        "select a.dataset, b.dataset from datasets a join datasets b using (project) "
        "where a.dataset <> b.dataset"
    ).fetchall()
    with unchanged.named_modules(con, batches.of(con, names)) as modules:
        same = modules.same(modules.comparisons(pairs).select("dataset", "related", metrics="own"))
        return set(same.filter("is_flipped").select("dataset, row_id").fetchall())


@pytest.mark.parametrize("collection", LEAST)
def test_flips_agree_with_those_found_in_the_source_code(data, collection):
    verdicts = pl.read_csv(data / "label_flips.csv")
    verdicts = verdicts.filter(pl.col("file").str.starts_with(collection))
    names = {file: catalog.dataset_name((data / file).stem) for file in {*verdicts["file"]}}
    with database.scratch() as con:
        ingestion.read_together(con, [data / file for file in names], None)
        assert con.sql("select count(kind) from column_roles").fetchall() != [(0,)]
        by_layout = flips(con, sorted(names.values()))
        con.execute("update column_roles set kind = null")
        inferred = flips(con, sorted(names.values()))
    assert by_layout != inferred
    rows = verdicts.with_columns(pl.col("file").replace(names))
    true, unknown = (set(rows.filter(verdict=v)[:, :2].rows()) for v in ("flipped", "unknown"))
    for found in (by_layout, inferred):
        hits = len(found & true)
        precision, recall = hits / len(found - unknown), hits / len(true)
        assert precision >= LEAST[collection][0]
        assert recall >= LEAST[collection][1]


def flipped(frame, rows):
    is_chosen = (PLACE + 1).is_in(rows)
    return frame.with_columns(
        pl.when(is_chosen).then(1 - pl.col("bug")).otherwise("bug").alias("bug")
    )


@pytest.fixture
def releases(classes, built_once):
    """Half the classes never change. Rows 1 to 3 flip in release 2, and 11 and 12 in release 3."""
    frames = [
        pl.concat([classes(1).head(200), classes(seed).with_columns(classes(1)["class"])[200:]])
        for seed in (1, 2, 3)
    ]
    frames = [*map(flipped, frames, ([], [1, 2, 3], [11, 12]))]

    def build(db):
        for number, frame in enumerate(frames, start=1):
            dq.ingest(frame, name=f"shop-{number}", db=db)
        dq.clean(recipe="no_flips", db=db)

    built_once("flipping_releases", build)
    return frames


def removed(dataset):
    return sorted(dq.load(dataset, "no_flips_removed")["row_id"])


def test_the_recipe_removes_a_row_only_for_a_conflict_with_an_earlier_release(releases):
    assert [removed(f"shop_{number}") for number in (1, 2, 3)] == [[], [1, 2, 3], [1, 2, 3, 11, 12]]
    assert len(dq.load("shop_2", "no_flips")) == 397
    flips = dq.audit().filter(check="label_flips")
    assert flips["count"].to_list() == [5, 5, 5]
    assert [dq.sql(query)["row_id"].n_unique() for query in flips["query"]] == [5, 5, 5]


def test_the_recipe_outlasts_a_change_to_another_project(releases, classes):
    dq.ingest(classes(9), name="mill", released="2001-01-01")
    assert removed("shop_2") == [1, 2, 3]


@pytest.mark.parametrize("change", ["delete from dq_sql_files", "update shop_2.raw set bug = 1"])
def test_folds_of_a_recipe_that_is_out_of_date_lock_nobody_out(releases, classes, change, caplog):
    dq.folds(["shop_2", "shop_3"], view="no_flips")
    dq.folds("shop_1")
    dq.ingest(classes(4), name="shop-4")
    dq.sql(change)
    assert len(dq.load("shop_2", "prepared")) == 400
    assert "Dropped the folds of shop_2.no_flips" in caplog.text
    assert "dq clean --recipe no_flips" in caplog.text
    assert len(dq.load("shop_1", "folds")) > 0
    assert len(dq.clean(recipe="no_flips")) == 4


def test_a_dataset_alone_in_its_project_is_compared_with_any_of_an_earlier_date(empty, classes):
    dq.ingest(flipped(classes(1), [7]), name="late", released="2003-01-01")
    dq.clean(recipe="no_flips")
    dq.ingest(classes(1), name="early", released="2002-01-01")
    with pytest.raises(dq.DqError, match="dq clean --recipe no_flips"):
        removed("late")
    dq.clean(recipe="no_flips")
    assert removed("late") == [7]


def test_the_labels_of_a_test_release_pick_no_row(releases):
    def predictions():
        pools = dq.experiment(
            train="shop_2", test="shop_3", method="naive", train_view="no_flips", allow_overlap=True
        )
        assert pools.filter(method="naive")["pool_rows"].item() == 397
        return dq.sql(
            "select row_id, score from experiment_predictions where method = 'naive' "
            "qualify experiment = max(experiment) over () order by row_id"
        )

    before = predictions()
    dq.ingest(flipped(releases[2], [*range(1, 150)]), name="shop-3", replace=True)
    with pytest.raises(dq.DqError, match="dq clean --recipe no_flips"):
        dq.load("shop_2", "no_flips")
    dq.clean(recipe="no_flips")
    assert len(before) == 400
    assert predictions().equals(before)


@pytest.mark.parametrize(
    "options",
    [{"train": "shop_2", "test": "shop_1", "train_view": "no_flips"}, {"view": "no_flips"}],
)
def test_a_use_of_the_recipe_in_which_test_labels_pick_rows_is_refused(releases, options):
    with pytest.raises(dq.DqError, match="labels"):
        dq.experiment(**options)


def test_a_metric_of_unknown_kind_that_changes_by_itself_hides_no_flip(classes, audit_of):
    old, new = classes(1), classes(2).with_columns(classes(1)["class"])
    new = flipped(pl.concat([old.head(200), new[200:]]), [1, 2, 3])
    found = audit_of(
        shop_1=old.with_columns(commits=PLACE % 7),
        shop_2=new.with_columns(commits=PLACE % 5).select(pl.all().reverse())[:, ::-1],
    ).filter(dataset="shop_2")
    counts = dict(found.select("check", "count").rows())
    assert (counts["label_flips"], counts["unchanged_modules"]) == (3, 200)
    assert dq.overlap(train="shop-1.csv", test="shop-2.csv")["unchanged"].item() == 200
