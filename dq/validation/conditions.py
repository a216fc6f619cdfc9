"""An expectation's `row_condition` goes to `DataFrame.query`, which would run any Python in it."""

import ast
import re
from typing import Any

import pandas as pd

from dq.errors import DqError

_PLAIN = (
    *(ast.Expression, ast.Name, ast.Load, ast.Constant, ast.List, ast.Tuple, ast.Call),
    *(ast.BoolOp, ast.boolop, ast.UnaryOp, ast.unaryop, ast.BinOp, ast.operator),
    *(ast.Compare, ast.cmpop),
)
_METHODS = {"isnull", "notnull", "isna", "notna", "isin", "between"}


class GuardedFrame(pd.DataFrame):  # type: ignore[misc]
    """A frame that can be filtered by comparisons of its columns, and by nothing else."""

    @property
    def _constructor(self) -> type["GuardedFrame"]:
        return GuardedFrame

    def query(self, expr: str, **kwargs: Any) -> Any:
        if not _only_compares(expr):
            raise DqError(f"A row condition may only compare columns and values: {expr}")
        return super().query(expr, **kwargs)


def _only_compares(condition: str) -> bool:
    """
    >>> _only_compares("`loc` > 10 & ~wmc.isnull()"), _only_compares("loc.to_csv('f')")
    (True, False)
    """
    try:
        tree = ast.parse(re.sub(r"`[\w ]+`", "column", condition).strip(), mode="eval")
    except SyntaxError:
        return False
    return all(
        node.attr in _METHODS if isinstance(node, ast.Attribute) else isinstance(node, _PLAIN)
        for node in ast.walk(tree)
    )
