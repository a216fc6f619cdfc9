"""What is known of each column of a raw table before it has a role."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dq.database import Connection, scripts
from dq.errors import unknown
from dq.ingestion import metric_names, name_hints
from dq.ingestion.layouts import KINDS, NAMING, Layout
from dq.readers import Loaded

FEW_VALUES = 12
"""A column of text with more different values than this holds names, not classes."""

_FIRST_ROWS = 10_000
_LIKE_A_DATE = re.compile(r"^\d{1,4}([-/])\w{1,3}\1\d{2}|^\d\d?\.\d\d?\.\d{4}|^.{6,20} \d\d?:\d\d")
_OUTCOMES = ("label", "outcome", "forecast")
"""No wildcard of a layout makes a metric of a column with such a name."""


@dataclass(frozen=True)
class TextProfile:
    """What a column of text holds. If it has many values, these describe its first rows."""

    filled: int = 0
    different: int = 0
    example: str = ""
    is_numbering: bool = False
    """Whether all values are like `17` or `row_17`, which another project could use too."""
    is_yes_or_no: bool = False
    has_defect_word: bool = False


@dataclass(frozen=True)
class RawColumn:
    name: str
    canonical: str
    type: str
    hint: name_hints.Hint | None
    text: TextProfile | None
    listed_in: str | None
    """The list of the layout that gives it a role, such as `label` or `history`."""
    is_known_metric: bool
    kind: str | None
    """What it measures, if it is a metric: the module's own code, surroundings or history."""

    @property
    def is_flag(self) -> bool:
        """Whether it holds yes and no in another form than numbers."""
        return self.text.is_yes_or_no if self.text else self.type == "BOOLEAN"

    @property
    def is_measurable(self) -> bool:
        return self.text is None or self.is_flag

    @property
    def is_number(self) -> bool:
        return self.text is None and not self.is_flag

    @property
    def is_names(self) -> bool:
        """Whether it is text that could name modules, each perhaps in several rows."""
        if not self.text or self.is_flag or self.text.is_numbering:
            return False
        return self.text.different >= min(
            FEW_VALUES + 1, max(2, self.text.filled / 2), self.text.filled or 1
        )

    @property
    def is_dated(self) -> bool:
        is_like_a_date = self.text and _LIKE_A_DATE.search(self.text.example)
        return self.hint == "date" or bool(is_like_a_date and not self.hint)


def describe(
    con: Connection, loaded: Loaded, layout: Layout, own_names: Mapping[str, str]
) -> list[RawColumn]:
    """The columns of `raw` in the current schema, in file order."""
    canonical = metric_names.canonical(loaded.columns, layout.facts.get("names", {}) | own_names)
    # A layout may list a column as the file spells it, or by its canonical name.
    renamed = set(map(metric_names.key, own_names))
    by_spelling = layout.lists(
        [name for name in canonical if metric_names.key(name) not in renamed]
    )
    by_canonical = layout.lists(canonical.values())
    lists = {name: by_spelling.get(name) or by_canonical.get(canonical[name]) for name in canonical}
    texts = _texts(con, loaded, naming=[name for name in lists if lists[name] in NAMING])
    columns = []
    for name, type in loaded.columns.items():
        listed_in = lists[name]
        kind = metric_names.known_kinds().get(canonical[name])
        hint = None if kind else _hint(name, canonical[name])
        if listed_in in KINDS and hint in _OUTCOMES and not layout.names_exactly(listed_in, name):
            listed_in = None
        elif listed_in in KINDS:
            kind, hint = listed_in, None
        is_known = kind is not None
        kind = kind or ("history" if hint == "history" else None)
        columns.append(
            RawColumn(name, canonical[name], type, hint, texts.get(name), listed_in, is_known, kind)
        )
    return columns


def find(columns: Sequence[RawColumn], name: str) -> RawColumn:
    """The column that the user means, by the file's spelling or the canonical one."""
    for spell in (str, str.lower, metric_names.key):
        for column in columns:
            if spell(name) == spell(column.name):
                return column
        for column in columns:
            if spell(name) == spell(column.canonical):
                return column
    raise unknown("column", name, [column.name for column in columns])


def only_value(con: Connection, column: RawColumn) -> str | None:
    """The value of a column of `raw` in the current schema, if it has just one."""
    cell = f"{scripts.quoted(column.name)}::varchar"
    query = f"select case when min({cell}) = max({cell}) then min({cell}) end from raw"
    [(value,)] = con.execute(query).fetchall()
    return str(value) if value else None


def _hint(name: str, canonical: str) -> name_hints.Hint | None:
    # The file's own spelling shows where its words begin.
    return name_hints.hint(name if canonical == metric_names.plain(name) else canonical)


def _texts(con: Connection, loaded: Loaded, naming: Sequence[str]) -> dict[str, TextProfile]:
    """The first rows show which columns hold names. Only the others are read to the end."""

    def with_few_values() -> list[str]:
        return [name for name, text in texts.items() if text.different <= FEW_VALUES]

    def run(query: str, columns: list[str], *more: int) -> list[tuple[Any, ...]]:
        return scripts.rows(con, f"ingestion/{query}.sql", columns, *more) if columns else []

    texts = {name: TextProfile() for name, type in loaded.columns.items() if type == "VARCHAR"}
    for last_row in sorted({_FIRST_ROWS, max(_FIRST_ROWS, loaded.rows)}):
        for name, *profile in run("text_columns", with_few_values(), last_row):
            texts[name] = TextProfile(*profile)
    classes = [name for name in with_few_values() if name not in naming]
    for name, is_yes_or_no, has_defect_word in run("text_answers", classes):
        texts[name] = replace(
            texts[name], is_yes_or_no=is_yes_or_no, has_defect_word=has_defect_word
        )
    return texts
