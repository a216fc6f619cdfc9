"""What running one rule on one dataset gave."""

from dataclasses import dataclass
from typing import Any, Literal

EXAMPLES = 5


@dataclass(frozen=True)
class Verdict:
    status: Literal["pass", "fail", "skipped", "error"]
    violations: int | None = None
    checked_rows: int | None = None
    example_row_ids: list[int] | None = None
    detail: str | None = None
    result: dict[str, Any] | None = None
    """Great Expectations' own result, where it ran the rule."""
    row_ids: list[int] | None = None
    """All the failing rows, where there is no query to find them again."""
    query: str | None = None
    """The SQL that gives the failing rows."""
    absent: tuple[str, ...] = ()
    """The columns for want of which it was skipped, if the dataset never had them."""


def and_more(violations: int) -> str:
    """What ends a list of examples that was cut short.

    >>> and_more(5), and_more(26)
    ('', ' and 21 more (26 in all)')
    """
    more = violations - EXAMPLES
    return f" and {more:,} more ({violations:,} in all)" if more > 0 else ""
