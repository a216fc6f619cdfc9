"""A file of bytes as lines of text."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import chardet

from dq.readers import limits
from dq.readers.faults import Fault
from dq.spelling import option

# A table holds too little prose to tell rare code pages from these.
_ENCODINGS = {
    **dict.fromkeys(["utf-8", "utf-8-sig"], "UTF-8"),
    **dict.fromkeys(["utf-16", "utf-16-le", "utf-16-be"], "UTF-16"),
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "iso8859-2": "ISO 8859-2 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "koi8-r": "KOI8-R (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "gb18030": "GB 18030 (Simplified Chinese)",
    "big5hkscs": "Big5 (Traditional Chinese)",
    "cp932": "Shift JIS (Japanese)",
    "euc_jis_2004": "EUC-JP (Japanese)",
    "cp949": "Windows-949 (Korean)",
}
_SAMPLE_BYTES = 200_000
_CHUNK = 1 << 20
_REMEDY = "Save it in UTF-8."
# chardet takes no prior, and a few accents fit several code pages about as well.
_ODDS = {"cp1252": 2.4}
_FOR_TWO_LETTERS = ("utf-8", "utf-8-sig", "cp1252", "cp1250", "cp1254")
"""One or two bytes past ASCII are accents. A word in any other script has more."""


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    is_guessed: bool

    @property
    def notes(self) -> list[str]:
        if not self.is_guessed or (name := _ENCODINGS[self.encoding]) == "UTF-8":
            return []
        remedy = option("encoding", "cp1250" if self.encoding == "cp1252" else "cp1252")
        return [
            f"Read the text as {name}. If its letters look wrong, name another, as in {remedy}."
        ]

    def open(self) -> TextIO:
        """The text, with every kind of line end as a line feed."""
        return self.path.open(encoding=self.encoding)

    def lines(self) -> Iterator[str]:
        with self.open() as file:
            number = 0
            try:
                while line := file.readline(limits.LINE_CHARACTERS + 1):
                    number += 1
                    if len(line) > limits.LINE_CHARACTERS:
                        raise Fault(
                            f"it is over {limits.LINE_CHARACTERS:,} characters long, the most "
                            "that dq reads. Check that the file is a table.",
                            number,
                        )
                    yield line
            except UnicodeError as error:
                raise Fault(
                    f"it starts as {self.encoding} text, but holds other bytes soon after line "
                    f"{number}. Save it in UTF-8, or name its {option('encoding')}."
                ) from error


def decoded(path: Path, encoding: str | None) -> TextFile:
    """The file in `encoding`, or else in the one that it is likeliest to have."""
    if encoding:
        return TextFile(path, _codec(encoding), is_guessed=False)
    sample = _telling_words(path)
    is_slight = b"\0" not in sample and sum(byte > 127 for byte in set(sample)) <= 2
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=_SAMPLE_BYTES,
        include_encodings=_FOR_TWO_LETTERS if is_slight else _ENCODINGS,
        compat_names=False,
    )
    best = max(guesses, key=lambda each: each["confidence"] * _ODDS.get(each["encoding"] or "", 1))
    if best["encoding"] is None:
        raise Fault(f"it is not text, whatever its name says. {_REMEDY}")
    return TextFile(path, best["encoding"], is_guessed=True)


def _codec(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError) as error:
        raise Fault(f"there is no encoding {name!r}. Give one such as cp1252 or gbk.") from error
    # This one reads UTF-8 with or without a byte-order mark.
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


def _telling_words(path: Path) -> bytes:
    """The first words that are not plain ASCII, wherever they are. The rest would drown them."""
    lines = b""
    with path.open("rb") as file:
        while len(lines) < _SAMPLE_BYTES and (chunk := file.read(_CHUNK) + file.readline(_CHUNK)):
            if b"\0" in chunk:  # UTF-16 and binary files cannot be cut into words of bytes.
                return chunk
            if not chunk.isascii():
                lines += b"".join(line for line in chunk.splitlines(True) if not line.isascii())
    words = re.split(rb"[\x00-\x3f]+", lines)
    return b"".join(word + b" " for word in dict.fromkeys(words) if not word.isascii())
