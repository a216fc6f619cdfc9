"""Excel workbooks."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from dq.errors import unknown
from dq.readers import headers, sheet_sizes, text_tables
from dq.readers.faults import LISTED_CELLS, Fault, shown
from dq.readers.headers import Row
from dq.readers.storing import Loaded, LoadRequest
from dq.spelling import option

if TYPE_CHECKING:
    from fastexcel import ExcelReader

_BATCH_CELLS = 100_000


def load(path: Path, request: LoadRequest) -> Loaded:
    """Load the sheet that is asked for, or else the visible sheet that has the most cells."""
    import fastexcel

    sheet = request.sheet
    sheet_sizes.check(path)
    try:
        book = fastexcel.read_excel(path.read_bytes())
        sizes = {} if sheet else {name: _size(book, name) for name in book.sheet_names}
        if not (sheet or any(sizes.values())):
            raise Fault("it is empty.")
        chosen = _named(book, sheet) if sheet else max(sizes, key=sizes.__getitem__)
        table, _, _ = headers.find_table(_rows(book, chosen), has_header=request.has_header)
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise Fault(f"it is damaged, or no workbook ({reason}). Save it again.") from error
    if others := [shown(name) for name, size in sizes.items() if size and name != chosen]:
        table.notes.append(
            f"Read the largest sheet, {shown(chosen)}, and not {', '.join(others)}. "
            f"{option('sheet')} chooses another."
        )
    return text_tables.store(table, request)


def _named(book: "ExcelReader", sheet: str) -> str:
    for name in book.sheet_names:
        if name.lower() == sheet.lower():
            return name
    raise Fault(str(unknown("sheet", sheet, book.sheet_names)))


def _size(book: "ExcelReader", name: str) -> int:
    sheet = book.load_sheet(name, header_row=None, dtypes="string")
    return sheet.width * sheet.height if sheet.visible == "visible" else 0


def _rows(book: "ExcelReader", name: str) -> Iterator[Row]:
    # As text, fastexcel rounds numbers to nine decimals, so the sheet is read both ways.
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    texts, errors = sheet.to_arrow_with_errors()
    numbers = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_arrow()
    failed = (e.position for e in (errors.errors if errors else ()) if "Error(NA)" not in e.detail)
    if places := [
        (row + 1, next(filter(None, texts.column(position).to_pylist()), None))
        for row, position in sorted(failed)[:LISTED_CELLS]
    ]:
        others = [Fault("an error", *place) for place in places[1:]]
        raise Fault("a formula gives an error. Correct or empty the cell.", *places[0], others)
    step = _BATCH_CELLS // max(1, sheet.width)
    for start in range(0, texts.num_rows, step):
        batch = (
            map(_cell, text.to_pylist(), number.to_pylist())
            for text, number in zip(
                texts.slice(start, step).columns, numbers.slice(start, step).columns, strict=True
            )
        )
        yield from enumerate(map(list, zip(*batch, strict=True)), start + 1)


def _cell(text: str | None, number: float | None) -> str:
    if text is None or number is None or text.isalpha():
        return text or ""
    if number.is_integer() and float(text) == number:
        return text
    return text if float(text) == number and len(text) <= 15 else repr(number)
