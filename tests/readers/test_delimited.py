import math

import pytest

CLEAN = "name,loc,effort,bug\nGröße,1200,2.5,0\nb,7,1234.25,1\nc,,0.125,2\n"
COLUMNS = {"name": "VARCHAR", "loc": "BIGINT", "effort": "DOUBLE", "bug": "BIGINT"}
ROWS = [("Größe", 1200, 2.5, 0), ("b", 7, 1234.25, 1), ("c", None, 0.125, 2)]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
QUOTED = "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines())

FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "pipes": CLEAN.replace(",", "|"),
    "padded cells": CLEAN.replace(",", " ; ").replace("\n", " \t\n"),
    "tabs after commas": CLEAN.replace(",", ",\t"),
    "no-break spaces": CLEAN.replace(",", "\N{NO-BREAK SPACE},"),
    "quoted cells": QUOTED,
    "padded quoted cells": QUOTED.replace('","', '" , "'),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": QUOTED.replace(".", ","),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("1234.25", '"1,234.25"'),
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("1234", "1.234"),
    "thousands spaces": EUROPEAN.replace("1200", "1\N{NARROW NO-BREAK SPACE}200"),
    "separator line": "sep=;\n" + EUROPEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "Windows code page": CLEAN.encode("cp1252"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "empty rows": "\n" + CLEAN.replace("\nb", "\n\n,,,\n  \nb") + "\n\n",
    "title": "Defects of release 2\n\n" + CLEAN,
    "comments": "# By tool, v2, in May, on main\n# Checked\n" + CLEAN,
    "padded title": "Defects,,,\nExported,2024,,\n,,,\n" + CLEAN,
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": CLEAN.replace("\n", ",\n").replace("bug,", "bug"),
    "trailing separator in the header": CLEAN.replace("bug", "bug,"),
    "empty margin": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    **{
        f"{mark} for missing": CLEAN.replace(",,", f",{mark},")
        for mark in ("?", "NA", "NaN", "n/a")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_files_table(read, form):
    table = read(FORMS[form])
    assert (table.columns, table.rows) == (COLUMNS, ROWS)


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("padded title", "Skipped 2 rows above the header: 'Defects'."),
        ("empty rows", "Skipped 1 empty row."),
        ("decimal commas", "Read commas in numbers as decimal marks."),
        ("thousands commas", "Read commas in numbers as thousands separators."),
    ],
)
def test_what_is_skipped_or_assumed_is_noted(read, form, note):
    assert note in read(FORMS[form]).notes
    assert read(CLEAN).notes == ()


def test_names_are_trimmed_and_made_unique_without_case(read):
    table = read(' Name ,NAME,,ROW_ID,order,"a""b"\n1,2,3,4,5,6\n')
    assert list(table.columns) == ["Name", "NAME_2", "column_3", "ROW_ID_2", "order", 'a"b']


def test_a_quoted_cell_may_hold_separators_quotes_and_line_ends(read):
    assert read('a,b\n"x,""y""\nz",1\n').rows == [('x,"y"\nz', 1)]


@pytest.mark.parametrize(
    ("content", "start"),
    [
        ("a,b\n1,2\n6,7\n3,4,5\n", "line 4: it has 3 cells, but the table has 2 columns: '5'"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2: it has 3 cells"),
        ("a,b,c\n1,2,3\n\n4,5\n6,7,8\n", "line 4: it has 2 cells, but the table has 3 columns"),
        ("a,b,c,\n1,2,3,\n4,5,\n6,7,8,\n", "line 3: it has 2 cells"),
        ('Title\n\na,b\n"x\ny",1\nz,oops\nw,2\n', "line 6, column 'b': 'oops' is not a number"),
        ("a,b\n1,0x1F\n2,3\n", "line 2, column 'b': '0x1F' is not a number"),
        ("a,b\n1,1_000\n2,3\n", "line 2, column 'b': '1_000' is not a number"),
        ("a,b\n1,1e999\n2,3\n", "line 2, column 'b': '1e999' is not a number"),
        ("a,b\n1,12 ms\n2,3 ms\n", "line 2, column 'b': '12 ms' is not a number"),
        ("a,b\n1,12\n2,3.5%\n", "line 3, column 'b': '3.5%' is not a number"),
        ("a,b\n1,12%\n2,3.5\n", "line 3, column 'b': '3.5' is not a percentage"),
        ("name,loc\nA,1,0\nB,2,1\n", "line 2: it has 3 cells"),
        ("a,b\n1,2\na,b\n3,4\n", "line 3, column 'a': 'a' is not a number"),
        ('a,b\n1,"x\n2,y\n3,z\n', "line 2: a quote is not closed"),
        ("a;b\n1;2.5\n2;3,5\n", "line 3, column 'b': '3,5' has another decimal mark"),
        ('a,b\n1,"1,234"\n2,5\n', "line 2, column 'b': '1,234' may have decimals or thousands"),
        ("a;b\n1;1.234\n2;5\n", "line 2, column 'b': '1.234' may have decimals or thousands"),
        ('a,b\n"0,5",1.234\n', "line 2, column 'b': '1.234' may have decimals or thousands"),
    ],
)
def test_a_fault_is_refused_with_its_place(refusal, content, start):
    assert refusal(content).startswith(f"data.csv, {start}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("a,b\n", "a header but no rows"),
        ("name,loc\na,1\nb,2\nTotal,3\n", "'Total', sums the rows above it"),
        (bytes(range(256)) * 4, "it is not text"),
    ],
)
def test_a_file_that_is_no_table_of_modules_is_refused(refusal, content, cause):
    assert cause in refusal(content)


def test_a_module_may_be_called_total(read):
    assert read("name,loc\na,1\nb,2\nTotal,9\n").rows[-1] == ("Total", 9)


@pytest.mark.parametrize("first", ["1,2,0", "a.java,2,0", "a.java,2,true", "?,2,3"])
def test_a_file_without_a_header_is_refused_or_read_whole(read, refusal, first):
    content = f"{first}\n{first}\n"
    assert "header=False" in refusal(content)
    table = read(content, header=False)
    assert list(table.columns) == ["column_1", "column_2", "column_3"]
    assert len(table.rows) == 2


def test_columns_may_be_named_by_a_series_of_numbers(read):
    assert list(read("0,1,2,bug\n5,6,7,1\n").columns) == ["0", "1", "2", "bug"]


def test_the_remedy_for_a_stray_word_works(read, refusal):
    content = "Ticket,loc\n007,1\n12,2\nA-3,3\n"
    assert "ids='Ticket'" in refusal(content)
    assert read(content, text=["ticket"]).rows == [("007", 1), ("12", 2), ("A-3", 3)]


def test_names_that_look_like_numbers_here_and_there_stay_text(read):
    assert read("commit,a\n9f2c,1\n1e10,2\nab12,3\n").rows[1] == ("1e10", 2)


@pytest.mark.parametrize("name", ["version", "Release", "app_version", "appVersion"])
def test_versions_keep_their_digits(read, name):
    assert read(f"{name},conversion\n1.10,1.10\n").rows == [("1.10", 1.1)]


def test_extreme_numbers_are_kept_exactly(read):
    table = read(
        "long,huge,mixed,ratio\n"
        "9007199254740993,18446744073709551615,9007199254740993,-Infinity\n"
        "\N{MINUS SIGN}9223372036854775808,1,0.5,1e-300\n"
    )
    assert table.rows == [
        (2**53 + 1, "18446744073709551615", "9007199254740993", -math.inf),
        (-(2**63), "1", "0.5", 1e-300),
    ]
    assert len(table.notes) == 2


def test_five_thousand_columns_are_read(read):
    row = tuple(n if n % 5 else "word" for n in range(5000))
    table = read(",".join(f"m{n}" for n in range(5000)) + "\n" + ",".join(map(str, row)))
    assert table.rows == [row]


@pytest.mark.parametrize("repeats", [1, 7000])
@pytest.mark.parametrize(("separator", "mark", "sign"), [(",", ".", "%"), (";", ",", "\xa0%")])
def test_a_column_of_percentages_is_read_as_fractions(read, separator, mark, sign, repeats):
    shares = [f"1{mark}1{sign}", f"-100{sign}", "NA", f"2{mark}5e1{sign}"]
    table = read(f"a{separator}b\n" + "".join(f"1{separator}{s}\n" for s in shares) * repeats)
    assert [share for _, share in table.rows] == [0.011, -1, None, 0.25] * repeats
    assert "with 100% as 1" in table.notes[-1]


def test_a_bare_number_far_below_percentages_is_refused(refusal):
    assert "line 30002, column 'b': '5'" in refusal("a,b\n" + "1,5%\n" * 30_000 + "1,5\n")


def test_bad_cells_are_listed_together_and_an_error_is_no_reason_to_drop_a_metric(refusal):
    message = refusal("a,b\n1,#DIV/0!\ntbd,2\n3,#DIV/0!\n4,4\n5,5\n")
    assert message.startswith("data.csv, line 2, column 'b': '#DIV/0!' is not a number")
    assert message.splitlines()[1:] == [
        "  Also line 3, column 'a': 'tbd'",
        "  Also line 4, column 'b': '#DIV/0!'",
    ]
    assert "ids=" not in message
    assert len(refusal("a,b\n" + "1,x\n2,2\n" * 50).splitlines()) == 10


@pytest.mark.parametrize("separator", " \t,;")
def test_the_row_names_of_r_get_a_column_of_their_own(read, separator):
    table = read('"file"|"loc"\n"1"|"a b.c"|10\n"3"|"d.c"|NA\n'.replace("|", separator))
    assert list(table.columns) == ["row.names", "file", "loc"]
    assert table.rows == [(1, "a b.c", 10), (3, "d.c", None)]


def test_a_trailing_separator_is_no_sign_of_row_names(read):
    assert list(read('"file","loc"\n"a",1,\n"b",2,\n').columns) == ["file", "loc"]


def test_padding_is_trimmed_only_outside_quotes(read):
    assert read('a,b\n"x,"" ,y" ,1\n').rows == [('x," ,y', 1)]


def test_the_renaming_of_a_files_own_row_id_is_explained(read):
    assert "its own 'row_id' as 'row_id_2'" in read("row_id,loc\n7,1\n").notes[0]


@pytest.mark.parametrize(
    ("encoding", "names", "said"),
    [
        ("cp1252", "Größe Müller año", "Windows-1252"),
        ("cp1250", "Użytkownik Płatność Zamówienie", "Windows-1250"),
        ("iso8859-2", "Žluťoučký Přehled Šablona", "ISO 8859-2"),
        ("koi8-r", "Заказ Платеж Склад", "KOI8-R"),
        ("cp1254", "Sipariş Kullanıcı Ödeme", "Windows-1254"),  # noqa: RUF001
        ("cp932", "注文サービス ユーザー管理", "Shift JIS"),
        ("euc-jp", "注文サービス ユーザー管理", "EUC-JP"),
        ("big5", "訂單服務 用戶管理", "Big5"),
        ("euc-kr", "주문서비스 사용자", "Windows-949"),
        ("utf-16", "Größe", "UTF-16"),
    ],
)
def test_a_common_code_page_is_read_as_written_and_named(read, encoding, names, said):
    names = [*["plain"] * 500, *names.split()]
    table = read(("file,loc\n" + "".join(f"{name}.java,1\n" for name in names)).encode(encoding))
    assert table.rows == [(f"{name}.java", 1) for name in names]
    assert table.notes[0].startswith(f"Read the text as {said}")


@pytest.mark.parametrize(
    "names", ["é", "Müller", "Größe", "µs", "€", "café naïve", "André Métrique Données año©"]
)
def test_a_few_accents_are_western_european(read, names):
    table = read(("file,loc\n" + "".join(f"{n},1\n" for n in names.split())).encode("cp1252"))
    assert table.rows == [(name, 1) for name in names.split()]
    assert table.notes[0].startswith("Read the text as Windows-1252")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "file,loc\nЯ,1\n"),
        ("a.jsonl", '{"file": "Я", "loc": 1}'),
        ("a.arff", "@relation a\n@attribute file string\n@attribute loc real\n@data\nЯ,1\n"),
    ],
)
def test_the_user_can_settle_the_encoding_as_the_note_says(read, refusal, name, text):
    assert "encoding" in read(text.encode("cp1251"), name).notes[0]
    for encoding, saved in (("windows-1251", "cp1251"), ("UTF8", "utf-8-sig")):
        table = read(text.encode(saved), name, encoding=encoding)
        assert (table.rows, table.notes) == ([("Я", 1)], ())
    assert "holds other bytes" in refusal(text.encode("cp1251"), name, encoding="utf-8")
    assert "no encoding 'hex'" in refusal(text, name, encoding="hex")


def test_a_last_row_of_nothing_but_sums_is_skipped_and_a_doubtful_one_refused(read, refusal):
    table = read("name,loc,bug,none\na,1,0,0\nb,2,1,0\nTotal,3,1,0\n")
    assert table.rows == [("a", 1, 0, 0), ("b", 2, 1, 0)]
    assert table.notes == ("Skipped the last row, 'Total', which sums the others.",)
    assert "Remove that row" in refusal("name,loc,wmc\na,1,5\nb,2,5\nTotal,3,7\n")


def test_only_a_banner_may_stand_over_no_column(refusal):
    assert "line 2: it has 2 cells" in refusal("a,b,bug count\n1,2\n3,4\n")
