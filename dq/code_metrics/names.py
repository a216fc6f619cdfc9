"""A function's name and parameters, with nothing in them that moves when its lines do."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from dq.code_metrics.languages import Grammar

ANONYMOUS = "<lambda>"
_LONGEST_PART = 100


def local_name(
    function: Node, ancestors: Sequence[Node], grammar: Grammar, is_nested: bool
) -> str | None:
    """The name within the first ancestor, which is the file or the enclosing function.

    None for a declaration, and for a lambda that is only a part of the enclosing function.
    """
    if _is_declaration(function):
        return None
    own = _parts(function, grammar)
    if own and grammar.has_overloads and _parameter_list(function, grammar):
        types = (_type(nodes, grammar) for nodes in parameters(function, grammar))
        own[-1] += f"({', '.join(types)})"
    holder = next(node for node in reversed(ancestors) if node.type not in grammar.wrappers)
    if not own and (holder == ancestors[0] or holder.type not in grammar.names):
        if is_nested:
            return None
        own = [ANONYMOUS]
    scopes = [part for node in ancestors[1:] for part in _parts(node, grammar)]
    return ".".join(scopes + own) or ANONYMOUS


def parameters(function: Node, grammar: Grammar) -> list[list[Node]]:
    """The nodes of each parameter."""
    listed = _parameter_list(function, grammar)
    if not listed:
        return []
    groups: list[list[Node]] = [[]]
    for node in listed.children or [listed]:
        if node.type == ",":
            groups.append([])
        elif _is_parameter(node, grammar):
            groups[-1].append(node)
            # Go's `x, y int` is two.
            groups += [[node] for _ in node.children_by_field_name("name")[1:]]
    return [nodes for nodes in groups if nodes]


def _is_parameter(node: Node, grammar: Grammar) -> bool:
    is_code = node.is_named and not node.is_extra
    return is_code and grammar.not_parameters.isdisjoint((node.type, _text(node)))


def _is_declaration(function: Node) -> bool:
    if function.child_by_field_name("body"):
        return False
    last = function
    while last.child_count:
        last = last.child(last.child_count - 1) or last
    return last.type == ";"


def _parameter_list(function: Node, grammar: Grammar) -> Node | None:
    holders = [function, *_unwrapped(function.child_by_field_name("declarator"), grammar)]
    for holder in reversed(holders):
        for field in ("parameters", "parameter"):
            if found := holder.child_by_field_name(field):
                return found
    return None


def _type(nodes: list[Node], grammar: Grammar) -> str:
    """A parameter's text from its type up to its name."""
    parameter = nodes[-1]
    if not parameter.child_count:
        return _text(nodes[0]) if nodes[1:] else "_"
    declarator = parameter.child_by_field_name("declarator")
    *_, name = _unwrapped(declarator or parameter, grammar)
    if name == parameter:
        name = parameter.child_by_field_name("name") or parameter.children[-1]
    kind = parameter.child_by_field_name("type") or parameter.named_child(0) or parameter
    start = kind.start_byte - parameter.start_byte
    end = max(name.start_byte, kind.end_byte) - parameter.start_byte
    return "".join((parameter.text or b"")[start:end].decode(errors="replace").split())


def _parts(node: Node, grammar: Grammar) -> list[str]:
    parts = []
    for path in grammar.names.get(node.type, ()):
        found: Node | None = node
        for step in path.split("."):
            if found and step.isdigit():
                found = found.child(int(step)) if int(step) < found.child_count else None
            elif found:
                found = found.child_by_field_name(step)
        parts += [_text(name) for name in list(_unwrapped(found, grammar))[-1:]]
    return [part for part in parts if part]


def _unwrapped(node: Node | None, grammar: Grammar) -> Iterator[Node]:
    """The node, and each within it down to the name: in C, `*f(int x)`, `f(int x)` and `f`."""
    while node:
        yield node
        if node.type not in grammar.wrappers or not node.named_child_count:
            return
        node = node.child_by_field_name("declarator") or node.named_child(0)


def _text(node: Node) -> str:
    return " ".join((node.text or b"").decode(errors="replace").split())[:_LONGEST_PART]
