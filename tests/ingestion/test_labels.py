import re

import pytest

import dq
from dq import DqError

LOC = [10, 20, 30, 40]
EXPECTED = [True, False, False, True]


@pytest.mark.parametrize(
    ("name", "values", "positive"),
    [
        ("bug", [3, 0, 0, 1], ">= 1"),
        ("Number of Defects", [2.0, 0.0, 0.0, 7.0], ">= 1"),
        ("Defective", ["Y", "N", "N", "Y"], "Y"),
        ("problems", ["yes", "no", "no", "yes"], "yes"),
        ("isDefective", ["buggy", "clean", "clean", "buggy"], "buggy"),
        ("DEFECTS", ["b'true'", "b'false'", "b'false'", "b'true'"], "b'true'"),
        ("defects", ["b'1'", "b'0'", "b'0'", "b'2'"], ">= 1"),
        ("contains_bug", ["TRUE", "False", "FALSE", "TRUE"], "TRUE"),
        ("class", ["faulty", "not faulty", "non-faulty", "faulty"], "faulty"),
        ("label", [1, -1, -1, 1], ">= 1"),
        ("verdict", ["defective", "non_defective", "clean", "defective"], "defective"),
        ("post_release_bugs", [1, 0, 0, 4], ">= 1"),
    ],
)
def test_each_spelling_of_a_label_is_read_in_any_column(examine, name, values, positive):
    found = examine({"wmc": LOC, name: values, "loc": LOC})
    assert (found["label"], found["positive"]) == (name, positive)
    assert found["defective"] == EXPECTED
    assert found["metrics"] == ["wmc", "loc"]


@pytest.mark.parametrize("values", [[1, "", 0, "?"], ["yes", "", "no", "unknown"]])
def test_a_missing_label_is_unknown(examine, values):
    assert examine({"loc": LOC, "bug": values})["defective"] == [True, None, False, None]


def test_a_blank_error_count_is_clean_only_in_an_mdp_file(examine):
    counts = [2, "", "", 1]
    mdp = examine({"MODULE": [7, 8, 9, 10], "LOC_TOTAL": LOC, "ERROR_COUNT": counts})
    assert mdp["defective"] == EXPECTED
    assert examine({"loc": LOC, "error_count": counts})["defective"] == [True, None, None, True]


@pytest.mark.parametrize(
    ("values", "odd", "positive", "expected"),
    [
        (["yes", "no", "maybe", "yes"], "maybe", "YES, maybe", [True, False, True, True]),
        (["high", "low", "", "high"], "high", "high", [True, False, None, True]),
        ([0.5, 0, 0, 2], "0.5", ">0", EXPECTED),
        ([2, 1, 1, 2], "2", "2", EXPECTED),
        ([3, 0, -1, 2], "-1", ">= 2", EXPECTED),
    ],
)
def test_an_unknown_value_is_named_and_positive_settles_it(
    examine, values, odd, positive, expected
):
    columns = {"loc": LOC, "bug": values}
    with pytest.raises(DqError, match=rf"shop\.csv.*bug holds '{re.escape(odd)}'.*--positive"):
        examine(columns)
    assert examine(columns, positive=positive)["defective"] == expected


@pytest.mark.parametrize("positive", ["yse", ">x", "'; drop table raw; --"])
def test_a_positive_that_fits_no_row_is_refused(examine, positive):
    with pytest.raises(DqError, match="does not fit"):
        examine({"loc": LOC, "bug": ["yes", "no", "no", "yes"]}, positive=positive)


def test_two_labels_that_disagree_are_both_named(examine):
    columns = {"loc": LOC, "bugs": [1, 0, 0, 2], "Class": ["Y", "Y", "N", "N"]}
    with pytest.raises(DqError, match=r"--label bugs, --label Class"):
        examine(columns)
    found = examine(columns, label="BUGS")
    assert (found["defective"], found["metrics"]) == (EXPECTED, ["loc"])


def test_a_flag_and_its_count_are_one_label(examine):
    found = examine({"loc": LOC, "bug_count": [3, 0, 0, 1], "buggy": [1, 0, 0, 1]})
    assert (found["label"], found["metrics"]) == ("buggy", ["loc"])


@pytest.mark.parametrize(
    "extra",
    [
        {},
        {"class": ["a.A", "a.A", "a.B", "a.B"]},
        {"hasJavaDoc": ["true", "false", "true", "true"]},
        {"logStatementsQty": [0, 1, 0, 1]},
        {"fix": [0, 1, 0, 1]},
        {"bug_id": [11, 12, 13, 14]},
        {"is_clean": [0, 1, 0, 1]},
        {"bug": ["?", "?", "?", "?"]},
    ],
    ids=str,
)
def test_a_file_with_no_label_is_unlabelled(examine, extra):
    found = examine({"loc": LOC, **extra})
    assert (found["label"], found["defective"]) == (None, [None] * 4)


def test_a_last_column_of_yes_and_no_is_the_label_with_a_warning(examine, caplog):
    assert examine({"loc": LOC, "Fehler": ["Y", "N", "N", "Y"]})["defective"] == EXPECTED
    assert "--no-label" in caplog.text


def test_a_class_of_unknown_words_is_asked_about(examine):
    with pytest.raises(DqError, match=r"'A', 'B'.*--positive"):
        examine({"loc": LOC, "class": ["A", "B", "B", "A"]})


def test_no_label_keeps_the_label_out_of_the_metrics_too(examine):
    found = examine({"loc": LOC, "bug": [1, 0, 0, 1]}, label=False)
    assert (found["label"], found["metrics"]) == (None, ["loc"])


def test_ingest_says_when_no_row_is_clean_and_its_remedy_works(files, caplog):
    [row] = dq.ingest(files / "blank_bugcount.csv").to_dicts()
    dq.sql(re.search(r"no row is clean.*dq sql '(.*)'`", caplog.text)[1])
    clean = dq.sql("select count(*) from blank_bugcount.prepared where not defective").item()
    assert clean == row["rows"] - row["defective"] > 0


def test_a_second_label_is_recorded_and_a_count_is_none(examine):
    columns = {"loc": LOC, "buggy": [1, 0, 0, 1], "n_bugs": [3, 0, 0, 1], "defects": [1, 1, 0, 0]}
    found = examine(columns, label="buggy")
    assert list(found["roles"].values()) == ["metric", "label", "left out", "second label"]
    assert found["bugs"] == [3, 0, 0, 1]


def test_the_label_follows_an_edit_of_raw(write, query):
    dq.ingest(write("shop.csv", loc=LOC, bug=["no", "no", "no", "no"]))
    with dq.database.editing(None) as con:
        con.execute("update shop.raw set bug = ['Buggy', 'no', '?', 'what'][row_id]")
    labels = query("select defective from shop.prepared order by row_id")
    assert labels == [(True,), (False,), (None,), (None,)]


@pytest.mark.parametrize("values", [["nein", "ja", "nein", "nein"], [2, 1, 1, 2], [0.5, 0, 0, 2]])
def test_no_value_is_offered_as_the_positive_one(examine, values):
    with pytest.raises(DqError, match=r"--positive (VALUE|'>LIMIT'),"):
        examine({"loc": LOC, "Fehler": values}, label="Fehler")


def test_a_label_that_is_named_for_the_clean_class_is_asked_about(examine):
    columns = {"loc": LOC, "is_clean": [0, 1, 1, 0]}
    with pytest.raises(DqError, match="--positive VALUE"):
        examine(columns, label="is_clean")
    assert examine(columns, label="is_clean", positive="0")["defective"] == EXPECTED
