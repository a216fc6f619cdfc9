"""One walk of the syntax tree, which gives each token to the function that it belongs to."""

from collections import Counter
from dataclasses import dataclass, field

from tree_sitter import Node, Parser

from dq.code_metrics import names
from dq.code_metrics.languages import (
    CALL,
    COMMENT,
    DECISION,
    FUNCTION,
    IGNORED,
    LITERAL,
    OPERATOR,
    PLAIN,
    TEMPLATE,
    Grammar,
)

_LONGEST_NAME = 500


@dataclass
class Unit:
    """A function, or the top level of a file, without the functions inside it."""

    node: Node
    name: str = ""
    operators: list[int] = field(default_factory=list)
    operands: list[bytes] = field(default_factory=list)
    decisions: int = 0
    calls: int = 0
    comments: list[tuple[int, int]] = field(default_factory=list)
    inner: list["Unit"] = field(default_factory=list)


def units(source: bytes, grammar: Grammar) -> list[Unit]:
    """The top level, and then each function in the order of the source."""
    waiting = [Unit(Parser(grammar.language).parse(source).root_node)]
    found: list[Unit] = []
    seen: Counter[str] = Counter()
    while waiting:
        unit = waiting.pop()
        _walk(unit, source, grammar)
        # After the walk, so that a new namesake does not rename the functions within this one.
        seen[unit.name] += 1
        if seen[unit.name] > 1:
            unit.name += f"#{seen[unit.name]}"
        found.append(unit)
        waiting += reversed(unit.inner)
    return found


def _walk(unit: Unit, source: bytes, grammar: Grammar) -> None:
    """Most of the time is spent here, so it is one loop, with no call for an ordinary node."""
    roles, roles_by_parent = grammar.roles, grammar.roles_by_parent
    add_operator, add_operand = unit.operators.append, unit.operands.append
    cursor, ancestors = unit.node.walk(), [unit.node]
    down, along, up = cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
    if not down():
        return
    while True:
        node: Node = cursor.node  # type: ignore[assignment]
        kind = node.kind_id
        role = roles[kind]
        if kind in roles_by_parent:
            role = roles_by_parent[kind].get(ancestors[-1].type, role)

        if role == PLAIN:
            if down():
                ancestors.append(node)
                continue
            add_operand(source[node.start_byte : node.end_byte])
        elif role == OPERATOR:
            add_operator(kind)
        elif role != IGNORED and _count(unit, node, role, ancestors, source, grammar) and down():
            ancestors.append(node)
            continue

        while not along():
            ancestors.pop()
            if not ancestors:
                return
            up()


def _count(
    unit: Unit, node: Node, role: int, ancestors: list[Node], source: bytes, grammar: Grammar
) -> bool:
    """Count a node that has a role, and say whether its children count too."""
    if role == CALL:
        unit.calls += 1
        return True
    if role in (LITERAL, TEMPLATE):
        unit.operands.append(source[node.start_byte : node.end_byte])
        return role == TEMPLATE and b"{" in unit.operands[-1]
    if role == DECISION:
        # A decision is also an operator, so Gray's bound on complexity holds for any input.
        unit.operators.append(node.kind_id)
        pattern = ancestors[-1].named_child(0) if ancestors[-1].type in grammar.arms else None
        unit.decisions += not (pattern and pattern.text == b"_")
    elif role == COMMENT:
        unit.comments.append(node.byte_range)
    elif role == FUNCTION:
        name = names.local_name(node, ancestors, grammar, is_nested=bool(unit.name))
        if name is None:
            return True
        unit.inner.append(Unit(node, f"{unit.name}.{name}"[-_LONGEST_NAME:] if unit.name else name))
    return False
