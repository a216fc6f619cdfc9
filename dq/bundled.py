"""Where the SQL, suites and data that ship with dq are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds the three folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

SQL = _ROOT / "sql"
EXPECTATIONS = _ROOT / "expectations"
DATA = _ROOT / "data"
