"""What the name of a column suggests about its role."""

import re
from functools import cache
from typing import Literal

Hint = Literal[
    "label",
    "class",
    "project",
    "id",
    "version",
    "date",
    "forecast",
    "history",
    "property",
    "outcome",
]

_BUG = r"(bug|defect|fault)"
_COUNT = r"(n|nb|nr|no|num|number|count|cnt|total)"
_PAST = r"(until|before|prior|previous|prev|past|last|earlier|hist|history|historical|pre|so_far)"

# Each is matched against a whole name, in lower case with `_` between its words. First wins.
_PATTERNS: dict[Hint, str] = {
    "label": rf"""
        (is|has|contains|real|actual)?_?({_BUG}s?|buggy|bugged|defective|faulty)(_?{_COUNT})?
        | {_COUNT}_?(of)?_?({_BUG}|error)s? | error_?count | problems
        | (is|has)_?(issue|error|failure)s? | (is_?)?(error|failure)_?prone(ness)?
        | (is_?)?{_BUG}_?(label|class|flag|prone|proneness|inducing|introducing)
    """,
    "class": r"class | label | target | outcome",
    "project": r"(project|system|product|repo|repository|dataset)(_?name)? | name",
    "id": r"""
        (?!(release|version)_?id$)(.*_)?(id|uid|uuid|guid|hash|sha|sha1)
        | unnamed | index | idx | key | row | commit
        | (row|transaction|commit|module|class|file|method|bug|change|issue|project)_?(id|no|nr)
        | (row|serial|record)_?(num|number|names?) | path
        | ((start|begin|end)_?)?(line|column|col)(_?(no|nr|number|start|begin|end))?
        | line_(no|number)_of_.*
        | (file|class|method|module|package|function|plugin)(_?(name|path))?
    """,
    "version": r"""
        (?!revision_?n(o|r|um|umber)$)
        ((project|product|release|app|software)_?)?(version|release|revision|build)
        (_?(id|no|nr|num|number|name))? | ver
    """,
    "date": r"""
        (?!is_|has_|.*_to_date)(.*_|commit|author|release)?(date|datetime|timestamp)(_unix.*)?
        | year | .*ed_at | commit_?time
    """,
    "forecast": r"(.*_)?(predicted|prediction|probability|proba)(_.*)?",
    "history": rf"""
        pre | revision_?n(o|r|um|umber) | (is_?)?fix(es)?
        | (?!post|future|next).*bug_?fix(es|ing|_.*)?
        | (?=.*({_BUG}|fix))((.*_)?{_PAST}(_.*)? | .*until.* | .*_to_date)
        | {_PAST}(release)?{_BUG}s?
    """,
    "property": r"""
        .*(find|spot)_?bugs.* | (.*_)?halstead.* | delivered.* | constructor
        | (is|has)?_?(abstract|final|static|public|interface|test|inner|java_?doc|merge|generated)
    """,
    "outcome": r"""
        .*((?<!de)bug|defect|(?<!de)fault).* | post(_?release.*)? | (is_?)?clean
        | errors | error_?(density|report.*|rate)
    """,
}
_COMPILED = {hint: re.compile(pattern, re.VERBOSE) for hint, pattern in _PATTERNS.items()}

SIZES = re.compile(
    r"(loctotal)|(loc)|([stn]|nc)loc|(countlinecode)"
    r"|((?:ckoo|total|source|physical)?(?:numberof|num|noof)?lines(?:of)?code|tlocsum)"
    r"|((?:aggregate)?slocphysical|physicalsloc)|(numberoflines)"
    r"|(locexecutable|lloc|.*logicallinesofcode|countline|lines|size|lt)"
)
"""The keys of size metrics. An earlier group is a better measure."""

TIMES = re.compile(r"(author.*)|(commit.*)|(date|datetime|timestamp|time)|((?!year).*)|(year)")
"""The names of dates. An earlier group is likelier to be the time of the row."""

DATE_OF_A_FIX = re.compile(r"fix|bug|defect|fault|clos|resol|report")
DATE_OF_AN_EDIT = re.compile(r"modif|updat|chang|last|access")
CHURN = [
    re.compile(rf"{short}|((num_?)?(lines?|loc)_?)?({words})(_?(lines|loc))?")
    for short, words in (
        ("la", "add|added|additions|insertions"),
        ("ld", "del|deleted|deletions|removed"),
    )
]
"""The names of the lines that a change adds, and of those that it deletes."""

_NAME = r"_?(full_?|(fully_?)?qualified_?)?name"
_MODULES = {
    "function": rf"(function|method)({_NAME}|_?signature)?",
    "class": rf"(qualified_?)?class({_NAME})?",
    "file": r"(source_?)?file(_?(name|path))? | (rel(ative)?_?)?path",
    "": r"(module|package|component|entity|long|qualified)(_?name)? | name(_?\d)?",
    "change": r"commit(_?(id|hash|sha))? | hash | sha1?",
}


def rank(groups: re.Pattern[str], name: str) -> int:
    """The number of the group that `name` matches, or 0."""
    match = groups.fullmatch(name)
    return (match.lastindex or 0) if match else 0


def module_level(name: str) -> str | None:
    """The level of the modules that a column so called names: "" for any, None if it names none.

    >>> [module_level(name) for name in ("class_name", "filepath", "name", "author")]
    ['class', 'file', '', None]
    """
    matches = (level for level in _MODULES if re.fullmatch(_MODULES[level], name, re.VERBOSE))
    return next(matches, None)


@cache
def hint(name: str) -> Hint | None:
    """What a column is likely to be, by its name alone.

    >>> [hint(name) for name in ("RealBug", "majorBugs", "numberOfBugsFoundUntil:", "commit_id")]
    ['label', 'outcome', 'history', 'id']
    >>> hint("CountDeclMethodDefault"), hint("debug_calls"), hint("is_valid")
    (None, None, None)
    """
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "_", name).strip("_").lower()
    # A repeated header name comes with a number after it, but column_2 has no name at all.
    words = re.sub(r"(?<!^col)(?<!^column)_\d+$", "", words)
    return next((hint for hint, pattern in _COMPILED.items() if pattern.fullmatch(words)), None)
