"""The view `modules`: each row's name, time, effort and bug count."""

from datetime import date, datetime, timedelta, timezone
from pathlib import Path
from random import Random

import polars as pl
import pytest

import dq
from dq import DqError

TWO = {"loc": [10, 20], "bug": [0, 3]}
NINE = datetime(2020, 3, 25, 9)


def test_the_view_has_its_types_and_nulls_where_the_file_says_nothing(write, query):
    dq.ingest(write("shop.csv", wmc=[1, 2], bug=[0, 1]))
    assert query("select column_name, column_type from (describe shop.modules)") == [
        ("row_id", "BIGINT"),
        ("module", "VARCHAR"),
        ("time", "TIMESTAMP"),
        ("effort", "DOUBLE"),
        ("bugs", "BIGINT"),
    ]
    assert query("from shop.modules") == [(1, None, None, None, None), (2, None, None, None, None)]


def test_the_view_follows_an_edit_and_a_gap_in_the_size_stays_a_gap(write, query):
    dq.ingest(write("shop.csv", file=["a.c", "b.c"], loc=[10, ""], bug=[0, 3]))
    dq.sql("update shop.raw set file = 'c.c' where row_id = 2")
    assert query("from shop.modules") == [(1, "a.c", None, 10, 0), (2, "c.c", None, None, 3)]


@pytest.mark.parametrize(
    ("columns", "first", "level"),
    [
        ({"File": ["a.c", "b.c"]}, "a.c", "file"),
        ({"file": ["A.java"] * 2, "class": ["p.A", "p.B"]}, "p.A", "class"),
        ({"path": ["p/A.java", "q/A.java"], "class": ["A", "B"]}, "p/A.java::A", "class"),
        ({"file": ["a.c", "b.c"], "function": ["main"] * 2}, "a.c::main", "function"),
        ({"commit": ["3f2a9c1", "e83c516"]}, "3f2a9c1", "change"),
        ({"commit": ["3f2a9c1", "e83c516"], "file": ["a.c", "b.c"]}, "a.c", "file"),
        ({"Datei": ["src/a.c", "src/b.c"]}, "src/a.c", None),
        ({"module": [7, 8]}, None, None),
        ({"name": ["module_1", "module_2"]}, None, None),
        ({"name": ["shop", "shop"]}, None, None),
        ({"author": ["Ann", "Bo"], "mail": ["a@example.org", "b@example.org"]}, None, None),
    ],
    ids=str,
)
def test_a_module_is_named_only_by_what_lasts_across_releases(examine, columns, first, level):
    found = examine(columns | TWO)
    assert (found["module"][0], found["level"]) == (first, level)


def test_the_module_can_be_chosen(examine):
    found = examine({"file": ["a", "b"], "part": ["07", "08"], **TWO}, module=["file", "PART"])
    assert (found["module"], found["metrics"]) == (["a::07", "b::08"], ["loc"])


@pytest.mark.parametrize(
    "text",
    [
        "2020-03-25T09:00:00Z",
        "2020-03-25T11:00:00.000+02:00",
        "2020-03-25 04:00:00 -0500",
        "2020-03-25 14:30+0530",
        "2020-03-25 09:00:00 UTC",
        "20200325T090000Z",
        "2020/3/25 9:00",
        "25/03/2020 09:00",
        "3/25/2020 9:00:00 AM",
        "25.03.2020 09:00",
        "25/Mar/20 9:00 AM",
        "March 25th, 2020 at 9:00 am",
        "Wed Mar 25 10:00:00 2020 +0100",
        "Wed, 25 Mar 2020 10:00:00 +0100",
        "Wed Mar 25 10:00:00 CET 2020",
        "1585126800",
        "1585126800000",
        "1585126800 +0100",
        "43915.375",
        "20200325090000",
    ],
)
def test_each_spelling_of_a_time_is_read(examine, text):
    assert examine({"when": [text, ""], **TWO}, time="when")["time"] == [NINE, None]


@pytest.mark.parametrize(
    "pattern",
    [
        "%d/%m/%y %H:%M",
        "%m/%d/%y %I:%M %p",
        "%d-%b-%Y %H:%M %z",
        "%B %d, %Y %H:%M",
        "%d.%m.%y %H:%M",
    ],
)
def test_a_column_of_dates_is_found_and_read_whatever_its_name(examine, pattern):
    rng = Random(pattern)
    times = [NINE + timedelta(minutes=rng.randrange(10**6)) for _ in range(40)]
    zone = timezone(timedelta(hours=-7 * ("%z" in pattern)))
    texts = [(time + zone.utcoffset(None)).replace(tzinfo=zone).strftime(pattern) for time in times]
    assert examine({"q": texts, "loc": [5] * 40, "bug": [0, 1] * 20})["time"] == times


def test_the_times_of_a_frame_are_read(query):
    times = pl.Series([NINE, NINE + timedelta(1)]).dt.replace_time_zone("Europe/Paris")
    dq.ingest(pl.DataFrame({"date": times, **TWO}), name="shop")
    assert query("select min(time) from shop.modules") == [(NINE - timedelta(hours=1),)]


def test_an_ambiguous_date_names_the_ways_out(examine):
    columns = {"date": ["01/02/2020", "03/04/2020"], **TWO}
    with pytest.raises(DqError, match=r"01/02/2020.*format dmy or --time-format mdy.*--no-time"):
        examine(columns)
    assert examine(columns, time_format="dmy")["time"][0] == datetime(2020, 2, 1)
    assert examine(columns, time_format="%m/%d/%Y")["time"][0] == datetime(2020, 1, 2)
    assert (
        examine(columns, time=False)["time"] == examine(columns, label=False)["time"] == [None] * 2
    )
    assert examine({"date": ["01.02.2020", "03.04.2020"], **TWO})["time"][0] == datetime(2020, 2, 1)


@pytest.mark.parametrize(
    ("dates", "options", "message"),
    [
        (["2020-01-01", "2020-02-30", "2020-03-01"], {}, r"'2020-02-30' \(row 2\)"),
        (["25/03/2020", "03/25/2020", "26/03/2020"], {}, r"'03/25/2020' \(row 2\)"),
        ([1, 2, 3], {"time": "date"}, "cannot read as a date"),
        ([1, 2, 3], {"time_format": "dym"}, "Did you mean"),
        ([1, 2, 3], {"time_format": "%Q"}, "no pattern"),
        ([1, 2, 3], {"released": "01/02/2020"}, "more than one day"),
        ([1, 2, 3], {"released": "soon"}, "not a date"),
    ],
)
def test_a_date_that_cannot_be_read_is_named(examine, dates, options, message):
    with pytest.raises(DqError, match=message):
        examine({"date": dates, "loc": [1, 2, 3], "bug": [0, 1, 0]}, **options)


@pytest.mark.parametrize("name", ["fix_date", "closed_at", "last_modified_date"])
def test_the_date_of_a_fix_or_an_edit_is_not_the_time_of_the_row(examine, name):
    assert examine({name: ["2020-01-01", "2020-02-01"], **TWO})["time_column"] is None


def test_the_release_has_a_date_if_the_user_or_every_row_gives_one(examine):
    assert examine(TWO, released="25 March 2020")["released"] == date(2020, 3, 25)
    assert examine(TWO, released=date(2020, 3, 1))["released"] == date(2020, 3, 1)
    found = examine({"release_date": ["2020-03-25"] * 2, **TWO})
    assert (found["released"], found["time_column"]) == (date(2020, 3, 25), None)
    assert examine({"export_date": ["2020-03-25"] * 2, **TWO})["released"] is None


@pytest.mark.parametrize(
    ("effort", "expected"),
    [
        ("loc + 2 * cyclomatic_complexity -- why not", [12, 24]),
        ("v(g)", [1, 2]),
        ('case when "v(g)" > 1 then sqrt(LOC * 5) else coalesce(null, -1) end', [None, 10]),
    ],
)
def test_the_effort_is_an_expression_in_either_spelling(examine, effort, expected):
    assert examine({"v(g)": [1, 2], **TWO}, effort=effort)["effort"] == expected


@pytest.mark.parametrize(
    "effort",
    [
        "(select length(content) from read_text('shop.csv'))",
        "loc in (from 'shop.csv')",
        "1; copy (select 1) to 'written.csv'",
        "1) as effort from raw; copy (select 1) to 'written.csv'; select (1",
        "length(current_setting('home_directory'))",
        "sum(loc) over ()",
        "random()",
        "lco",
        "1 / (1 + bug)",
        "file",
    ],
)
def test_an_effort_that_is_more_than_arithmetic_on_metrics_is_refused(examine, effort):
    with pytest.raises(DqError, match="The effort"):
        examine({"file": ["a.c", "b.c"], **TWO}, effort=effort)
    assert not Path("written.csv").exists()


def test_the_effort_of_a_change_is_its_churn_and_never_its_size(examine):
    change = {"commit": ["3f2a9c1", "e83c516"], "lt": [900, 800], "bug": [0, 1]}
    assert examine(change)["effort"] == [None, None]
    assert examine(change | {"la": [1, 2], "ld": [3, 4]})["effort"] == [4, 6]
    assert examine(change | {"lines_added": [1, 2], "deletions": [3, 4]})["effort"] == [4, 6]


def test_what_fills_the_view_counts_in_the_data_hash(write, query):
    file = write("shop.csv", file=["a.c", "b.c"], date=["2020-01-01", "2020-02-01"], **TWO)
    hashes = []
    for options in ({}, {}, {"time": False}, {"effort": "2 * loc"}, {"released": "2020-03-01"}):
        dq.ingest(file, replace=True, **options)
        hashes += query("select data_hash from datasets")
    assert hashes[0] == hashes[1]
    assert len(set(hashes)) == 4
