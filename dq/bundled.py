"""Where the SQL, suites and data that ship with dq are."""

import csv
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds the three folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

SQL = _ROOT / "sql"
EXPECTATIONS = _ROOT / "expectations"
DATA = _ROOT / "data"


@cache
def rows(name: str) -> list[dict[str, str]]:
    """The rows of a CSV file of `data/`. All callers share them, so none may change them."""
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
