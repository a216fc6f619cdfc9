"""What a reader refuses, and how the refusal says where."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dq.errors import DqError

LISTED_CELLS = 10
"""The most bad cells that one refusal names."""


class Fault(Exception):
    """Something wrong in the input. `located` adds the name of the file."""

    def __init__(
        self,
        problem: str,
        line: int | None = None,
        column: str | None = None,
        others: Sequence["Fault"] = (),
    ) -> None:
        super().__init__(problem)
        self.line = line
        self.column = column
        self.others = others

    def at(self, source: str, unit: str) -> str:
        line = f"{unit} {self.line}" if self.line else ""
        column = f"column {shown(self.column)}" if self.column else ""
        return f"{', '.join(filter(None, [source, line, column]))}: {self}"


class NoRows(Fault):
    """A sound table with no rows, which a caller that has other files may choose to skip."""


class NoHeader(Fault):
    """A table that starts with data, which a caller that knows its columns may load headless."""

    def __init__(self, problem: str, line: int, cells: Sequence[str]) -> None:
        super().__init__(problem, line)
        self.cells = cells


@contextmanager
def located(source: str, unit: str = "line") -> Iterator[None]:
    """Turn a `Fault` in the block into a `DqError` that starts with its place."""
    try:
        yield
    except Fault as fault:
        others = (f"\n  Also {other.at('', unit)}" for other in fault.others)
        raise DqError(fault.at(source, unit) + "".join(others)) from fault


def shown(text: str) -> str:
    """`text` in quotes, cut to a length that suits a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
