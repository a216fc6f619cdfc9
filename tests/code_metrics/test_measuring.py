"""What holds for any source."""

import random
import re
import subprocess
import sys
from operator import length_hint
from pathlib import Path

import polars as pl
import pytest

import dq
from dq.code_metrics import batches, measuring
from dq.code_metrics.characters import CHARACTER_METRICS, LINE_METRICS
from dq.code_metrics.measuring import (
    FUNCTION_METRICS,
    TEXT_METRICS,
    measure_file,
    measure_functions,
)

SOURCE = b'/* a\n\n b */\nint f() {\n\tg("/* no */"); // caf\xc3\xa9\n}\n'


def values(row, names):
    return tuple(row[name] for name in names)


def test_lines_of_a_file():
    assert values(measure_file("a.c", SOURCE), LINE_METRICS) == (6, 3, 2, 1, 2, 1)


def test_characters_are_counted_by_class():
    file = measure_file("a.py", "é1 = 20  # ñ x\n".encode())
    assert values(file, CHARACTER_METRICS) == (15, 1, 3, 1, 6, 3)


def test_halstead_measures_follow_from_the_counts():
    # Operators = + *, and operands x y y 2: volume 7 log2(6), difficulty (3 / 2)(4 / 3).
    file = measure_file("a.py", b"x = y + y * 2")
    names = ["length", "volume", "difficulty", "level", "content", "effort", "prog_time"]
    expected = (7, 18.09, 2, 0.5, 9.05, 36.18, 2.01)
    assert values(file, [f"halstead_{name}" for name in names]) == expected
    assert file["halstead_error_est"] == 0.01


def test_an_inner_function_counts_in_its_file_but_not_in_the_outer_one():
    source = b"def f():\n  def g():\n    if a:\n      h()\n  return g or k\n"
    file, functions = measure_file("a.py", source), measure_functions("a.py", source)
    names = ["first_line", "last_line", "loc_total", "cyclomatic_complexity", "call_pairs"]
    assert [values(row, names) for row in functions] == [(1, 5, 3, 2, 0), (2, 4, 3, 2, 1)]
    assert values(file, [*names[2:], "function_count"]) == (5, 3, 1, 2)


def test_a_name_outlasts_new_overloads_and_renamed_parameters():
    [before] = measure_functions("A.java", b"class A { void f(int a) {} }")
    _, after = measure_functions("A.java", b"class A {\nvoid f() {}\nvoid f(final int b) {} }")
    assert before["function"] == after["function"]


@pytest.mark.parametrize(
    "saved",
    [
        SOURCE.replace(b"\n", b"\r\n"),
        SOURCE[:-1],
        b"\xef\xbb\xbf" + SOURCE,
        SOURCE.decode().encode("latin-1"),
    ],
    ids=["CRLF", "no last newline", "BOM", "Latin-1"],
)
def test_the_way_a_file_is_saved_changes_nothing(saved):
    for measure in (measure_file, measure_functions):
        assert measure("a.c", saved) == measure("a.c", SOURCE)


def measured_names(path, source):
    return {name for name, value in measure_file(path, source).items() if value is not None}


def test_other_text_has_lines_and_characters_alone():
    assert measured_names("notes.txt", SOURCE) == set(TEXT_METRICS)
    assert measure_file("notes.txt", SOURCE)["loc_total"] == 5
    assert measure_functions("notes.txt", SOURCE) == []


@pytest.mark.parametrize(("source", "lines"), [(b"", 0), (b"\n", 1), (b" ", 1), (b"\n\n", 2)])
def test_a_file_without_code_has_none(source, lines):
    names = ["number_of_lines", "loc_blank", "loc_total", "halstead_length"]
    assert values(measure_file("a.go", source), names) == (lines, lines, 0, 0)


def test_a_large_file_is_text_and_a_huge_or_binary_one_is_not_measured():
    assert measured_names("a.c", b"x" * (measuring.LARGEST_PARSED + 1)) == set(TEXT_METRICS)
    assert measured_names("a.c", b"x" * (measuring.LARGEST_COUNTED + 1)) == set()
    assert measured_names("a.c", SOURCE + b"\0") == set()
    assert measure_functions("a.c", SOURCE + b"\0") == []


def test_functions_are_found_among_macros():
    source = b"""API(int) f(int a UNUSED) {
        EACH(x, xs) { if (x) g(); }
    #ifdef A
        if (a) { g(); }
    #endif
    }
    int h(void) { return a && b; }"""
    file, functions = measure_file("a.c", source), measure_functions("a.c", source)
    assert file["has_parse_errors"]
    found = [values(row, ["function", "cyclomatic_complexity"]) for row in functions]
    assert found == [("f", 3), ("h", 2)]


def test_a_keyword_after_a_directive_names_no_function():
    source = b"void f() {\n#if A\nif (a) {}\n#endif\nelse if (b) {}\n}"
    assert [row["function"] for row in measure_functions("a.c", source)] == ["f"]


DEEP = {
    "brackets": ("a.c", b"int f() { return " + b"(" * 20_000 + b"1" + b")" * 20_000 + b"; }", 1),
    "functions": ("a.js", b"function f() {" * 2000 + b"}" * 2000, 2000),
    "chain": ("a.js", b"p" + b".then(x => 1)" * 2000, 2000),
    "indents": ("a.py", b"".join(b" " * n + b"def f(x='a'):\n" for n in range(300)), 300),
    "too many indents": ("a.py", b"".join(b" " * n + b"def f(x='a'):\n" for n in range(600)), 0),
}


@pytest.mark.parametrize("case", DEEP)
def test_deep_nesting(case):
    path, source, functions = DEEP[case]
    assert len({row["function"] for row in measure_functions(path, source)}) == functions


SEEDS = {
    "java": 'class A { int f(int x, T... y) { if (a && g(x)) return b ? 1 : h("s"); } }',
    "py": 'def f(x, *y):\n  "doc"\n  k = lambda: 1\n  return [g(a) for a in f"{x or y}" if a]\n',
    "c": "int *f(int x) {\n#if A\n while (a || g(x)) { } /* c */\n#endif\n}",
    "cpp": "struct A { int f(T& x) { auto k = [](int) { g(); }; for (a : b) h(); } };",
    "cs": 'class A { int P => a ?? g(); void F(params T[] x) { s = $"{h(x)}"; } }',
    "js": "const f = x => g`a${x ?? h()}`; function k() { return () => a ? b : c; }",
    "ts": "class A { f(x?: T) { switch (x) { case 1: g(); } } }",
    "tsx": "const f = () => <p>{a && g()}</p>;",
    "go": "func (a *A) f(x, y int) { k := func() { g() }; if a && b { h() } }",
    "rs": "impl A { fn f(&self) { let k = |x| g(x)?; match a { 1 => h!(), _ => 2 } } }",
}


def damaged_sources(count):
    """The sources above, with tokens lost, repeated, and replaced by odd bytes."""
    draw = random.Random(0)
    odd = [b"\n", b"\r", b"\r\n", b"\xff", b"\xc3\xa9", b"//", b"/*", b'"', b"\\", b"{", b"}"]
    for number in range(count):
        suffix = draw.choice(list(SEEDS))
        words = re.findall(rb"\w+|\W", f"{SEEDS[suffix]}\n".encode() * 2)
        for _ in range(draw.randrange(6)):
            at = draw.randrange(len(words))
            words[at : at + draw.randrange(3)] = draw.choices(words + odd * 3, k=draw.randrange(3))
        yield str(number), f"a.{suffix}", b"".join(words)


def test_functions_have_distinct_names_and_lie_within_their_file():
    for _, path, source in damaged_sources(1000):
        file, functions = measure_file(path, source), measure_functions(path, source)
        lines = source.count(b"\n") + (not source.endswith(b"\n"))
        assert file["number_of_lines"] == lines, source
        assert file["loc_total"] + file["loc_comments"] + file["loc_blank"] == lines, source
        assert file["function_count"] == len(functions), source
        assert len({row["function"] for row in functions}) == len(functions)
        for row in functions:
            assert row["function"], source
            assert 1 <= row["first_line"] <= row["last_line"] <= lines, source
            assert row["number_of_lines"] <= row["last_line"] - row["first_line"] + 1, source


def test_damaged_and_real_functions_break_no_rule(empty):
    real = sorted(Path(dq.__file__).parent.glob("[a-d]*/*.py"))
    blobs = [*damaged_sources(1000), *((file.name, file.name, file.read_bytes()) for file in real)]
    functions = batches.of_functions(blobs)
    assert len(functions) > 2000
    rows = functions.select(*FUNCTION_METRICS, defective=pl.int_range(pl.len()) % 7 == 0)
    dq.ingest(rows, name="mined")
    for suite in ("nasa_integrity", "shepperd"):
        results = dq.validate("mined", suite=suite, view="prepared")
        assert results.filter(pl.col("status") != "pass")["rule"].to_list() == []


def test_batches_keep_order_and_schema_on_any_number_of_cores(monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_BYTES", 1000)
    monkeypatch.setattr(batches, "_WORTH_PROCESSES", 0)
    blobs = [("binary", "a.png", b"\0"), ("text", "a.md", b"a"), *damaged_sources(30)]
    files, functions = batches.of_files(blobs, 2), batches.of_functions(blobs, 2)
    assert (files.schema, functions.schema) == (batches.FILE_SCHEMA, batches.FUNCTION_SCHEMA)
    assert files.equals(batches.of_files(blobs, 1))
    assert functions.equals(batches.of_functions(blobs, 1))
    assert files["blob"].to_list() == [key for key, _, _ in blobs]


def test_blobs_are_read_a_batch_at_a_time(monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_BYTES", 10)
    blobs, unread = iter([("key", "a.txt", b"12345")] * 6), []

    def measure(path, source):
        unread.append(length_hint(blobs))
        return []

    monkeypatch.setattr(batches, "measure_functions", measure)
    batches.of_functions(blobs)
    assert unread == [4, 4, 2, 2, 0, 0]


def test_only_the_grammar_in_use_is_loaded():
    script = (
        "import sys; from dq.code_metrics.measuring import *; measure_file('a.go', b'');"
        "print(*(name for name in sys.modules if name.startswith('tree_sitter_')))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name.partition(".")[0] for name in loaded} == {"tree_sitter_go"}
