"""Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from dq.readers import cells, decoding, headers, limits, text_tables
from dq.readers.decoding import TextFile
from dq.readers.faults import Fault, NoRows, shown
from dq.readers.headers import Body, Row, TextTable
from dq.readers.inference import Kind
from dq.readers.storing import Loaded, LoadRequest

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"""({_QUOTED}|[^\s,{{}}%'"][^\s,{{}}%]*+|[,{{}}])|(['"])|%.*""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", **{character: character for character in "\\'\"%"}}
_NEEDS_TOKENS = re.compile(r"""[\s{}%'"]""")
_WORD = r"""[^\pZ\pC,{}%'"]+|'(?:[^'\\?][^'\\]*|\?[^'\\]+)?'"""


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: Kind | None
    omitted: str
    """The value that a sparse row leaves out."""
    marks: frozenset[str] = frozenset()
    """The missing marks that are among its values, as in Weka. A bare ? never is."""

    def value(self, token: str) -> str:
        text = _unquoted(token)
        return cells.LITERAL + text if text in self.marks and token != "?" else text


def load(path: Path, request: LoadRequest) -> Loaded:
    text = decoding.decoded(path, request.encoding)
    lines = enumerate(text.lines(), 1)
    relation, attributes = _header(lines)
    rows = _rows(lines, attributes, text, request.packed_size)
    first = next(rows, None)
    if first is None:
        raise NoRows("it has no rows after @data.")
    first_line, fields = first[0], len(first[1])
    body = Body(text, first_line, fields, ",", "'", _WORD)
    table = TextTable(
        [attribute.name for attribute in attributes],
        headers.fitted(chain([first], rows), len(attributes), fields),
        text.notes,
        declared=[attribute.kind for attribute in attributes],
        body=None if _has_bare_marks(attributes) else body,
    )
    return replace(text_tables.store(table, request), relation=relation)


def _has_bare_marks(attributes: list[_Attribute]) -> bool:
    """Whether a row without quotes can hold a value that looks missing, such as NA."""
    return any(attribute.marks - {"?"} for attribute in attributes)


def _header(lines: Iterator[tuple[int, str]]) -> tuple[str | None, list[_Attribute]]:
    """The name of the relation, and its attributes. This reads up to and including `@data`."""
    relation = None
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lstrip().lower().startswith("@relation"):
            relation = line.strip()[len("@relation") :].strip(" \t'\"") or None
            continue
        if not (tokens := _tokens(line, number)):
            continue
        keyword = tokens[0].lower()
        if keyword == "@attribute":
            # The list of values may start, or go on, below the name.
            is_open = len(tokens) == 2 or ("{" in tokens and "}" not in tokens)
            while is_open and (below := next(lines, None)):
                tokens += (more := _tokens(below[1], below[0]))
                is_open = not more or (len(tokens) > 2 and tokens[2] == "{" and "}" not in more)
                if more and more[0].lower() in ("@attribute", "@data"):
                    tokens, is_open = [], False
            attributes.append(_attribute(tokens[1:], number))
            limits.check_columns(len(attributes))
        elif keyword == "@data" and attributes and len(tokens) == 1:
            return relation, attributes
        else:
            raise Fault(
                f"{shown(line.strip())} is out of place. ARFF has @relation, then @attribute "
                "lines, then @data on a line of its own. If this is CSV, name it .csv.",
                number,
            )
    raise Fault("it has no @data line, so it is not ARFF, or was cut short.")


def _attribute(tokens: list[str], line: int) -> _Attribute:
    match tokens:
        case [name, "{", *listed, "}"]:
            values = [_unquoted(token) for token in listed if token not in (",", "?")]
            is_numeric = all(not value or cells.notation_of(value) for value in values)
            marks = frozenset(filter(None, values)) & frozenset(cells.MISSING)
            nominal = _Attribute(_unquoted(name), None if is_numeric else "text", "?", marks)
            return replace(nominal, omitted=nominal.value(listed[0] if listed else "?"))
        case [name, type_, *_] if type_.lower() in ("numeric", "real", "integer"):
            return _Attribute(_unquoted(name), "number", "0")
        case [name, type_, *_] if type_.lower() in ("string", "date"):
            return _Attribute(_unquoted(name), "text", "?", frozenset("?"))
    raise Fault(
        "an @attribute needs a name, in quotes if it has spaces, and then numeric, real, integer, "
        "string, date or a {list,of,values}.",
        line,
    )


def _rows(
    lines: Iterator[tuple[int, str]], attributes: list[_Attribute], text: TextFile, packed_size: int
) -> Iterator[Row]:
    omitted: list[str] = []
    has_bare_marks = _has_bare_marks(attributes)
    for number, untrimmed in lines:
        line = untrimmed.strip()
        if line and not has_bare_marks and not _NEEDS_TOKENS.search(line):
            yield number, line.split(",")
        elif not (tokens := _tokens(line, number)):
            continue
        elif "{" in tokens[1:]:
            raise Fault("dq does not read row weights, such as {2}. Remove them.", number)
        elif tokens[0] != "{":
            yield number, _dense(tokens, attributes)
        else:
            if not omitted:
                _check_filled_size(len(attributes), number, text, packed_size)
                omitted = [attribute.omitted for attribute in attributes]
            yield number, _sparse(tokens, attributes, omitted, number)


def _dense(tokens: list[str], attributes: list[_Attribute]) -> list[str]:
    """Commas or spaces part the values. A comma with no value after it leaves an empty one."""
    row = [
        "''" if token == "," else token
        for before, token in zip([",", *tokens], [*tokens, ","], strict=True)
        if token != "," or before == ","
    ]
    return [*map(_Attribute.value, attributes, row), *map(_unquoted, row[len(attributes) :])]


def _sparse(
    tokens: list[str], attributes: list[_Attribute], omitted: list[str], line: int
) -> list[str]:
    row = omitted.copy()
    *pairs, end = [token for token in tokens if token != ","]
    indexes = [int(i) if i.isdecimal() and len(i) < 9 else len(row) for i in pairs[1::2]]
    is_whole = end == "}" and len(pairs) % 2 == 1 and len(set(indexes)) == len(indexes)
    if not is_whole or max(indexes, default=0) >= len(row):
        raise Fault(
            f"a sparse row is {{index value, ...}}, with each index from 0 to {len(row) - 1} at "
            "most once. Correct or remove it.",
            line,
        )
    for index, value in zip(indexes, pairs[2::2], strict=True):
        row[index] = attributes[index].value(value)
    return row


def _check_filled_size(width: int, first_line: int, text: TextFile, packed_size: int) -> None:
    for rows, _ in enumerate(text.lines(), 2 - first_line):
        if limits.is_blown_up(rows * width, packed_size):
            raise Fault(
                f"its sparse rows fill over {limits.EXPANSION} cells for each byte of the file. "
                "If you trust it, save it as Parquet or as dense ARFF."
            )


def _tokens(line: str, number: int) -> list[str]:
    """Values, still in their quotes, commas and braces, up to any comment."""
    tokens = []
    for match in _TOKEN.finditer(line):
        if match[2]:
            raise Fault("a quote is not closed. Inside quotes, write a quote as \\'.", number)
        if match[1]:
            tokens.append(match[1])
    return tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[0]), token[1:-1])
