"""An expectation's `row_condition`. pandas evaluates it, and would run any Python in it."""

import ast
import re
from dataclasses import dataclass

import pandas as pd

from dq.errors import DqError

_PLAIN = (
    *(ast.Expression, ast.Name, ast.Load, ast.Constant, ast.List, ast.Tuple, ast.Call),
    *(ast.BoolOp, ast.boolop, ast.UnaryOp, ast.unaryop, ast.BinOp, ast.operator),
    *(ast.Compare, ast.cmpop, ast.keyword),
)
_METHODS = {
    *("isnull", "notnull", "isna", "notna", "isin", "between", "abs"),
    *("str", "startswith", "endswith", "contains", "match", "len", "lower", "upper"),
}
_PANDAS_OWN = {"index", "inf"}
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`((?:[^`]|``)+)`""")


@dataclass(frozen=True)
class RowFilter:
    """A condition that compares columns and values, and does nothing else."""

    expression: str
    columns: dict[str, str]
    """The column that each name in the expression stands for."""

    def holds(self, frame: pd.DataFrame) -> pd.Series:
        """For each row of a frame whose columns have the expression's names."""
        selected = frame.eval(self.expression)
        if not (isinstance(selected, pd.Series) and pd.api.types.is_bool_dtype(selected)):
            raise DqError("A row condition must be true or false of each row.")
        return selected.fillna(value=False).astype(bool)


def parse(condition: str) -> RowFilter:
    """Check a condition in the language of `DataFrame.query`.

    >>> [*parse("`v(g)` > 10 & ~wmc.isnull()").columns.values()]
    ['v(g)', 'wmc']
    """
    quoted: dict[str, str] = {}

    def without_backticks(match: re.Match[str]) -> str:
        """With none left, pandas and the check below read the same expression."""
        if not match[1]:
            return match[0].replace("`", r"\x60")
        name = f"quoted_{match[1].encode().hex()}"
        quoted[name] = match[1].replace("``", "`")
        return f" {name} "

    expression = _QUOTED.sub(without_backticks, condition).strip()
    try:
        nodes = [*ast.walk(ast.parse(expression, mode="eval"))]
    except SyntaxError as error:
        raise DqError(f"This row condition cannot be read: {condition}") from error
    if "`" in expression or not all(
        node.attr in _METHODS if isinstance(node, ast.Attribute) else isinstance(node, _PLAIN)
        for node in nodes
    ):
        raise DqError(f"A row condition may only compare columns and values: {condition}")
    functions = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = [node.id for node in nodes if isinstance(node, ast.Name) and node not in functions]
    return RowFilter(expression, {name: quoted.get(name, name) for name in names})


def is_optional(name: str) -> bool:
    """Whether pandas has a meaning of its own for a name that is no column."""
    return name in _PANDAS_OWN
