import gzip
import json

import pandas as pd
import pytest

from dq import readers

FRAME = pd.DataFrame({"file": ["é.c", "b.c"], "loc": [10, 90], "ratio": [0.5, None]})
RECORDS = FRAME.to_json(orient="records")
LINES = FRAME.to_json(orient="records", lines=True)
FORMS = {
    "records.json": RECORDS,
    "from PowerShell.json": RECORDS.encode("utf-16"),
    "wrapped.json": f'{{"tool": "t", "tags": ["x"], "rows": {RECORDS}}}',
    "from pandas.json": FRAME.to_json(),
    "with a schema.json": FRAME.to_json(orient="table", index=False),
    "columns.json": json.dumps(FRAME.to_dict("list")),
    "lines.json": LINES,
    "list.jsonl": RECORDS,
    "lines.ndjson": LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "lines.jsonl.gz": gzip.compress(LINES.encode()),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_table(read, name):
    table = read(FORMS[name], name)
    assert table.columns == {"file": "VARCHAR", "loc": "BIGINT", "ratio": "DOUBLE"}
    assert table.rows == [("é.c", 10, 0.5), ("b.c", 90, None)]


def test_nested_and_late_keys_are_columns_and_no_digit_is_lost(read):
    table = read('{"version": 1.10, "m": {"id": 9007199254740993}}\n{"bug": true}', "a.jsonl")
    assert list(table.columns) == ["version", "m.id", "bug"]
    assert table.rows == [("1.10", 2**53 + 1, None), (None, None, "true")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '[{"a": 1},\n{"a" 2}]', "not JSON at line 2, character 6"),
        ("a.jsonl", '{"a": 1}\n\n{"a": 2', "line 3: it is not JSON"),
        ("a.json", '[{"a": 1}, {"a": "x"}, {"a": 2}]', "row 2, column 'a': 'x' is not a number"),
        ("a.json", '[{"a": 1, "a": 2}]', "the key 'a' twice"),
        ("a.json", "[[1, 2]]", "row 1: it is no object"),
        ("a.json", '{"a.c": {"loc": 1}}', "not clear which of its parts are the rows"),
        ("a.json", '{"a": [{"x": 1}], "b": [{"x": 2}]}', "not clear which"),
        ("a.json", '{"columns": ["a"], "data": [[1]]}', "not clear which"),
        ("a.json", "\n", "it is empty"),
        ("a.json", "[]", "no rows"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"a":' * 30 + "1" + "}" * 30, "nested too deeply"),
        ("a.json", r'[{"a": "\ud800"}]', "half of a Unicode character"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_refused_with_its_cause(refusal, name, content, cause):
    assert cause in refusal(content, name)


def test_only_json_lines_may_be_large(read, refusal, monkeypatch):
    monkeypatch.setattr(readers.limits, "JSON_BYTES", 10)
    assert "Save it as JSON Lines" in refusal(RECORDS, "a.json")
    assert len(read(LINES, "a.jsonl").rows) == 2
