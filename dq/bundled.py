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
        digest.update(_code(file.read_bytes()))
    return digest.hexdigest()[:12]


@cache
def _code(source: bytes) -> bytes:
    """Kept, as one file can be in several versions, and this is most of the time that they take."""
    module = ast.parse(source)
    _drop_docstrings(module)
    return ast.dump(module).encode()


def _drop_docstrings(block: ast.Module | ast.ClassDef | ast.FunctionDef) -> None:
    block.body = [
        statement
        for statement in block.body
        if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
    ]
    for statement in block.body:
        if isinstance(statement, ast.ClassDef | ast.FunctionDef):
            _drop_docstrings(statement)
