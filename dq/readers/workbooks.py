"""Excel workbooks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dq.errors import unknown
from dq.readers import headers, limits, sheet_sizes, text_tables
from dq.readers.faults import LISTED_CELLS, Fault, shown
from dq.readers.headers import Row, TextTable
from dq.readers.storing import Loaded, LoadRequest
from dq.spelling import option

if TYPE_CHECKING:
    from fastexcel import ExcelReader

_BATCH_CELLS = 100_000
_FAILED_FORMULA = "a formula gives an error. Correct or empty the cell."
_LAST_DAY = 2_950_000
"""Excel counts days, and Python's dates end soon after this one."""


def load_xlsx(path: Path, request: LoadRequest) -> Loaded:
    import fastexcel

    sheet_sizes.check(path)
    with _undamaged(fastexcel.FastExcelError):
        book = fastexcel.read_excel(path.read_bytes())
        table = _table(book.sheet_names, partial(_size, book), partial(_rows, book), request)
    return text_tables.store(table, request)


def load_xls(path: Path, request: LoadRequest) -> Loaded:
    """fastexcel would write every sheet out in full, before its size could be checked."""
    import xlrd

    sheets, cells = {}, 0
    # xlrd meets damage with whatever error its parsing runs into.
    with _undamaged(Exception):
        book = xlrd.open_workbook(
            file_contents=path.read_bytes() or b" ",
            logfile=StringIO(),
            on_demand=True,
            ragged_rows=True,
        )
        for sheet in book:
            sheets[sheet.name] = sheet
            cells += sheet.nrows * sheet.ncols
            limits.check_cells(cells, limits.WORKBOOK_CELLS)
    sizes = {name: 0 if s.visibility else s.nrows * s.ncols for name, s in sheets.items()}
    table = _table(list(sheets), sizes.__getitem__, lambda name: _xls_rows(sheets[name]), request)
    return text_tables.store(table, request)


@contextmanager
def _undamaged(damage: type[Exception]) -> Iterator[None]:
    try:
        yield
    except Fault:
        raise
    except damage as error:
        reason = str(error).partition("\n")[0]
        raise Fault(
            f"it is damaged, or no workbook of this kind ({reason}). Save it again."
        ) from error


def _table(
    names: list[str],
    size: Callable[[str], int],
    rows: Callable[[str], Iterator[Row]],
    request: LoadRequest,
) -> TextTable:
    """The table on the sheet that is asked for, or else on the visible one with the most cells."""
    sizes = {} if request.sheet else {name: size(name) for name in names}
    if request.sheet:
        chosen = {name.lower(): name for name in names}.get(request.sheet.lower())
        if chosen is None:
            raise Fault(str(unknown("sheet", request.sheet, names)))
    elif any(sizes.values()):
        chosen = max(sizes, key=sizes.__getitem__)
    else:
        raise Fault("it is empty.")
    table, _, _ = headers.find_table(rows(chosen), has_header=request.has_header)
    if others := [shown(name) for name, cells in sizes.items() if cells and name != chosen]:
        table.notes.append(
            f"Read the largest sheet, {shown(chosen)}, and not {', '.join(others)}. "
            f"{option('sheet')} chooses another."
        )
    return table


def _xls_rows(sheet: Any) -> Iterator[Row]:
    import xlrd

    def text(cell: Any, row: int, column: int) -> str:
        match cell.ctype:
            case xlrd.XL_CELL_ERROR if xlrd.error_text_from_code.get(cell.value) != "#N/A":
                name = next(filter(None, (r[column].value for r in sheet if r[column:])), "")
                raise Fault(_FAILED_FORMULA, row, str(name))
            case xlrd.XL_CELL_ERROR:
                return ""
            case xlrd.XL_CELL_BOOLEAN:
                return "true" if cell.value else "false"
            case xlrd.XL_CELL_DATE if 0 <= cell.value < _LAST_DAY:
                return str(xlrd.xldate_as_datetime(cell.value, sheet.book.datemode))
        return cell.value if isinstance(cell.value, str) else repr(cell.value).removesuffix(".0")

    for row, cells in enumerate(sheet, 1):
        texts = [text(cell, row, column) for column, cell in enumerate(cells)]
        yield row, texts + [""] * (sheet.ncols - len(texts))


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
        raise Fault(_FAILED_FORMULA, *places[0], others)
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
