import csv
from collections import Counter
from datetime import datetime
from random import Random

import polars as pl
import pytest

from dq import DqError
from dq.database import catalog
from dq.ingestion import downloads, layouts, metric_names

CK = "wmc dit noc cbo rfc lcom ca ce npm lcom3 loc dam moa mfa cam ic cbm amc max_cc avg_cc"
AMBIGUOUS = {"cm1_noheader.csv": ("--no-header", {"header": False})}


def records(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_each_sample_gives_its_rows_label_and_metrics(data, reference, examine):
    for expected in records(reference / "samples.csv"):
        path = data / "samples" / expected["file"]
        remedy, choices = AMBIGUOUS.get(path.name, (None, {}))
        if remedy:
            with pytest.raises(DqError, match=remedy):
                examine(path)
        found = examine(path, **choices)
        identifiers, leaks = (
            set(filter(None, expected[key].split(","))) for key in ("identifiers", "leaks_label")
        )
        assert len(found["rows"]) == int(expected["rows"]), path.name
        assert sum(found["defective"]) == int(expected["defective"]), path.name
        assert expected["label"] in (found["label"], "(last)")
        assert set(found["identifiers"]) == identifiers
        unused = {name for name, reason in found["reasons"].items() if reason}
        assert unused == identifiers | leaks, path.name


def test_each_jureczko_release_keeps_its_20_metrics_under_one_of_38_projects(data, examine):
    projects = set()
    for member in catalog.members("jureczko"):
        found = examine(data / member["file"])
        assert (found["metrics"], found["label"], found["size"]) == (CK.split(), "bug", "loc")
        assert member["dataset"].replace("prop_", "prop").startswith(found["project"])
        projects.add(found["project"])
    assert len(projects) == 38


def test_the_nasa_archives_give_table_1_and_are_known_as_the_originals(nasa, reference, query):
    counts = ("metrics", "rows", "defective")
    assert query(
        "select project, metrics, rows, defective, edition "
        "from datasets join cleansing_summary using (dataset) order by dataset"
    ) == [
        (row["dataset"], *(int(row[count]) for count in counts), "MDP original")
        for row in records(reference / "gray2011.csv")
    ]


@pytest.mark.parametrize("family", ["promise", "softlab"])
def test_each_spelling_of_a_family_maps_to_its_mdp_name(reference, family):
    expected = {
        spelling: row["mdp"].lower() or spelling
        for row in records(reference / "metric_names.csv")
        for spelling in filter(None, row[family].split(", "))
    }
    assert (
        metric_names.canonical(expected, layouts.named(family).facts.get("names", {})) == expected
    )


@pytest.mark.parametrize(
    ("collection", "metrics", "size", "level", "projects"),
    [
        ("aeeem", 71, "numberoflinesofcode", "class", "jdt equinox lucene mylyn pde"),
        ("relink", 26, "countlinecode", "file", "httpd safe zxing"),
        ("softlab", 29, "loc_total", "function", "ar1 ar3 ar4 ar5 ar6"),
        (
            "jira",
            65,
            "countlinecode",
            "file",
            "activemq camel derby groovy hbase hive jruby lucene wicket",
        ),
    ],
)
def test_a_collection_is_pinned_and_has_one_layout(
    data, examine, collection, metrics, size, level, projects
):
    found = [examine(downloads.fetch(member)) for member in catalog.members(collection)]
    facts = {(each["layout"], len(each["metrics"]), each["size"], each["level"]) for each in found}
    assert facts == {(collection, metrics, size, level)}
    assert {each["project"] for each in found} == set(projects.split())
    assert all(kind for each in found for kind in each["kinds"].values())


def test_jira_has_a_second_label_counts_and_three_kinds_of_metric(data, examine):
    found = examine(data / "jira/hive-0.9.0.csv")
    assert (found["label"], found["roles"]["HeuBug"]) == ("RealBug", "second label")
    assert sum(found["defective"]) == sum(map(bool, found["bugs"])) == 283
    assert Counter(found["kinds"].values()) == {"history": 11, "surroundings": 4, "own": 50}
    other = examine(data / "jira/hive-0.9.0.csv", label="HeuBug")
    assert (other["roles"]["RealBug"], other["bugs_sql"]) == ("second label", '"HeuBugCount"')


def test_a_change_of_kamei_has_its_time_and_its_churn_in_lines(data, examine):
    found = examine(data / "kamei/bugzilla.csv")
    # The first row is of 2001/12/12 17:41, and adds 135 lines to three files of 1,442.
    assert (found["level"], found["time"][0]) == ("change", datetime(2001, 12, 12, 17, 41))
    assert found["effort"][0] == pytest.approx(135)
    assert None not in found["time"] + found["effort"]
    assert set(found["module"]) == set(found["bugs"]) == {None}


def test_numbers_and_projects_name_no_module(data, examine):
    mdp = examine(data / "nasa_mdp/kc1_mdp_data.zip")
    assert set(mdp["module"]) == set(examine(data / "jureczko/prop-6.csv")["module"]) == {None}
    assert [bugs > 0 for bugs in mdp["bugs"]] == mdp["defective"]
    assert examine(data / "jureczko/ant-1.7.csv")["module"][0].startswith("org.apache.tools.ant.")


def flagged_under_unknown_names(examine, path):
    known = examine(path)
    names = [f"m{number}" for number in range(len(known["metrics"]))]
    frame = pl.DataFrame(known["rows"], names, orient="row", infer_schema_length=None)
    frame.with_columns(bug=pl.Series(known["defective"])).write_parquet("unknown.parquet")
    kept = examine("unknown.parquet")["metrics"]
    return [
        metric for metric, name in zip(known["metrics"], names, strict=True) if name not in kept
    ]


@pytest.mark.parametrize(
    "file",
    [
        # Of all files of the collections, these have the metrics that come nearest to the label.
        "jureczko/xerces-1.4.csv",
        "jureczko/xalan-2.7.csv",
        "jureczko/pbeans1.csv",
        "jureczko/ckjm.csv",
        "nasa_mdp/mc1_mdp_data.zip",
        "jira/lucene-2.3.0.csv",
        "jira/derby-10.2.1.6.csv",
        "softlab/ar5.arff",
    ],
)
def test_no_metric_of_a_collection_is_left_out_under_an_unknown_name(data, examine, file):
    assert flagged_under_unknown_names(examine, data / file) == []


def test_the_gaps_in_promise_jm1_stay_gaps(data, examine):
    assert sum(None in row for row in examine(data / "samples/promise_jm1.arff")["rows"]) == 5


@pytest.mark.parametrize(
    ("file", "project", "edition", "fault"),
    [
        ("shepperd/original/CM1.arff", "cm1", "MDP original", "Shepperd's original has the same"),
        ("shepperd/original/MW1.arff", "mw1", "Shepperd's original", "lost their fractions"),
        ("shepperd/d1/PC1.arff", "pc1", "Shepperd's D'", "Repeated rows remain"),
        ("shepperd/d2/PC1.arff", "pc1", "Shepperd's D''", "loc_total = 0"),
        ("samples/jm1_shepperd_earlier_Dpp.arff", "jm1", "other D''", "made defective"),
        ("samples/kc2_openml_names.arff", "kc2", "PROMISE", "two junk rows"),
        ("samples/cm1_spaced_header.csv", "cm1", "PROMISE", "mislabelled"),
    ],
)
def test_an_edition_is_known_in_any_order_and_spelling_until_a_value_changes(
    data, examine, write, file, project, edition, fault
):
    original = examine(data / file)
    rows = [[*row, bug] for row, bug in zip(original["rows"], original["defective"], strict=True)]
    Random(1).shuffle(rows)
    header = [*(f"m{number}" for number in range(len(original["metrics"]))), "bug"]

    def disguised():
        columns = zip(header, zip(*rows, strict=True), strict=True)
        return examine(write("anything.csv", **dict(reversed([*columns]))))

    for found in (original, disguised()):
        assert (found["project"], found["edition"]) == (project, edition)
        assert fault in found["edition_note"]
    rows[0][0] += 1
    assert disguised()["edition"] is None


def test_an_unknown_copy_with_the_junk_row_is_traced_to_promise(examine):
    columns = {"loc": [7, 1.1], "v(g)": [2, 1.4], "ev(g)": [1, 1.4], "defects": ["true", "false"]}
    assert examine(columns)["edition"] == "derived from PROMISE"
    assert examine(columns | {"loc": [7, 11]})["edition"] is None
