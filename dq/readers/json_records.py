"""JSON and JSON Lines. Numbers stay as they are written, to be judged like the cells of a CSV."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from dq.readers import decoding, limits, text_tables
from dq.readers.decoding import TextFile
from dq.readers.faults import Fault, NoRows, shown
from dq.readers.headers import TextTable
from dq.readers.storing import Loaded, LoadRequest

_EXAMPLE = 'Save it as a list of records, such as [{"file": "a.c", "loc": 10}].'


def load_lines(path: Path, request: LoadRequest) -> Loaded:
    text = decoding.decoded(path, request.encoding)
    if next(filter(str.strip, text.lines()), "").lstrip().startswith("["):
        return load_document(path, request)
    return _store(lambda: _lines(text), text.notes, request)


def load_document(path: Path, request: LoadRequest) -> Loaded:
    if path.stat().st_size > limits.JSON_BYTES:
        raise Fault(
            f"it is over {limits.JSON_BYTES // 10**6} MB, the most that dq reads as one document. "
            "Save it as JSON Lines, with a name that ends in .jsonl."
        )
    text = decoding.decoded(path, request.encoding)
    with text.open() as file:
        try:
            document = _parsed(file.read())
        except UnicodeError as error:
            raise Fault(f"it is not {text.encoding} text throughout. Save it in UTF-8.") from error
        except json.JSONDecodeError as error:
            if not error.doc.strip():
                raise Fault("it is empty.") from error
            if error.msg == "Extra data" and "\n" not in error.doc[: error.pos].strip():
                return _store(lambda: _lines(text), text.notes, request)
            raise Fault(_invalid(error, f"line {error.lineno}, ")) from error
    notes = text.notes
    records = _records(document, notes)
    return _store(lambda: enumerate(records, 1), notes, request)


def _lines(text: TextFile) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.lines(), 1):
        try:
            if line.strip():
                yield number, _parsed(line.rstrip(), number)
        except json.JSONDecodeError as error:
            raise Fault(_invalid(error), number) from error


def _invalid(error: json.JSONDecodeError, line: str = "") -> str:
    near = shown(error.doc[max(0, error.pos - 15) : error.pos + 15])
    return f"it is not JSON at {line}character {error.colno}, near {near}. {error.msg}."


def _parsed(text: str, line: int | None = None) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise Fault(f"an object has the key {shown(key)} twice. Rename one.", line)
        return found

    try:
        return json.loads(
            text,
            parse_int=str,
            parse_float=str,
            parse_constant=str,
            object_pairs_hook=without_repeats,
        )
    except RecursionError as error:
        raise Fault(f"it is nested too deeply. {_EXAMPLE}", line) from error


def _records(document: Any, notes: list[str]) -> list[Any]:
    """The rows of a list of records, of an object that holds one, or of a table by columns."""
    if isinstance(document, list):
        return document
    parts = document if isinstance(document, dict) else {}
    lists = {key: part for key, part in parts.items() if isinstance(part, list)}
    tables = [key for key, part in lists.items() if part and isinstance(part[0], dict)]
    if len(tables) == 1:
        if len(parts) > 1:
            notes.append(f"Read the records under {shown(tables[0])}, and no other key.")
        return lists[tables[0]]
    if not tables and "columns" not in lists and len(lists) == len(parts) > 0:
        if len({len(part) for part in lists.values()}) == 1:
            return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    # pandas writes each column as an object, whose keys number the rows.
    elif parts and all(isinstance(p, dict) and "".join(p).isdecimal() for p in parts.values()):
        rows: dict[str, dict[str, Any]] = {}
        for name, part in parts.items():
            for number, value in part.items():
                rows.setdefault(number, {})[name] = value
        return list(rows.values())
    raise Fault(f"it is not clear which of its parts are the rows. {_EXAMPLE}")


def _store(
    records: Callable[[], Iterable[tuple[int, Any]]], notes: list[str], request: LoadRequest
) -> Loaded:
    """`records` is called twice, since any record may bring a new column."""
    keys: dict[tuple[str, ...], None] = {}
    for count, (number, record) in enumerate(records(), 1):
        if not isinstance(record, dict):
            raise Fault(f"it is no object with a key for each column. {_EXAMPLE}", number)
        keys |= dict.fromkeys(_cells(record, number))
        limits.check_columns(len(keys))
        if limits.is_blown_up(count * len(keys), request.packed_size):
            raise Fault("its records share so few keys that they make no table.")
    if not keys:
        raise NoRows("it has no rows.")
    flat = ((number, _cells(record, number)) for number, record in records())
    rows = ((number, [cells.get(key, "") for key in keys]) for number, cells in flat)
    return text_tables.store(TextTable([".".join(key) for key in keys], rows, notes), request)


def _cells(record: dict[str, Any], line: int, *above: str) -> dict[tuple[str, ...], str]:
    """The text of each value, by the keys that lead to it."""
    if len(above) > limits.JSON_DEPTH:
        raise Fault(f"it is nested too deeply. {_EXAMPLE}", line)
    cells: dict[tuple[str, ...], str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= _cells(value, line, *above, key)
        elif isinstance(value, str | None):
            cells[*above, key] = value or ""
        else:
            cells[*above, key] = json.dumps(value, ensure_ascii=False)
    return cells
