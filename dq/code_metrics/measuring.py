"""The metrics of one source file and of its functions."""

import re
from itertools import chain
from typing import Any

from dq.code_metrics import characters, halstead, names, tokens
from dq.code_metrics.languages import described, grammar, language_of

# In bytes. Larger files are generated or data, and would take many times their size in memory.
LARGEST_PARSED, LARGEST_COUNTED = 2_000_000, 20_000_000
_SNIFFED_BYTES = 8000
_INDENT = re.compile(rb"\n[ \t\f\r]*(?:\\\r?\n[ \t\f\r]*)*")

TEXT_METRICS = (*characters.LINE_METRICS, *characters.CHARACTER_METRICS)
_SYNTAX_METRICS = ("cyclomatic_complexity", "call_pairs", *halstead.COUNTS, *halstead.DERIVED)
FILE_METRICS = (*TEXT_METRICS, *_SYNTAX_METRICS, "function_count")
FUNCTION_METRICS = (*TEXT_METRICS, *_SYNTAX_METRICS, "parameter_count")
FILE_COLUMNS = ("language", "has_parse_errors", *FILE_METRICS)
FUNCTION_COLUMNS = ("function", "first_line", "last_line", *FUNCTION_METRICS)


Row = dict[str, Any]


def measure_file(path: str, source: bytes) -> Row:
    """The `FILE_COLUMNS` of any bytes. What was not measured is None.

    Binary and huge files have no metrics, and text in no known language has `TEXT_METRICS`.
    """
    file = dict.fromkeys(FILE_COLUMNS)
    if not _is_counted(source):
        return file
    language, units, outline = _read(path, source)
    file.update(zip(TEXT_METRICS, characters.counts(outline), strict=True))
    if language:
        file.update(zip(_SYNTAX_METRICS, _syntax_counts(units), strict=True))
        top, *functions = units
        file.update(
            language=language, has_parse_errors=top.node.has_error, function_count=len(functions)
        )
    return file


def measure_functions(path: str, source: bytes) -> list[Row]:
    """The `FUNCTION_COLUMNS` of each function in any bytes.

    >>> [row] = measure_functions("a.py", b"def sign(x):\\n    return 1 if x > 0 else -1\\n")
    >>> row["function"], row["last_line"], row["cyclomatic_complexity"]
    ('sign', 2, 2)
    """
    if not _is_counted(source):
        return []
    language, units, outline = _read(path, source)
    return [_function_row(unit, outline, language) for unit in units[1:]] if language else []


def is_text(content: bytes) -> bool:
    """As git judges it."""
    return b"\0" not in content[:_SNIFFED_BYTES]


def _is_counted(source: bytes) -> bool:
    return len(source) <= LARGEST_COUNTED and is_text(source)


def _parsed_as(path: str, text: bytes) -> str | None:
    language = language_of(path)
    if not language or len(text) > LARGEST_PARSED:
        return None
    # Code nests no deeper than it has distinct indents.
    limit = described(language).get("most_indents")
    return None if limit and len(set(_INDENT.findall(text))) > limit else language


def _read(path: str, source: bytes) -> tuple[str | None, list[tokens.Unit], bytes]:
    text = source.decode("utf-8-sig", "replace").encode().replace(b"\r\n", b"\n")
    if text and not text.endswith(b"\n"):
        text += b"\n"
    language = _parsed_as(path, text)
    units = tokens.units(text, grammar(language)) if language else []
    comments = chain.from_iterable(unit.comments for unit in units)
    return language, units, characters.outline(text, comments)


def _syntax_counts(units: list[tokens.Unit]) -> tuple[float, ...]:
    operators: list[int] = []
    operands: list[bytes] = []
    complexity, calls = 1, 0
    for unit in units:
        operators += unit.operators
        # An empty block, or a name that the parser supposes to be missing, has no text.
        operands += filter(None, unit.operands)
        complexity += unit.decisions
        calls += unit.calls
    return complexity, calls, *halstead.measures(operators, operands)


def _function_row(unit: tokens.Unit, outline: bytes, language: str) -> Row:
    node = unit.node
    edges = [node.start_byte, *(edge for each in unit.inner for edge in each.node.byte_range)]
    edges.append(node.end_byte)
    pieces = (outline[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    # One symbol stands for each function inside, so that its line is still code.
    own = characters.SYMBOL.join(pieces).removesuffix(b"\n") + b"\n"
    end_row, end_column = node.end_point
    values = (
        unit.name,
        node.start_point[0] + 1,
        end_row + (end_column > 0),
        *characters.counts(own),
        *_syntax_counts([unit]),
        len(names.parameters(node, grammar(language))),
    )
    return dict(zip(FUNCTION_COLUMNS, values, strict=True))
