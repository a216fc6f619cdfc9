"""CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from dq.readers import decoding, headers, text_tables
from dq.readers.faults import Fault
from dq.readers.headers import Body, Row
from dq.readers.storing import Loaded, LoadRequest

# The comma is last, and loses a tie, because it also occurs inside numbers.
_SEPARATORS = "\t;|,"
_SAMPLE_CHARACTERS = 1_000_000


def load(path: Path, request: LoadRequest) -> Loaded:
    text, has_header = decoding.decoded(path, request.encoding), request.has_header
    lines = text.lines()
    head = _sample(lines)
    if head and (hint := re.fullmatch(r'(?i)"?sep=([,;:|\t])"?[,;\t]*\s*', head[0])):
        separator, head[0] = hint[1], "\n"
    elif has_header and (separator := _separator_of_r(head)):
        head[0] = f'"row.names"{separator}{head[0]}'
    else:
        # A tab beside another separator is padding.
        unpadded = [re.sub(r"(?<=[,;|])\t|\t(?=[,;|])", "", line) for line in head]
        separator = max(_SEPARATORS, key=lambda separator: _regularity(unpadded, separator))
    table, first_line, fields = headers.find_table(
        _rows(chain(head, lines), separator), has_header=has_header
    )
    table.notes.extend(text.notes)
    word = f'[^"{re.escape(separator)}]*|"(?:[^"]|"")*"'
    # DuckDB could not tell padding from a space that parts cells.
    body = None if separator == " " else Body(text, first_line, fields, separator, '"', word)
    return text_tables.store(replace(table, body=body), request)


def _sample(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line)
        if len(head) == headers.HEAD_ROWS or (size > _SAMPLE_CHARACTERS and len(head) > 10):
            break
    return head


def _separator_of_r(head: list[str]) -> str:
    """The separator, if R's write.table has left the column of row names without a name.

    R quotes both kinds of name. Without that sign, the absent name could be any column's.
    """
    header = re.fullmatch(r'"[^"]+"(?:([ \t;|,])"[^"]+")+\n', head[0]) if head[1:] else None
    if not header or not all(line.startswith('"') for line in head[1:]):
        return ""
    with suppress(csv.Error):
        names, *rows = csv.reader(head, delimiter=header[1])
        is_one_longer = all(len(row) == len(names) + 1 and row[-1].strip() for row in rows)
        if rows and is_one_longer and len({row[0] for row in rows}) == len(rows):
            return header[1]
    return ""


def _regularity(lines: list[str], separator: str) -> int:
    """The most rows that `separator` splits into one same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        widths.update(len(row) for row in rows if any(row[1:]))
    return max(widths.values(), default=0)


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    # Only a strict reader refuses an open quote, which would swallow the rows below it. But it
    # also refuses padding after a closing quote.
    edge = re.escape(separator)
    padded = re.compile(f'((?:^|{edge}) *+"(?:[^"]|"")*+") *(?={edge}|$)')
    trimmed = (padded.sub(r"\1", line) if '" ' in line else line for line in lines)
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        problem = "a quote is not closed at the end of its cell"
        if "limit" in str(error):
            problem += f", or a cell is over {csv.field_size_limit():,} characters long"
        raise Fault(f'{problem}. Inside quotes, write a quote as "".', line) from error
