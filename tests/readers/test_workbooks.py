import datetime
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import xlsxwriter
import xlwt

BOOK = Path("a.xlsx")


@contextmanager
def workbook(rows, top=0, left=0):
    with xlsxwriter.Workbook(BOOK, {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("About").write(0, 0, "Made in 2024")
        sheet = book.add_worksheet("Data")
        for number, row in enumerate(rows, top):
            sheet.write_row(number, left, row)
        yield book, sheet


def test_the_table_is_found_on_the_largest_sheet_below_its_title(read):
    rows = [["Defects"], [], ["name", "loc", "bug"], ["a", 1, True], [], ["b", "2", False]]
    with workbook(rows, top=2, left=1) as (book, _):
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Data!$C$6:$C$8"})
        book.add_chartsheet().set_chart(chart)
    table = read(BOOK)
    assert table.rows == [("a", 1, "true"), ("b", 2, "false")]
    assert "Read the largest sheet, 'Data', and not 'About'. sheet= chooses another." in table.notes


def test_no_digit_is_lost(read):
    header = ["version", "third", "tiny", "id", "day"]
    with workbook([header, ["1.10", 1 / 3, 1e-12, "9007199254740993", datetime.date(2020, 1, 2)]]):
        pass
    assert read(BOOK).rows == [("1.10", 1 / 3, 1e-12, 2**53 + 1, "2020-01-02 00:00:00")]


def test_a_stray_word_is_refused_with_the_row_of_the_sheet(refusal):
    with workbook([["a", "b"], [1, 2], [3, "oops"], [5, 6]], top=3):
        pass
    assert refusal(BOOK).startswith("a.xlsx, row 6, column 'b': 'oops' is not a number")


def test_a_formula_gives_its_value_and_an_error_is_refused(read, refusal):
    for result, expected in [(4, 4), ("#N/A", None)]:
        with workbook([["a", "b"], [1, 2]]) as (_, sheet):
            sheet.write_formula("B2", "=A2*4", None, result)
        assert read(BOOK).rows == [(1, expected)]
    with workbook([["a", "b"], [1, 2]]) as (_, sheet):
        sheet.write_formula("B2", "=1/0", None, "#DIV/0!")
    assert refusal(BOOK).startswith("a.xlsx, row 2, column 'b': a formula gives an error")


def test_a_far_cell_is_refused_only_if_it_has_a_value(read, refusal):
    with workbook([["a", "b"], [1, 2]]) as (book, sheet):
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    assert read(BOOK).rows == [(1, 2)]
    with workbook([["a", "b"], [1, 2]]) as (_, sheet):
        sheet.write("XFD1048576", 1)
    assert "spans 17,179,869,185 cells" in refusal(BOOK)


def test_too_many_columns_are_refused_before_the_sheet_is_loaded(refusal, monkeypatch):
    with workbook([["a", "b"], [1, 2]]) as (_, sheet):
        sheet.write("XFD1", 1)
    monkeypatch.delattr("fastexcel.read_excel")
    assert "over 10,000 columns" in refusal(BOOK)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (f'<row><c r="A{"3" * 30}"><v>1</v></c></row>', "which no sheet can"),
        (f'<row r="1000000">{"<c/>" * 99}<c><v>1</v></c></row>', "spans 100,000,000 cells"),
        ("<row><c>", "a sheet is damaged"),
    ],
    ids=["impossible reference", "no references", "cut short"],
)
def test_a_sheet_is_measured_however_its_cells_are_placed(refusal, cells, cause):
    with zipfile.ZipFile(BOOK, "w") as book:
        book.writestr("xl/worksheets/sheet1.xml", f"<sheetData>{cells}</sheetData>")
    assert cause in refusal(BOOK)


def test_a_sheet_is_chosen_by_name_in_any_case(read, refusal):
    with workbook([["a", "b"], [1, 2], [3, 4]]) as (book, _):
        book.add_worksheet("Small").write_column(0, 0, ["c", 5])
        book.add_worksheet("Blank")
    table = read(BOOK, sheet="small")
    assert (table.rows, table.notes) == ([(5,)], ())
    assert "no sheet named 'Smal'. Did you mean Small" in refusal(BOOK, sheet="Smal")
    assert "it is empty" in refusal(BOOK, sheet="Blank")
    assert "no workbook" in refusal("a\n1\n", sheet="Small")


def test_percentages_are_the_same_in_a_workbook_and_its_csv(read):
    with workbook([["a", "b"], [1]]) as (book, sheet):
        sheet.write("B2", 0.011, book.add_format({"num_format": "0.0%"}))
    assert read(BOOK).rows == read("a;b\n1;1,1%\n").rows == [(1, 0.011)]


def test_formulas_that_fail_are_listed_together(refusal):
    with workbook([["a", "b"], [1, 2], [3, 4]]) as (_, sheet):
        for cell in ("B2", "A3"):
            sheet.write_formula(cell, "=1/0", None, "#DIV/0!")
    assert refusal(BOOK).endswith("\n  Also row 3, column 'a': an error")


def old_workbook(rows):
    book = xlwt.Workbook()
    book.add_sheet("About").write(0, 0, "Made in 2004")
    sheet, day = book.add_sheet("Data"), xlwt.easyxf(num_format_str="yyyy-mm-dd")
    for number, row in enumerate(rows):
        for position, value in enumerate(row):
            if value in ("#N/A!", "#DIV/0!"):
                sheet.row(number).set_cell_error(position, value)
            else:
                sheet.write(number, position, value, *[day] * isinstance(value, datetime.date))
    book.save("a.xls")
    return Path("a.xls")


def test_an_xls_workbook_is_read_like_an_xlsx(read):
    header = ["name", "loc", "third", "bug", "day"]
    rows = [["Größe", 12, 1 / 3, True, datetime.date(2020, 1, 2)], ["b", "#N/A!"]]
    path = old_workbook([["Defects"], [], header, *rows])
    table = read(path)
    assert table.columns["loc"] == "BIGINT"
    assert table.rows == [("Größe", 12, 1 / 3, "true", "2020-01-02 00:00:00"), ("b", *[None] * 4)]
    assert read(path, sheet="about", header=False).rows == [("Made in 2004",)]


def test_an_error_in_an_xls_workbook_is_refused(refusal):
    message = refusal(old_workbook([["a", "b"], [1, "#DIV/0!"]]))
    assert message.startswith("a.xls, row 2, column 'b': a formula gives an error")


def test_long_texts_repeated_past_the_limit_are_refused(refusal, monkeypatch):
    monkeypatch.setattr("dq.readers.limits.REPEATED_TEXT", 0)
    rows = [["text", "loc"], *[["x" * 30_000, 1]] * 400]
    assert "repeat long texts" in refusal(old_workbook(rows))
    with workbook(rows):
        pass
    monkeypatch.delattr("fastexcel.read_excel")
    assert "repeat long texts" in refusal(BOOK)
