"""How much dq reads. Each limit is stated in docs/formats.md."""

from dq.readers.faults import Fault

COLUMNS = 10_000
CELLS = 2_000_000_000
FILE_BYTES = 20 * 10**9
LINE_CHARACTERS = 8_000_000
WORKBOOK_CELLS = 20_000_000
JSON_BYTES = 100_000_000
JSON_DEPTH = 20

REPEATED_TEXT = 200_000_000
"""Parquet and workbooks hold a repeated text once, and DuckDB needs room for every copy."""

SHORT_TEXT = 1_000
"""This much text in a row is harmless however often it is repeated, and is not counted."""

EXPANSION = 200
"""Real data packs 5 to 50 times, and a file made to exhaust a machine about 1,000 times."""

SMALL = 20_000_000
"""Up to this many bytes or cells are harmless, however small the file that they come from."""


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise Fault(f"it has over {COLUMNS:,} columns, the most that dq reads. Leave some out.")


def check_cells(count: int, most: int = CELLS) -> None:
    if count > most:
        raise Fault(f"it spans {count:,} cells, and dq reads at most {most:,}. Split it.")


def check_bytes(count: int) -> None:
    if count > FILE_BYTES:
        raise Fault(f"it holds over {FILE_BYTES // 10**9} GB, the most that dq reads. Split it.")


def check_unpacked(size: int, packed: int) -> None:
    check_bytes(size)
    if is_blown_up(size, packed):
        raise Fault(
            f"it unpacks to over {EXPANSION} times its size. If you trust it, unpack it "
            "yourself or save it as CSV."
        )


def most_text(packed: int) -> int:
    return max(REPEATED_TEXT, EXPANSION * packed)


def check_text(size: int, packed: int) -> None:
    if size > most_text(packed):
        raise Fault(
            f"its texts, written out, take over {EXPANSION} times the room. Leave out the "
            "columns that repeat long texts."
        )


def is_blown_up(size: int, packed: int) -> bool:
    return size > max(SMALL, EXPANSION * packed)
