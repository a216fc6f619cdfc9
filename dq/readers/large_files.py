"""A shortcut through a large text file: DuckDB checks every line, and then reads it itself.

Parsing in Python takes five times as long. `text_tables` says why DuckDB is not trusted outright:
it gets the file only once a regular expression, made from the evidence, has shown that no line
holds a surprise. The shortcut never refuses a file. On any doubt, the parser reads on.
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
from dq.readers.headers import Body
from dq.readers.inference import TypeEvidence, add_rows
from dq.readers.storing import LoadRequest

_MOST_FIELDS = 300
_ROUNDS = 8
_MISFITS = 500
_AS_TOLD = "auto_detect = false, header = false, compression = 'none', hive_partitioning = false"


@dataclass(frozen=True)
class CsvFile:
    """A file of rows in UTF-8, and how DuckDB is to split it."""

    path: Path
    fields: int
    separator: str = ","
    quote: str = '"'
    skip: int = 0
    is_copy: bool = False
    """Whether Python wrote it, in which case a cell may span lines and a row may be very long."""

    def sql(self, types: Sequence[str], evidence: Sequence[TypeEvidence] = ()) -> str:
        """A table expression, in which the fields beyond `types` are text."""
        padded = [*types, *["VARCHAR"] * (self.fields - len(types))]
        fields = ", ".join(f"{storing.field(i)}: '{type_}'" for i, type_ in enumerate(padded))
        marks = sorted({""}.union(*(seen.marks for seen in evidence)))
        quote = ConstantExpression(self.quote)
        line = min(4 * limits.LINE_CHARACTERS, self.path.stat().st_size + 100)
        copied = (
            rf", new_line = '\r\n', parallel = false, max_line_size = {line}, buffer_size = {line}"
        )
        return (
            f"read_csv({storing.literal_path(self.path)}, {_AS_TOLD}, columns = {{{fields}}}, "
            f"delim = {ConstantExpression(self.separator)}, quote = {quote}, escape = {quote}, "
            f"skip = {self.skip}, nullstr = {marks}{copied if self.is_copy else ''})"
        )


def check(
    request: LoadRequest, body: Body, started: list[TypeEvidence]
) -> tuple[CsvFile, list[TypeEvidence]] | None:
    """The file and the evidence of all its cells, or None if some line needs the parser."""
    if not 1 < len(started) <= body.fields <= _MOST_FIELDS:
        return None
    evidence = [seen.copy() for seen in started]
    try:
        path, skip = _rows_in_utf8(body, request.scratch)
        # DuckDB drops a separator from the end of a line, so it must be one that no line holds.
        lines = CsvFile(path, 1, "\n", "", skip).sql(["VARCHAR"])
        # A statement that fails would abort the caller's transaction, but not from a cursor.
        with request.con.cursor() as cursor:
            for _ in range(_ROUNDS):
                before = _line_pattern(body, evidence)
                misfits = _misfits(cursor, lines, before, body)
                if not misfits:
                    return CsvFile(path, body.fields, body.separator, body.quote, skip), evidence
                _learn_from(misfits, body, evidence)
                if _line_pattern(body, evidence) == before:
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


def _learn_from(lines: list[str], body: Body, evidence: list[TypeEvidence]) -> None:
    """Add to the evidence, such as that a column of integers has a fraction."""
    rows = list(csv.reader(lines, delimiter=body.separator, quotechar=body.quote, strict=True))
    if any(len(row) != body.fields for row in rows) or len(rows) != len(lines):
        raise Fault("a row is ragged")
    add_rows(evidence, [0] * len(rows), [row[: len(evidence)] for row in rows])


def _line_pattern(body: Body, evidence: list[TypeEvidence]) -> str:
    trailing = [" *"] * (body.fields - len(evidence))
    cells = [*(_cell_pattern(body, seen) for seen in evidence), *trailing]
    return re.escape(body.separator).join(f"(?:{cell})" for cell in cells)


def _cell_pattern(body: Body, seen: TypeEvidence) -> str:
    if seen.kind == "text":
        return body.word
    # A notation with commas or spaces in it could match across cells that those characters part.
    is_safe = body.separator in "\t;|"
    options = [s.pattern + seen.unit for s in seen.notations if is_safe or s.is_plain]
    cell = "|".join([*options, *map(re.escape, sorted(seen.marks))]) or r"[^\s\S]"
    bare = cell if seen.is_tidy else f" *(?:{cell}) *"
    return f"{bare}|{body.quote}(?:{cell}){body.quote}"
