"""Notes and progress bars, both on standard error."""

import logging
import sys
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("dq")
"""`info` says what dq did; `warning` says what a user must know, and shows in Python too."""

closing_log = log.getChild("closing")
"""For what a result comes to, which the command line says after it has printed the result."""


_unsaid: ContextVar[list[logging.LogRecord] | None] = ContextVar("unsaid", default=None)


def _is_said(note: logging.LogRecord) -> bool:
    if (unsaid := _unsaid.get()) is not None:
        unsaid.append(note)
    return unsaid is None


log.addFilter(_is_said)
closing_log.addFilter(_is_said)


@contextmanager
def silenced() -> Iterator[list[logging.LogRecord]]:
    """Within the block, workflows in this thread say nothing: they are steps of another, which
    speaks for them. It gets what they would have said.
    """
    notes: list[logging.LogRecord] = []
    before = _unsaid.set(notes)
    try:
        yield notes
    finally:
        _unsaid.reset(before)


def track(steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield `steps`, with a progress bar where standard error is a terminal."""
    if not sys.stderr.isatty():
        yield from steps
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn

    if total is None and isinstance(steps, Sized):
        total = len(steps)
    columns = (SpinnerColumn(), *Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        yield from bar.track(steps, total=total, description=escape(description))
