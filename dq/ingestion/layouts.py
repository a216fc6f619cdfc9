"""The headers that dq knows: the files of `data/layouts/`, and a user's own."""

import os
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from dq import bundled
from dq.errors import DqError, unknown
from dq.ingestion.metric_names import key

FOLDER_VARIABLE = "DQ_LAYOUTS"
LEVELS = ("function", "class", "file", "change")
KINDS = ("history", "surroundings", "own")
LABELS = ("label", "label_any_of", "second_labels")
NAMING = ("project", "module", "time", "level_column", "identifiers")

# A column that several of these name belongs to the first.
_ROLE_LISTS = (*LABELS, *NAMING, *KINDS, "counts", "left_out")
_TYPES: dict[str, type] = {
    **dict.fromkeys((*_ROLE_LISTS, "signs", "blank_is_clean", "size", "header"), list),
    **dict.fromkeys(("extends", "level", "effort", "first_line"), str),
    **dict.fromkeys(("names", "levels"), dict),
    "signs_needed": int,
}
_NOT_INHERITED = ("signs", "signs_needed", "header", "first_line")


@dataclass(frozen=True)
class Layout:
    """What is known of the files of one tool or collection. `docs/layouts.md` lists the facts."""

    name: str | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)
    ancestors: int = 0

    def find(self, fact: str, names: Collection[str]) -> list[str]:
        """Those of `names` that a list of the layout has, in the list's order."""
        return [name for each in self.facts.get(fact, ()) for name in matching(each, names)]

    def lists(self, names: Collection[str]) -> dict[str, str]:
        """The list that gives each of `names` its role, for those that have one."""
        return {name: fact for fact in reversed(_ROLE_LISTS) for name in self.find(fact, names)}

    def names_exactly(self, fact: str, name: str) -> bool:
        """Whether a list of the layout has `name` itself, and not only a pattern for it."""
        return key(name) in map(key, self.facts.get(fact, ()))

    def level_of(self, value: str) -> str | None:
        """The level that a value of the `level_column` stands for."""
        levels = self.facts.get("levels", {})
        return next((levels[text] for text in levels if _pattern(text).fullmatch(key(value))), None)


def matching(pattern: str, names: Collection[str]) -> list[str]:
    """Those of `names` that an item of a layout's list stands for."""
    matches = _pattern(pattern).fullmatch
    return [name for name in names if matches(key(name))]


def named(name: str) -> Layout:
    """A layout by its name, or by the path of its file."""
    if name.endswith(".toml"):
        return _read(Path(name).expanduser())
    files = _files()
    if name not in files:
        raise unknown("layout", name, sorted(files))
    return _read(files[name])


def users_text(name: str) -> str | None:
    """What the file of a user's own layout holds: "" if it is gone, and None if it is dq's."""
    file = Path(name) if name.endswith(".toml") else _files().get(name)
    if not name or file in _bundled_files().values():
        return None
    return file.read_text(encoding="utf-8-sig") if file and file.is_file() else ""


def of_header(header: Collection[str]) -> Layout:
    """The layout that fits best: a user's before dq's, and a special one before its parent."""
    keys = "\n".join(map(key, header))
    best, best_fit = Layout(), (False, 0, 0)
    for file in _files().values():
        layout = _read(file)
        signs = layout.facts.get("signs", ())
        present = sum(bool(_pattern(sign).search(keys)) for sign in signs)
        fit = (not file.is_relative_to(bundled.DATA), layout.ancestors, present)
        if present >= max(1, layout.facts.get("signs_needed", len(signs))) and fit > best_fit:
            best, best_fit = layout, fit
    return best


def of_first_row(cells: Iterable[str]) -> Layout | None:
    """The layout of a tool that writes no header, if its rows are like this one."""
    line = ",".join(cell.strip() for cell in cells)
    known = (layout for layout in map(_read, _files().values()) if "first_line" in layout.facts)
    return next((layout for layout in known if re.match(layout.facts["first_line"], line)), None)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    """`*` stands for any text, and `a + b` for either. Case and punctuation do not count."""
    names = (".*".join(map(key, each.split("*"))) for each in name.split(" + "))
    return re.compile(f"^(?:{'|'.join(names)})$", re.MULTILINE)


def _files() -> dict[str, Path]:
    own = os.environ.get(FOLDER_VARIABLE)
    if own and not Path(own).expanduser().is_dir():
        raise DqError(f"{FOLDER_VARIABLE} is {own}, which is not a folder.")
    return _bundled_files() | (_files_in(Path(own).expanduser()) if own else {})


@cache
def _bundled_files() -> dict[str, Path]:
    return _files_in(bundled.DATA / "layouts")


def _files_in(folder: Path) -> dict[str, Path]:
    return {file.stem: file for file in sorted(folder.glob("*.toml"))}


def _read(file: Path) -> Layout:
    try:
        return _parse(file.absolute(), file.stat().st_mtime_ns)
    except (OSError, ValueError, re.error, DqError) as error:
        raise DqError(f"Could not read the layout {file}: {error}") from error


@cache
def _parse(file: Path, _modified: int) -> Layout:
    name, facts = file.stem, tomllib.loads(file.read_text(encoding="utf-8-sig"))
    _check(facts)
    if "extends" not in facts:
        return Layout(name, facts)
    if facts["extends"] not in _bundled_files():
        raise unknown("layout", facts["extends"], _bundled_files())
    parent = _read(_bundled_files()[facts["extends"]])
    for fact, inherited in parent.facts.items():
        if fact in _NOT_INHERITED:
            continue
        if isinstance(inherited, list):
            facts[fact] = [*facts.get(fact, ()), *inherited]
        elif isinstance(inherited, dict):
            facts[fact] = inherited | facts.get(fact, {})
        else:
            facts.setdefault(fact, inherited)
    return Layout(name, facts, parent.ancestors + 1)


def _check(facts: dict[str, Any]) -> None:
    for fact, value in facts.items():
        if fact not in _TYPES:
            raise unknown("key", fact, sorted(_TYPES))
        items: Iterable[Any] = value if isinstance(value, list) else ()
        if not isinstance(value, _TYPES[fact]) or not all(
            isinstance(item, str) for item in (value.values() if isinstance(value, dict) else items)
        ):
            kinds = {list: 'a list such as ["a"]', dict: "a table of texts", int: "a number"}
            raise DqError(f"{fact} must be {kinds.get(_TYPES[fact], 'text')}.")
    re.compile(facts.get("first_line", ""))
    for level in (facts.get("level"), *facts.get("levels", {}).values()):
        if level and level not in LEVELS:
            raise unknown("level", level, LEVELS)
