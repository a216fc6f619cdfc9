import pytest

HEADER = """% A comment, with an open ' quote
@RELATION 'shop 2'

@Attribute 'file name'\tSTRING
@attribute v(g) real % per module
@attribute seen date "yyyy-MM-dd"
@attribute bug{ 'no bug', yes }
@DATA
"""


@pytest.mark.parametrize(
    "line",
    [
        "a.c,2.5,?,'no bug'",
        "'a.c' , 2.5 , ? , \"no bug\" % checked",
        "a.c\t2.5\t?\t'no bug'",
        "a.c,2.5,,'no bug',",
        "% a comment\n\n  a.c 2.5 ? 'no bug'",
        "{0 a.c, 1 2.5}",
        "{ 3 'no bug', 1 2.5, 2 ?, 0 'a.c' }",
    ],
)
def test_each_spelling_of_a_row_gives_the_same_values(read, line):
    table = read(f"{HEADER}{line}\n", "a.arff")
    assert table.columns == {
        "file name": "VARCHAR",
        "v(g)": "DOUBLE",
        "seen": "VARCHAR",
        "bug": "VARCHAR",
    }
    assert table.rows == [("a.c", 2.5, None, "no bug")]
    assert table.relation == "shop 2"


def test_a_sparse_row_leaves_out_zeros_and_first_values(read):
    assert read(HEADER + "{}\n", "a.arff").rows == [(None, 0, None, "no bug")]


def test_quotes_protect_what_they_hold(read):
    table = read(HEADER + r"'it\'s 5%, {a}\n\\b',1,2020-01-02,yes", "a.arff")
    assert table.rows == [("it's 5%, {a}\n\\b", 1, "2020-01-02", "yes")]


def test_declared_types_decide_between_numbers_and_text(read):
    header = "@attribute id string\n@attribute a {0,1}\n@attribute b {1,2,more}\n@data\n"
    assert read(header + "007,1,1\n8,0,2\n9,0,more\n", "a.arff").rows[0] == ("007", 1, "1")


@pytest.mark.parametrize(
    ("content", "start"),
    [
        (HEADER + "a,1,?,yes,5", ", line 9: it has 5 cells"),
        (HEADER + "a,1,?", ", line 9: it has 3 cells"),
        (HEADER + "a,many,?,yes", ", line 9, column 'v(g)': 'many' is not a number"),
        (HEADER + "'a,1,?,yes", ", line 9: a quote is not closed"),
        (HEADER + "a,1,?,yes,{3}", ", line 9: dq does not read row weights"),
        (HEADER + "{4 1}", ", line 9: a sparse row"),
        (HEADER + "{1 1, 1 2}", ", line 9: a sparse row"),
        (HEADER + "{1 1", ", line 9: a sparse row"),
        (HEADER, ": it has no rows"),
        ("@attribute a real\n", ": it has no @data"),
        ("@attribute bag relational\n", ", line 1: an @attribute needs"),
        ("a,b\n1,2\n", ", line 1: 'a,b' is out of place"),
    ],
)
def test_a_fault_is_refused_with_its_place(refusal, content, start):
    assert refusal(content, "a.arff").startswith("a.arff" + start)


def test_sparse_rows_that_would_fill_far_more_than_the_file_are_refused(refusal):
    header = "".join(f"@attribute a{n} real\n" for n in range(2000))
    assert "200 cells for each byte" in refusal(header + "@data\n" + "{}\n" * 20_000, "a.arff")


@pytest.mark.parametrize(
    "rows", ["NA,'?','?'\n?,?,?\n'?',x,NA\n", "{1 '?', 2 '?'}\n{0 ?, 2 ?}\n{0 '?', 1 x, 2 NA}\n"]
)
def test_a_declared_na_and_a_quoted_question_mark_are_values(read, rows):
    header = "@attribute a {NA,1,'?'}\n@attribute b string\n@attribute c real\n@data\n"
    expected = [("NA", "?", None), (None, None, None), ("?", "x", None)]
    assert read(header + rows, "a.arff").rows == expected


def test_an_undeclared_na_is_missing(read):
    assert read("@attribute a {Y,N}\n@data\nNA\nY\n", "a.arff").rows == [(None,), ("Y",)]


def test_a_list_of_values_may_span_lines_but_must_end(read, refusal):
    assert read("@attribute a {Y, % yes\n\n N}\n@data\nN\n", "a.arff").rows == [("N",)]
    unended = "@attribute a {Y,\n@attribute b {Y}\n@data\nY\n"
    assert "line 1: an @attribute needs" in refusal(unended, "a.arff")
