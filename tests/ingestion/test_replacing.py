import pytest

import dq
from dq import DqError

COLUMNS = {"wmc": [1, 2], "churn": [5, 6], "loc": [10, 20], "bug": [0, 1]}
CHANGED = COLUMNS | {"loc": [30, 40]}


@pytest.fixture
def corrected(empty, write):
    """A folder of a and b, ingested with options, and then a correction to a."""
    write("in/a.csv", **COLUMNS)
    write("in/b.csv", **COLUMNS)
    dq.ingest("in", project="shop", drop="churn")
    dq.sql("update a.raw set loc = 11 where row_id = 1")


def test_only_a_changed_file_is_replaced_and_it_keeps_its_options(corrected, write, query):
    write("in/b.csv", **CHANGED)
    done = dq.ingest("in", replace=True).select("dataset", "status", "project", "metrics")
    assert done.rows() == [("a", "unchanged", "shop", 2), ("b", "replaced", "shop", 2)]
    assert query("select min(a.loc), min(b.loc) from a.raw as a, b.raw as b") == [(11, 30)]


@pytest.mark.parametrize("sources", ["in", ["in/a.csv", "in/b.csv"]], ids=str)
def test_an_edit_goes_only_if_its_file_is_named_alone(corrected, write, query, sources, caplog):
    with pytest.raises(DqError, match=r"a was edited.*a\.csv on its own"):
        dq.ingest(sources, replace=True, drop="wmc")
    write("in/a.csv", **CHANGED)
    with pytest.raises(DqError, match="a was edited"):
        dq.ingest(sources, replace=True)
    assert query("select min(loc) from a.raw") == [(11,)]
    assert dq.ingest("in/a.csv", replace=True)["project"].item() == "shop"
    assert query("select min(loc) from a.raw") == [(30,)]
    assert "discards the edits" in caplog.text


def test_a_new_option_joins_the_earlier_ones_or_overrules_them(corrected):
    assert dq.ingest("in/b.csv", replace=True, drop="wmc")["left_out"].item().to_list() == [
        "wmc",
        "churn",
    ]
    assert dq.ingest("in/b.csv", replace=True, keep="churn")["left_out"].item().to_list() == ["wmc"]


def test_an_option_that_no_longer_fits_says_how_to_start_afresh(corrected, write):
    write("in/b.csv", loc=[1, 2])
    with pytest.raises(DqError, match=r"churn.*dq remove b"):
        dq.ingest("in", replace=True)


def test_another_file_under_the_name_inherits_nothing(corrected, write):
    assert dq.ingest(write("c.csv", **CHANGED), name="b", replace=True)["metrics"].item() == 3
