"""Lines and characters, counted on an outline: the source with each byte replaced by its class."""

import string
from collections.abc import Iterable

LINE_METRICS = (
    "number_of_lines",
    "loc_total",
    "loc_executable",
    "loc_code_and_comment",
    "loc_comments",
    "loc_blank",
)
CHARACTER_METRICS = (
    "num_characters",
    "num_letters",
    "num_digits",
    "num_symbols",
    "num_spaces",
    "num_comment_characters",
)

_LETTER, _DIGIT, SYMBOL, _SPACE, _COMMENT, _CONTINUATION = b"a", b"0", b".", b" ", b"c", b"_"
_MEMBERS = {
    _LETTER: string.ascii_letters.encode() + bytes(range(0xC0, 0x100)),
    _DIGIT: string.digits.encode(),
    _SPACE: b" \t\r\f\v",
    b"\n": b"\n",
    # The later bytes of a UTF-8 character.
    _CONTINUATION: bytes(range(0x80, 0xC0)),
}
_CLASSES = b"".join(
    next((name for name, members in _MEMBERS.items() if byte in members), SYMBOL)
    for byte in range(256)
)
_CODE = _LETTER + _DIGIT + SYMBOL
_AS_COMMENT = bytes.maketrans(_CODE, _COMMENT * len(_CODE))


def outline(source: bytes, comments: Iterable[tuple[int, int]]) -> bytes:
    classes = bytearray(source.translate(_CLASSES))
    for start, end in comments:
        classes[start:end] = classes[start:end].translate(_AS_COMMENT)
    return bytes(classes)


def counts(outline: bytes) -> tuple[int, ...]:
    """The values of `LINE_METRICS` and `CHARACTER_METRICS`, if every line has its end."""
    marks = outline.translate(None, _SPACE + _CONTINUATION)
    lines = marks.count(b"\n")
    filled = len(marks.split())
    code = len(marks.translate(None, _COMMENT).split())
    mixed = code + len(marks.translate(None, _CODE).split()) - filled
    letters, digits, symbols = marks.count(_LETTER), marks.count(_DIGIT), marks.count(SYMBOL)
    spaces = outline.count(_SPACE)
    return (
        *(lines, code, code - mixed, mixed, filled - code, lines - filled),
        *(len(marks) + spaces, letters, digits, symbols, spaces, marks.count(_COMMENT)),
    )
