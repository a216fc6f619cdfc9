"""The languages of `data/languages/`. A grammar is loaded when its first file is parsed."""

import pkgutil
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath
from typing import Any

import tree_sitter

from dq.bundled import DATA

# What a node of a syntax tree is to the counts. A plain node is an operand if it has no children.
PLAIN, OPERATOR, IGNORED, LITERAL, TEMPLATE, COMMENT, FUNCTION, DECISION, CALL = range(9)
_ROLES = {
    "ignored": IGNORED,
    "literals": LITERAL,
    "templates": TEMPLATE,
    "comments": COMMENT,
    "functions": FUNCTION,
    "decisions": DECISION,
    "calls": CALL,
}
# A pair of brackets is one operator, and the end of a line is none.
_NOT_OPERATORS = (")", "]", "}", "\n", "\0")
_ERROR_KIND = 0xFFFF


@dataclass(frozen=True)
class Grammar:
    """A language's file, as docs/code-metrics.md describes it, with its roles by tree-sitter id."""

    language: tree_sitter.Language
    roles: list[int]
    roles_by_parent: dict[int, dict[str, int]]
    names: dict[str, list[str]]
    arms: frozenset[str]
    wrappers: frozenset[str]
    not_names: frozenset[str]
    not_parameters: frozenset[bytes]
    has_overloads: bool


def language_of(path: str) -> str | None:
    """The language that dq parses a file as, if any.

    >>> language_of("src/Main.java"), language_of("README.md")
    ('java', None)
    """
    return _by_suffix().get(PurePosixPath(path).suffix.lower())


@cache
def _by_suffix() -> dict[str, str]:
    names = sorted(file.stem for file in (DATA / "languages").glob("*.toml"))
    return {suffix: name for name in names for suffix in described(name)["suffixes"]}


@cache
def described(name: str) -> dict[str, Any]:
    """A language's file, added to the one that it extends."""
    own = tomllib.loads((DATA / "languages" / f"{name}.toml").read_text("utf-8"))
    base = described(own["extends"]) if "extends" in own else {}
    lists = {key for key in own.keys() & base.keys() if isinstance(own[key], list)} - {"suffixes"}
    names = base.get("names", {}) | own.get("names", {})
    return base | own | {key: base[key] + own[key] for key in lists} | {"names": names}


@cache
def grammar(name: str) -> Grammar:
    facts = described(name)
    language = tree_sitter.Language(pkgutil.resolve_name(facts["grammar"])())
    anywhere = dict.fromkeys(_NOT_OPERATORS, IGNORED)
    by_parent: dict[str, dict[str, int]] = {}
    for key, role in _ROLES.items():
        for pattern in facts.get(key, ()):
            parent, _, children = pattern.partition(" > ")
            for child in children.split():
                by_parent.setdefault(child, {})[parent] = role
            if not children:
                anywhere[pattern] = role

    roles, roles_by_parent = [PLAIN] * (_ERROR_KIND + 1), {}
    for number in range(language.node_kind_count):
        kind = language.node_kind_for_id(number) or ""
        if language.node_kind_is_named(number):
            roles[number] = anywhere.get(kind, PLAIN)
        else:
            # A keyword may be spelt like a kind of node, as `lambda` and `string` are.
            roles[number] = IGNORED if anywhere.get(kind) == IGNORED else OPERATOR
        if kind in by_parent:
            roles_by_parent[number] = by_parent[kind]
    return Grammar(
        language,
        roles,
        roles_by_parent,
        facts["names"],
        frozenset(facts.get("arms", ())),
        frozenset(facts.get("wrappers", ())),
        frozenset(facts.get("not_names", ())),
        frozenset(map(str.encode, facts.get("not_parameters", ()))),
        facts.get("has_overloads", False),
    )
