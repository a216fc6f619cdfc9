"""Notes and progress bars, both on standard error."""

import logging
import sys
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("dq")
"""`info` says what dq did; `warning` says what a user must know, and shows in Python too."""

closing_log = log.getChild("closing")
"""For what a result comes to, which the command line says after it has printed the result."""


@contextmanager
def silenced() -> Iterator[None]:
    """Within the block, workflows say nothing: they are steps of another, which speaks for them."""
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)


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
