"""Invented files, each saved as some tool or computer saves them."""

from pathlib import Path

import pytest

from dq import DqError, readers

FILES = Path(__file__).parent / "files"


def test_the_output_of_cloc_is_read_less_its_banner_and_sum(read):
    table = read(FILES / "cloc_by_file.csv")
    assert list(table.columns) == ["language", "filename", "blank", "comment", "code"]
    assert [row[-1] for row in table.rows] == [374, 168, 166, 258, 301, 63]
    assert len(table.notes) == 2


def test_a_ragged_row_under_a_title_is_blamed_and_not_the_header(refusal):
    assert "line 4: it has 3 cells, but the table has 2" in refusal(FILES / "blames_header.csv")


def test_the_values_of_an_attribute_may_be_on_the_next_line(read):
    assert read(FILES / "values_on_next_line.arff").rows == [(10, "Y"), (20, "N")]


def test_json_records_are_rows(read):
    table = read(FILES / "records.json")
    assert table.columns == {"file": "VARCHAR", "loc": "BIGINT", "bug": "BIGINT"}
    assert table.rows == [("a.py", 10, 0), ("b.py", 90, 1)]


@pytest.mark.parametrize(("encoding", "said"), [("gbk", "Chinese"), ("cp1251", "Cyrillic")])
def test_names_are_read_as_written(read, encoding, said):
    path = FILES / f"names_{encoding}.csv"
    table, lines = read(path), path.read_text(encoding).splitlines()[1:]
    assert [row[0] for row in table.rows] == [line.split(",")[0] for line in lines]
    assert said in table.notes[0]


def test_a_caller_can_tell_that_the_output_of_lizard_lacks_only_a_header(read):
    with pytest.raises(DqError) as caught:
        read(FILES / "lizard_default.csv")
    assert isinstance(caught.value.__cause__, readers.NoHeader)
    table = read(FILES / "lizard_default.csv", header=False)
    assert (len(table.rows), len(table.columns), table.rows[0][:2]) == (12, 11, (25, 4))
