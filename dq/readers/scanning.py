"""The fast way through a large text file: DuckDB checks every line, and then reads it itself.

DuckDB's reader rounds 1.6 in a column of integers, and takes 0x1F for a number. So it gets a file
only after one regular expression, made from the surveys, has shown that no line holds a surprise.
"""

import csv
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import duckdb
from duckdb import ConstantExpression, DuckDBPyConnection

from dq.readers import limits, storing
from dq.readers.faults import Fault
from dq.readers.layouts import Body
from dq.readers.surveys import Survey, add_rows

_MOST_FIELDS = 300
_ROUNDS = 8
_MISFITS = 500
_AS_TOLD = "auto_detect = false, header = false, compression = 'none', hive_partitioning = false"


@dataclass(frozen=True)
class Scan:
    """A file of rows in UTF-8, and how DuckDB is to split it."""

    path: Path
    fields: int
    separator: str = ","
    quote: str = '"'
    skip: int = 0
    is_copy: bool = False
    """Whether Python wrote it, in which case a cell may span lines and a row may be very long."""

    def sql(self, types: Sequence[str], surveys: Sequence[Survey] = ()) -> str:
        """A table expression, in which the fields beyond `types` are text."""
        padded = [*types, *["VARCHAR"] * (self.fields - len(types))]
        fields = ", ".join(f"{storing.field(i)}: '{type_}'" for i, type_ in enumerate(padded))
        marks = sorted({""}.union(*(survey.marks for survey in surveys)))
        quote, line = ConstantExpression(self.quote), 4 * limits.LINE_CHARACTERS
        copied = (
            rf", new_line = '\r\n', parallel = false, max_line_size = {line}, buffer_size = {line}"
        )
        return (
            f"read_csv({storing.literal_path(self.path)}, {_AS_TOLD}, columns = {{{fields}}}, "
            f"delim = {ConstantExpression(self.separator)}, quote = {quote}, escape = {quote}, "
            f"skip = {self.skip}, nullstr = {marks}{copied if self.is_copy else ''})"
        )


def prove(
    con: DuckDBPyConnection, body: Body, started: list[Survey], scratch: Path
) -> tuple[Scan, list[Survey]] | None:
    """The scan and the finished surveys, or None if some line needs dq's own parser."""
    if not 1 < len(started) <= body.fields <= _MOST_FIELDS:
        return None
    surveys = [survey.copy() for survey in started]
    try:
        path, skip = _rows_in_utf8(body, scratch)
        # DuckDB drops a separator from the end of a line, so it must be one that no line holds.
        lines = Scan(path, 1, "\n", "", skip).sql(["VARCHAR"])
        # A statement that fails would abort the caller's transaction, but not from a cursor.
        with con.cursor() as cursor:
            for _ in range(_ROUNDS):
                before = _line_pattern(body, surveys)
                misfits = _misfits(cursor, lines, before, body)
                if not misfits:
                    return Scan(path, body.fields, body.separator, body.quote, skip), surveys
                _survey(misfits, body, surveys)
                if _line_pattern(body, surveys) == before:
                    break
    except (duckdb.InvalidInputException, duckdb.IOException, UnicodeError, csv.Error, Fault):
        pass  # The parser will come to the same line, and say what is wrong with it.
    return None


def _rows_in_utf8(body: Body, scratch: Path) -> tuple[Path, int]:
    """A file that DuckDB can decode, and the number of lines above its first row."""
    with body.text.open() as file:
        above = list(islice(file, body.first_line - 1))
        # DuckDB counts lines in its own way where there are empty lines or stray quotes.
        is_simple = all(re.fullmatch(r'(?:[^"]|"\w*")+\n', line) for line in above)
        if body.text.encoding.startswith("utf-8") and len(above) <= 1 and is_simple:
            return body.text.path, len(above)
        with (scratch / "body").open("w", encoding="utf-8", newline="") as copy:
            shutil.copyfileobj(file, copy)
    return scratch / "body", 0


def _misfits(con: DuckDBPyConnection, lines: str, pattern: str, body: Body) -> list[str]:
    """Some lines that do not match `pattern`, or whose cells are all empty."""
    line = storing.field(0)
    empty = rf"[\pZ\pC{re.escape(body.separator + body.quote)}]*"
    query = (
        f"select {line} from {lines} where not regexp_full_match({line}, $1) "
        f"or regexp_full_match({line}, $2) limit {_MISFITS}"
    )
    return [line for (line,) in con.execute(query, [pattern, empty]).fetchall()]


def _survey(lines: list[str], body: Body, surveys: list[Survey]) -> None:
    """Let the surveys learn from `lines`, such as that a column of integers has a fraction."""
    rows = list(csv.reader(lines, delimiter=body.separator, quotechar=body.quote, strict=True))
    if any(len(row) != body.fields for row in rows) or len(rows) != len(lines):
        raise Fault("a row is ragged")
    add_rows(surveys, [0] * len(rows), [row[: len(surveys)] for row in rows])


def _line_pattern(body: Body, surveys: list[Survey]) -> str:
    trailing = [" *"] * (body.fields - len(surveys))
    cells = [*(_cell_pattern(body, survey) for survey in surveys), *trailing]
    return re.escape(body.separator).join(f"(?:{cell})" for cell in cells)


def _cell_pattern(body: Body, survey: Survey) -> str:
    if survey.kind == "text":
        return body.word
    # A spelling with commas or spaces in it could match across cells that those characters part.
    is_safe = body.separator in "\t;|"
    options = [s.pattern + survey.unit for s in survey.spellings if is_safe or s.is_plain]
    cell = "|".join([*options, *map(re.escape, sorted(survey.marks))]) or r"[^\s\S]"
    bare = cell if survey.is_tidy else f" *(?:{cell}) *"
    return f"{bare}|{body.quote}(?:{cell}){body.quote}"
