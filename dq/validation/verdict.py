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
