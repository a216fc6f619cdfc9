from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dq
from dq import DqError, bundled
from dq.ingestion import metric_names

ROWS = 300


@pytest.fixture
def rng():
    return Random(4)


@pytest.fixture
def classes(rng):
    """Classes whose bug count grows with their size."""
    loc = [1 + int(rng.lognormvariate(4, 1)) for _ in range(ROWS)]
    bug = [rng.randint(1, 4) if rng.random() < size / (size + 250) else 0 for size in loc]
    others = {name: [rng.randint(0, 9) for _ in loc] for name in ("wmc", "cbo", "rfc")}
    return {"loc": loc, **others, "bug": bug}


COPIES = {
    "exact": lambda bug, loc, rng: int(bug > 0),
    "inverted": lambda bug, loc, rng: int(bug == 0),
    "worded": lambda bug, loc, rng: "yes" if bug else "no",
    "scaled": lambda bug, loc, rng: 7 * bug + 3,
    "density": lambda bug, loc, rng: bug / loc,
    "missing when clean": lambda bug, loc, rng: rng.randint(1, 90) if bug else "",
    "flipped": lambda bug, loc, rng: int((bug > 0) != (rng.random() < 0.1)),
    "noisy count": lambda bug, loc, rng: bug if rng.random() < 0.9 else rng.randint(0, 3),
    "jittered flag": lambda bug, loc, rng: (bug > 0) + rng.gauss(0, 0.1),
    "jittered count": lambda bug, loc, rng: bug + rng.gauss(0, 0.1),
}


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_a_copy_of_the_label_is_left_out_whatever_its_name(examine, classes, rng, copy):
    column = [copy(bug, loc, rng) for bug, loc in zip(classes["bug"], classes["loc"], strict=True)]
    found = examine({"q7": column, **classes})
    assert found["metrics"] == ["loc", "wmc", "cbo", "rfc"]
    assert "copy of the label" in found["reasons"]["q7"]


def test_honest_metrics_stay_even_if_rare_or_strong(examine, classes, rng):
    defective = [row for row, bug in enumerate(classes["bug"]) if bug]
    honest = {
        "four_lucky_rows": [int(row in defective[:4]) for row in range(ROWS)],
        "rare": [int(rng.random() < 0.03) for _ in range(ROWS)],
        "is_large": [int(loc > 200) for loc in classes["loc"]],
        "all_different": [loc * 1000 + rng.randrange(1000) for loc in classes["loc"]],
        "sorted": sorted(classes["loc"]),
        "constant": [5] * ROWS,
        "empty": [""] * ROWS,
        "huge": [rng.choice([1e308, -1e308, "inf", 0]) for _ in range(ROWS)],
        "severe_only": [int(bug == 4) for bug in classes["bug"]],
        "good_flag": [int((bug > 0) != (rng.random() < 0.2)) for bug in classes["bug"]],
        "prior_bugs": [bug if rng.random() < 0.9 else 1 for bug in classes["bug"]],
    }
    assert examine(classes | honest)["metrics"][4:] == list(honest)


def test_columns_that_add_up_to_the_label_are_left_out(examine, files):
    found = examine(files / "bug_matrix.csv")
    assert (found["label"], found["size"]) == ("BUGFIX_count", "sm_file_lloc")
    assert found["metrics"] == ["sm_file_lloc", "sm_file_mccc"]


@pytest.mark.parametrize("terms", [2, 7, 40])
@pytest.mark.parametrize("options", [{}, {"label": False}], ids=str)
def test_they_are_left_out_under_any_names_and_with_no_label(examine, classes, rng, terms, options):
    picks = [[rng.randrange(terms) for _ in range(bug)] for bug in classes["bug"]]
    group = {f"q{term}": [row.count(term) for row in picks] for term in range(terms)}
    assert examine(classes | group, **options)["metrics"] == ["loc", "wmc", "cbo", "rfc"]


def test_a_column_for_each_row_adds_up_to_any_label_and_stays(examine):
    one_hot = {f"q{column}": [int(row == column) for row in range(60)] for column in range(60)}
    assert len(examine(one_hot | {"bug": [1, 0, 0] * 20})["metrics"]) == 60


@pytest.mark.parametrize("seed", range(6))
def test_shuffled_labels_change_no_role(examine, seed):
    rng = Random(seed)
    rows = rng.choice([15, 80, 1200])
    columns = {
        f"q{number}": [int(rng.paretovariate(rng.choice([1, 3, 9]))) - 1 for _ in range(rows)]
        for number in range(rng.choice([5, 30, 250]))
    }
    # Only some samples of rows show these values to be dates.
    columns["rare"] = [20190228 if row % 300 else 5 for row in range(1, rows + 1)]
    bug = [int(rng.random() < 0.2) for _ in range(rows)]
    shuffles = (rng.sample(bug, rows) for _ in range(2))
    first, second = (examine(columns | {"bug": each}, time=False)["roles"] for each in shuffles)
    assert first == second


def test_with_no_label_a_column_that_looks_like_one_is_no_metric(examine, files, classes):
    assert examine(files / "has_issue.csv")["label"] == "has_issue"
    found = examine(files / "has_issue.csv", label=False)
    assert (found["label"], found["metrics"]) == (None, ["wmc", "loc", "cbo"])
    answers = ["Y" if bug else "N" for bug in classes["bug"]]
    last = {"loc": classes["loc"], "q": classes["bug"], "Fehler": answers}
    assert examine(last, label=False)["metrics"] == ["loc"]
    assert examine(last, label=False, keep="Fehler")["metrics"] == ["loc", "q", "fehler"]


def test_a_metric_that_fits_a_few_labels_by_chance_stays(examine):
    assert examine({"a": [1, 0, 0, 1, 0, 0], "bug": [1, 0, 0, 1, 0, 0]})["metrics"] == ["a"]


def test_a_copy_is_found_in_a_file_larger_than_the_sample(examine):
    bug = [int(row % 400 == 0) for row in range(12_000)]
    loc = [row % 97 for row in range(12_000)]
    found = examine({"loc": loc, "q": bug, "r": range(12_000), "bug": bug})
    assert (found["metrics"], found["identifiers"]) == (["loc"], ["r"])


IDENTIFIERS = {
    "counter": lambda rng: range(ROWS),
    "shuffled": lambda rng: rng.sample(range(500, 500 + ROWS), ROWS),
    "with gaps": lambda rng: sorted(rng.sample(range(9 * ROWS), ROWS)),
    "six digits": lambda rng: rng.sample(range(100_000, 999_999), ROWS),
    "date": lambda rng: [20190000 + 100 * rng.randint(1, 12) + 28 for _ in range(ROWS)],
    "epoch": lambda rng: [1_600_000_000 + 86400 * rng.randrange(40) for _ in range(ROWS)],
    "version": lambda rng: [1.2] * 100 + [1.4] * 120 + [2.0] * 80,
}


@pytest.mark.parametrize("values", IDENTIFIERS.values(), ids=IDENTIFIERS)
def test_numbers_that_name_rows_are_identifiers_whatever_their_name(examine, classes, rng, values):
    found = examine(classes | {"q7": values(rng)})
    assert (found["metrics"], found["identifiers"]) == (["loc", "wmc", "cbo", "rfc"], ["q7"])


def test_names_sort_outcomes_and_identifiers_from_history_and_lookalikes(examine):
    kept = [
        "numberOfBugsFoundUntil:",
        "pre",
        "fix",
        "prev_defects",
        "BUGFIXES",
        "NR",
        "debug_calls",
    ]
    kept += ["CountDeclMethodDefault", "is_valid", "numberOfVersionsUntil:", "halstead_bugs"]
    leaks = ["RealBugCount", "HeuBug", "majorBugs", "CRITICALBUGS", "ERROR_DENSITY", "post"]
    ids = ["ID", "commit_id", "transactionid", "Unnamed: 0", "version", "author_date", "MODULE"]
    found = examine({name: [3, 0] for name in [*kept, *leaks, *ids, "RealBug"]}, label="RealBug")
    assert [name for name, reason in found["reasons"].items() if not reason] == [*kept, "RealBug"]
    assert sorted(found["identifiers"]) == sorted(ids)


def test_class_is_a_name_in_the_output_of_the_ck_tool(examine):
    found = examine(bundled.DATA / "sample/unlabelled/class.csv")
    assert (found["label"], found["identifiers"], found["size"]) == (None, ["class", "file"], "loc")
    assert found["reasons"]["type"] == "text"


def test_yes_and_no_become_a_metric_of_ones_and_zeros(examine):
    found = examine({"fix": ["TRUE", "FALSE", ""], "loc": [1, 2, 3], "bug": [0, 0, 1]})
    assert found["rows"] == [(1, 1), (0, 2), (None, 3)]


def test_every_role_can_be_chosen_by_either_spelling(examine, classes):
    columns = classes | {"v(g)": classes["rfc"], "Serial": range(ROWS), "Oops": classes["bug"]}
    found = examine(
        columns,
        label="oops",
        size="CYCLOMATIC_COMPLEXITY",
        ids=("WMC",),
        keep=("serial",),
        drop=("Cbo",),
        project="My Shop",
    )
    assert found["metrics"] == ["loc", "rfc", "cyclomatic_complexity", "serial"]
    roles = [found[key] for key in ("label", "size", "identifiers", "project")]
    assert roles == ["Oops", "cyclomatic_complexity", ["wmc"], "my_shop"]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"label": "bgu"}, "no column named 'bgu'. Did you mean bug"),
        ({"size": "file"}, "holds text"),
        ({"label": "bug", "keep": ("bug",)}, "two roles"),
        ({"keep": ("loc",), "drop": ("loc",)}, "two roles"),
        ({"drop": ("loc",)}, "No column is a metric"),
    ],
)
def test_a_choice_that_cannot_be_met_is_refused(examine, choices, message):
    with pytest.raises(DqError, match=message):
        examine({"file": ["a", "b"], "loc": [1, 2], "bug": [0, 1]}, **choices)


def test_awkward_column_names_become_distinct_metrics(examine):
    awkward = ["order", 'a"b', "a b", "raw", "cell", "metric", "label_", "*", "???", "größe"]
    awkward += ["lcom*", "lcom", "Defective", "row id"]
    columns = {name: [n, 0] for n, name in enumerate(awkward)} | {"bug": [1, 0]}
    found = examine(columns, label="bug", keep=("label_", "Defective", "row id"))
    assert found["rows"][0] == tuple(range(len(awkward)))
    assert found["metrics"][:3] == ["order", "a_b", "a_b_2"]
    assert found["metrics"][-4:] == ["lcom_star", "lcom", "defective_2", "row_id_2"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sets(st.sampled_from(["a", "A", "a_2", "a 2", "a_3", "Row_ID", "defective"]) | st.text()))
def test_metric_names_never_collide(columns):
    metrics = metric_names.distinct(metric_names.canonical(sorted(columns), {})).values()
    assert len({*metrics, "row_id", "defective"}) == len(columns) + 2
    assert all(metric and metric == metric.lower() for metric in metrics)


def test_single_letters_are_halstead_metrics_only_in_a_promise_file(examine):
    columns = {"loc": [1, 2], "N": [3, 4], "v": [5, 6]}
    assert examine(columns)["metrics"] == ["loc", "n", "v"]
    promise = examine(columns | {"v.g.": [1, 1], "uniq_Op": [2, 2]})
    assert promise["metrics"][:3] == ["loc_total", "halstead_length", "halstead_volume"]


def test_a_file_of_names_adds_spellings_for_metrics_and_labels(write):
    Path("names.csv").write_text("name,metric\nZeilen,loc\nFehler,bug\n")
    [row] = dq.ingest(write("shop.csv", FEHLER=[0, 2], Zeilen=[5, 6]), names="names.csv").to_dicts()
    assert (row["size"], row["label"], row["defective"]) == ("loc", "FEHLER", 1)
    Path("names.csv").write_text("name,metric\nZeilen\n")
    with pytest.raises(DqError, match=r"names\.csv, line 2"):
        dq.ingest("shop.csv", names="names.csv")


def test_places_in_the_source_and_predictions_are_not_metrics(examine):
    others = ["Line", "Column", "EndColumn", "startLineNo", "line_end", "row.names"]
    others += ["glm_probability", "predicted_bugs"]
    found = examine({name: [3, 0] for name in ["lines", "LineComment", *others]})
    assert (found["label"], found["metrics"]) == (None, ["lines", "linecomment"])


@pytest.mark.parametrize(
    ("metrics", "size"),
    [
        (["LDHH_numberOfLinesOfCode", "ck_oo_numberOfLinesOfCode"], "ck_oo_numberoflinesofcode"),
        (["avg_lines_of_code", "Lines of Code"], "lines_of_code"),
        (["CLOC", "LLOC"], "lloc"),
        (["LLOC", "LOC"], "loc"),
    ],
)
def test_the_size_is_a_count_of_lines_and_not_a_statistic_of_one(examine, metrics, size):
    assert examine({name: [3, 0] for name in metrics})["size"] == size
