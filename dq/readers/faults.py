"""What a reader refuses, and how the refusal says where."""

from collections.abc import Iterator
from contextlib import contextmanager

from dq.errors import DqError


class Fault(Exception):
    """Something wrong in the input. `located` adds the name of the file."""

    def __init__(self, problem: str, line: int | None = None, column: str | None = None) -> None:
        super().__init__(problem)
        self.line = line
        self.column = column


class NoRows(Fault):
    """A sound table with no rows, which a caller that has other files may choose to skip."""


@contextmanager
def located(source: str, unit: str = "line") -> Iterator[None]:
    """Turn a `Fault` in the block into a `DqError` that starts with its place."""
    try:
        yield
    except Fault as fault:
        line = f", {unit} {fault.line}" if fault.line else ""
        column = f", column {shown(fault.column)}" if fault.column else ""
        raise DqError(f"{source}{line}{column}: {fault}") from fault


def shown(text: str) -> str:
    """`text` in quotes, cut to a length that suits a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
