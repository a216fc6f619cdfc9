"""A function's name and parameters, with nothing in them that moves when its lines do."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from dq.code_metrics.languages import Grammar

_ANONYMOUS = "<lambda>"
# These keep the cost linear in generated code, which can nest without end.
_LONGEST_PART, _MOST_ANCESTORS = 100, 50


def local_name(
    function: Node, ancestors: Sequence[Node], grammar: Grammar, is_nested: bool
) -> str | None:
    """The name within the first ancestor, which is the file or the enclosing function.

    None for a declaration, and for a lambda that is only a part of the enclosing function.
    """
    if _is_declaration(function, grammar):
        return None
    own = _parts(function, grammar)
    if not grammar.not_names.isdisjoint(own):
        return None
    if own and grammar.has_overloads and _parameter_list(function, grammar):
        types = (_type(nodes, grammar) for nodes in parameters(function, grammar))
        own[-1] += f"({', '.join(types)})"
    around = ancestors[-_MOST_ANCESTORS:][1:]
    if not own:
        holders = [node for node in around if node.type not in grammar.wrappers]
        if not (holders and _parts(holders[-1], grammar)):
            if is_nested:
                return None
            own = [_ANONYMOUS]
    scopes = [
        part for node in around if node.type in grammar.names for part in _parts(node, grammar)
    ]
    return ".".join(scopes + own)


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
    return node.is_named and not node.is_extra and node.text not in grammar.not_parameters


def _is_declaration(function: Node, grammar: Grammar) -> bool:
    field = function.child_by_field_name
    if field("type") and field("declarator") and not _parameter_list(function, grammar):
        # `class SOME_MACRO Name { … }` reads as a function.
        return True
    if field("body"):
        return False
    last = function
    while last.child_count:
        last = last.child(last.child_count - 1) or last
    return last.type == ";"


def _parameter_list(function: Node, grammar: Grammar) -> Node | None:
    found = function.child_by_field_name("parameters") or function.child_by_field_name("parameter")
    for declarator in _unwrapped(function.child_by_field_name("declarator"), grammar):
        found = declarator.child_by_field_name("parameters") or found
    return found


def _type(nodes: list[Node], grammar: Grammar) -> str:
    """A parameter's text from its type up to its name."""
    parameter = nodes[-1]
    if not parameter.child_count:
        # C#'s `params T[] rest` is a type and a name, side by side.
        return _tidy(nodes[0].text)
    kind = parameter.child_by_field_name("type")
    name = parameter.child_by_field_name("declarator") or parameter.child_by_field_name("name")
    if not kind:
        # Java's `String... rest` has no fields.
        kind, name = [parameter, parameter, *parameter.named_children][-2:]
    end = max(kind.end_byte, *(node.start_byte for node in _unwrapped(name or kind, grammar)))
    text = (parameter.text or b"")[: end - parameter.start_byte]
    return _tidy(text[kind.start_byte - parameter.start_byte :]).replace(" ", "")


def _parts(node: Node, grammar: Grammar) -> list[str]:
    parts = []
    for path in grammar.names.get(node.type, ()):
        found: Node | None = node
        for step in path.split("."):
            if found and step.isdigit():
                found = found.child(int(step)) if int(step) < found.child_count else None
            elif found:
                found = found.child_by_field_name(step)
        parts += [
            _tidy(name.text).replace("::", ".") for name in list(_unwrapped(found, grammar))[-1:]
        ]
    return [part for part in parts if part]


def _unwrapped(node: Node | None, grammar: Grammar) -> Iterator[Node]:
    """The node, and each within it down to the name: in C, `*f(int x)`, `f(int x)` and `f`."""
    while node:
        yield node
        if node.type not in grammar.wrappers or not node.named_child_count:
            return
        node = node.child_by_field_name("declarator") or node.named_child(0)


def _tidy(text: bytes | None) -> str:
    return " ".join((text or b"").decode(errors="replace").split())[:_LONGEST_PART]
