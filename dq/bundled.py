"""Where the SQL, suites and data that ship with dq are, and which version its code is."""

import ast
import csv
import hashlib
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


@cache
def code_version(*patterns: str) -> str:
    """A digest of the package's files that match, without their comments, docstrings or layout."""
    digest = hashlib.sha256()
    for file in (file for pattern in patterns for file in sorted(_PACKAGE.glob(pattern))):
        module = ast.parse(file.read_bytes())
        _drop_docstrings(module)
        digest.update(ast.dump(module).encode())
    return digest.hexdigest()[:12]


def _drop_docstrings(block: ast.Module | ast.ClassDef | ast.FunctionDef) -> None:
    block.body = [
        statement
        for statement in block.body
        if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
    ]
    for statement in block.body:
        if isinstance(statement, ast.ClassDef | ast.FunctionDef):
            _drop_docstrings(statement)
