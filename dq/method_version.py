"""The version of the methods, taken from their code so that nobody can forget to raise it."""

import ast
import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
_SOURCES = ("measures.py", "leakage/folds.py", "learners/**/*.py", "experiments/*.py")


@cache
def method_version() -> str:
    """It changes with the code that computes scores, but not with its comments or docstrings."""
    files = (file for pattern in _SOURCES for file in sorted(_PACKAGE.glob(pattern)))
    trees = (_WithoutDocstrings().visit(ast.parse(file.read_bytes())) for file in files)
    return hashlib.sha256("".join(map(ast.unparse, trees)).encode()).hexdigest()[:12]


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, statement: ast.Expr) -> ast.Expr | None:
        return None if isinstance(statement.value, ast.Constant) else statement
