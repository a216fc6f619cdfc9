import csv
import io
import json
import re
import subprocess
import sys

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from sklearn.dummy import DummyClassifier

import dq
from dq.presentation import cells, formats

quick = settings(derandomize=True, max_examples=150, deadline=None)
awkward = st.text("ab_ 1|*`[]()<>&#\\{}$%~^!=+-@\"',\n", min_size=1, max_size=12)


def test_json_has_full_precision_and_no_nan():
    table = pl.DataFrame({"a": [0.1 + 0.2, None], "b": [[float("nan")], [float("inf")]]})
    assert json.loads(formats.as_json(table)) == [
        {"a": 0.30000000000000004, "b": [None]},
        {"a": None, "b": [None]},
    ]


@quick
@given(awkward)
def test_no_text_in_csv_is_a_formula_but_negative_numbers_stay_numbers(text):
    header, row = csv.reader(io.StringIO(formats.as_csv(pl.DataFrame({text: [text], "n": -1.5}))))
    assert header[0] == row[0] == ("'" + text if text[0] in "=+-@" else text)
    assert row[1] == "-1.5"


@quick
@given(awkward.filter(str.strip))
def test_markdown_renders_any_text_as_that_text_in_one_cell(text):
    tokens = (
        MarkdownIt()
        .enable(["table", "strikethrough"])
        .parse(formats.as_markdown(cells.plain(pl.DataFrame({"a": [text], "b": "end"}))))
    )
    *_, cell, last = (token.children for token in tokens if token.type == "inline")
    assert [child.type for child in cell] == ["text"]
    assert (cell[0].content, last[0].content) == (" ".join(text.splitlines()).strip(), "end")


@quick
@given(awkward)
def test_latex_leaves_no_special_character_bare(text):
    row = (
        formats.FOR_READERS["latex"](cells.plain(pl.DataFrame({"a": [text]})))
        .splitlines()[4]
        .removesuffix(r" \\")
    )
    escapes = (
        r"\\[&%$#_{}]|\\text(backslash|ascii\w+|less|greater|bar|quotedbl)\{\}|\{[\[*]\}|^\$-\$"
    )
    assert not set(re.sub(escapes, "", row)) & set("\\&%$#_{}~^<>|[*")


def test_the_terminal_shows_markup_and_escape_codes_as_text(sample, run):
    shown = run(
        "sql", """select '[red]x[/blue] :smile:' || chr(27) || '[2J' as "[bold]a" """
    ).stdout
    assert "[bold]a" in shown
    assert "[red]x[/blue] :smile:\\x1b[2J" in shown


def test_a_wide_table_fits_100_columns_and_cuts_no_value(sample, run):
    columns = ", ".join(f"{1_000_000 + i} as some_long_name_{i}" for i in range(40))
    shown = run("sql", f"select {columns}").stdout
    assert max(map(len, shown.splitlines())) <= 100
    assert all(str(1_000_000 + i) in shown for i in range(40))


def test_json_keeps_columns_of_one_name_and_maps_with_any_keys(sample, run):
    query = "select 1 as a, 2 as a, map {date '2020-01-31': 3} as m"
    [row] = run("sql", query, "--format", "json").json
    assert list(row.values()) == [1, 2, {"2020-01-31": 3}]


def test_a_methods_name_is_text_in_the_title_of_a_markdown_table(sample, run):
    dq.experiment(["synth_birch", "synth_elm"], method=("<b>mine", DummyClassifier()), repeats=1)
    title = run("compare", "--against", "<b>mine", "--format", "markdown").stdout.splitlines()[0]
    assert "Against &lt;b&gt;mine" in MarkdownIt().render(title)


def test_a_query_can_give_types_that_polars_lacks_and_sums_stay_whole(sample, run):
    query = "select interval 2 days as wait, sum(3) as total, 1.5 as share"
    printed = run("sql", query, "--format", "json").stdout
    assert printed == '[{"wait": "2 days", "total": 3, "share": 1.5}]\n'


def test_a_verdict_comes_after_its_table(sample):
    command = [sys.executable, "-m", "dq", "validate", "synth_elm", "--suite", "ck_integrity"]
    printed = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
    assert re.fullmatch(r".*\d+ pass\.", printed.splitlines()[-1])
