"""Rows of text become a table: each cell adds to the evidence, and DuckDB loads a tidy copy.

DuckDB 2.0's reader cannot stand in for the readers' own parsers, even with an explicit dialect and
its table of rejects:

- It stops at mixed line ends, naming no line, and takes the quotes of `a,  "b,c"` for text.
- It gives good rows no line number, and a rejected row's is short by each line end in a cell above
  it. So a refusal could not say where the fault is.
- Given types, it rounds 1.6 in a column of integers and takes 0x1F for a number. Reading all as
  text, and checking and casting the cells in SQL, took 1.4 times as long as `large_files` for
  500,000 rows of 42 columns, and twice as long as this module for 500 rows of 5,000.
"""

import csv
from itertools import islice

from dq.readers import columns, large_files, limits, storing
from dq.readers.faults import Fault
from dq.readers.headers import TextTable
from dq.readers.inference import TypeEvidence, add_rows, batch_rows
from dq.readers.large_files import CsvFile
from dq.readers.storing import Loaded, LoadRequest


def store(table: TextTable, request: LoadRequest) -> Loaded:
    evidence = columns.evidence_for(table.header, request.text, table.notes, table.declared)
    file, evidence = _examined(table, evidence, request)
    has_semicolons = table.body is not None and table.body.separator == ";"
    typed = columns.typed(evidence, table.notes, has_semicolons=has_semicolons)
    source = file.sql([column.arrives_as for column in typed], evidence)
    # A column with neither a name nor a value is a margin, or comes from a doubled separator.
    is_named = [bool(name.strip()) or not any(table.header) for name in table.header]
    kept = {i: column for i, column in enumerate(typed) if is_named[i] or not evidence[i].is_empty}
    is_large = file.path.stat().st_size > 4_000_000
    return storing.create(request, kept, source, table.notes, in_parallel=is_large)


def _examined(
    table: TextTable, evidence: list[TypeEvidence], request: LoadRequest
) -> tuple[CsvFile, list[TypeEvidence]]:
    """A file of the rows that DuckDB is sure to read right, and the evidence of every cell.

    That is the user's own if all its lines are like the first batch, and else a tidy copy.
    """
    size, copy, body = batch_rows(len(evidence)), request.scratch / "rows", table.body
    with copy.open("w", encoding="utf-8", newline="") as file:
        while batch := list(islice(table.rows, size)):
            lines, rows = zip(*batch, strict=True)
            add_rows(evidence, lines, rows)
            if body and len(batch) == size:
                if checked := large_files.check(request, body, evidence):
                    return checked
                body = None
            try:
                csv.writer(file).writerows(rows)
            except UnicodeError as error:
                raise Fault("it holds half of a Unicode character. Save it again.") from error
            limits.check_text(file.tell(), request.packed_size)
    return CsvFile(copy, len(evidence), is_copy=True), evidence
