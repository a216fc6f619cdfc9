"""A file of bytes as lines of text."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import chardet

from dq.readers import limits
from dq.readers.faults import Fault

# Tables hold too little prose to tell one legacy code page from another.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAMPLE_BYTES = 4_000_000
_REMEDY = "Save it as CSV in UTF-8."


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str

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
                    f"{number}. {_REMEDY}"
                ) from error


def decoded(path: Path) -> TextFile:
    with path.open("rb") as file:
        encoding = chardet.detect(
            file.read(_SAMPLE_BYTES),
            max_bytes=_SAMPLE_BYTES,
            include_encodings=_ENCODINGS,
            no_match_encoding="utf-8",
            compat_names=False,
        )["encoding"]
    if encoding is None:
        raise Fault(f"it is not text, whatever its name says. {_REMEDY}")
    # Only the start was seen, and UTF-8 reads all that ASCII does.
    return TextFile(path, encoding.replace("ascii", "utf-8"))
