"""What is known of each column of a raw table before it has a role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dq.database import Connection, scripts
from dq.errors import unknown
from dq.ingestion import metric_names, name_hints
from dq.readers import Loaded

FEW_VALUES = 12
"""A column of text with more different values than this holds names, not classes."""

_FIRST_ROWS = 10_000


@dataclass(frozen=True)
class TextProfile:
    """What a column of text holds. If it has many values, these describe its first rows."""

    filled: int = 0
    different: int = 0
    example: str = ""
    is_yes_or_no: bool = False
    has_defect_word: bool = False


@dataclass(frozen=True)
class RawColumn:
    name: str
    canonical: str
    type: str
    hint: name_hints.Hint | None
    text: TextProfile | None

    @property
    def is_flag(self) -> bool:
        """Whether it holds yes and no in another form than numbers."""
        return self.text.is_yes_or_no if self.text else self.type == "BOOLEAN"

    @property
    def is_measurable(self) -> bool:
        return self.text is None or self.is_flag


def describe(con: Connection, loaded: Loaded, own_names: Mapping[str, str]) -> list[RawColumn]:
    """The columns of `raw` in the current schema, in file order."""
    texts = _texts(
        con, [name for name, type in loaded.columns.items() if type == "VARCHAR"], loaded
    )
    canonical = metric_names.canonical(loaded.columns, own_names)
    return [
        RawColumn(name, canonical[name], type, _hint(name, canonical[name]), texts.get(name))
        for name, type in loaded.columns.items()
    ]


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


def _hint(name: str, canonical: str) -> name_hints.Hint | None:
    if canonical in metric_names.known_metrics():
        return None
    # The file's own spelling shows where its words begin.
    return name_hints.hint(name if canonical == metric_names.plain(name) else canonical)


def _texts(con: Connection, columns: list[str], loaded: Loaded) -> dict[str, TextProfile]:
    """The first rows show which columns hold names. Only the others are read to the end."""
    texts = _profile(con, columns, _FIRST_ROWS)
    if loaded.rows > _FIRST_ROWS:
        classes = [name for name in columns if texts[name].different <= FEW_VALUES]
        texts |= _profile(con, classes, loaded.rows)
    return texts


def _profile(con: Connection, columns: list[str], last_row: int) -> dict[str, TextProfile]:
    if not columns:
        return {}
    rows = con.execute(
        scripts.text("ingestion/text_columns.sql"), [columns, last_row, FEW_VALUES]
    ).fetchall()
    return dict.fromkeys(columns, TextProfile()) | {
        name: TextProfile(*profile) for name, *profile in rows
    }
