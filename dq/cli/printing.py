"""Results on standard output; notes and errors on standard error."""

from __future__ import annotations

import io
import logging
import os
import shutil
import sys
import textwrap
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from logging.handlers import MemoryHandler
from typing import TYPE_CHECKING

from dq.cli.options import FormatName
from dq.errors import DqError
from dq.phrases import printable
from dq.progress import closing_log, log

if TYPE_CHECKING:
    import polars as pl

    from dq.presentation.cells import Cells

CLOSED_PIPE = 141
_MOST_ROWS = 2000


def show(
    result: pl.DataFrame, format: FormatName, summary: Callable[[pl.DataFrame], Cells] | None = None
) -> None:
    """Print a result. `summary` makes a shorter form of it, for the `table` format alone."""
    from dq.presentation import cells, formats

    if format in formats.FOR_PROGRAMS:
        write(formats.FOR_PROGRAMS[format](result))
    elif format == "table" and summary:
        if (shown := summary(result)).rows:
            write(_laid_out(shown, format))
    elif format == "table" and len(result) > _MOST_ROWS:
        show(result.head(_MOST_ROWS), format)
        log.warning(f"These are {_MOST_ROWS:,} of {len(result):,} rows. --format csv gives all.")
    else:
        write(_laid_out(cells.plain(result), format))


def show_titled(result: pl.DataFrame, format: FormatName, titled: Mapping[str, Cells]) -> None:
    """Print the whole result for a program, and the titled tables for a reader."""
    from dq.presentation import formats

    if format in formats.FOR_PROGRAMS:
        show(result, format)
    else:
        write("\n".join(_laid_out(table, format, title) for title, table in titled.items()))
        # A table that goes into a paper leaves its notes behind.
        if format in formats.REMARKS and "is_synthetic" in result and result["is_synthetic"].any():
            write(formats.REMARKS[format].format(formats.SYNTHETIC))


@contextmanager
def printing_notes() -> Iterator[None]:
    """Send the library's notes to standard error, and the closing ones once the block ends."""
    printer = _NotePrinter()
    waiting = MemoryHandler(sys.maxsize, logging.CRITICAL, printer)
    for logger, handler in ((log, printer), (closing_log, waiting)):
        logger.addHandler(handler)
        logger.propagate = False
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        waiting.flush()


def print_error(error: BaseException) -> None:
    """Say what went wrong, with a traceback if dq did not foresee it."""
    with suppress(OSError):
        if isinstance(error, DqError | OSError):
            _print_note(f"Error: {error}")
        else:
            traceback.print_exception(error)
            _print_note("Error: dq failed in a way that it did not expect.")


def prepare_streams() -> None:
    """Files and pipes get UTF-8, as a code page lacks most letters. A terminal keeps its own."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _laid_out(table: Cells, format: str, title: str = "") -> str:
    from dq.presentation import formats

    return formats.FOR_READERS[format](table, title)


def write(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more on exit, and would complain there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(CLOSED_PIPE)


class _NotePrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _print_note(record.getMessage())


def _print_note(text: str) -> None:
    lines = printable(text).splitlines()
    if sys.stderr.isatty():
        wrapper = textwrap.TextWrapper(
            shutil.get_terminal_size().columns,
            subsequent_indent="  ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        lines = [wrapper.fill(line) for line in lines]
    # Looked up at each call: a progress bar swaps the stream to keep notes above itself.
    print("\n".join(lines), file=sys.stderr)
