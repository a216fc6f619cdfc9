"""What is known of each column of a raw table before it has a role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dq.database import Connection, scripts
from dq.errors import unknown
from dq.ingestion import names, vocabulary
from dq.readers import Loaded

FEW_VALUES = 12
"""A column of text with more different values than this holds names, not classes."""

_FIRST_ROWS = 10_000


@dataclass(frozen=True)
class Text:
    """What a column of text holds. If it has many values, these describe its first rows."""

    filled: int = 0
    different: int = 0
    example: str = ""
    is_yes_or_no: bool = False
    has_defect_word: bool = False


@dataclass(frozen=True)
class Column:
    name: str
    canonical: str
    type: str
    hint: vocabulary.Hint | None
    text: Text | None

    @property
    def is_flag(self) -> bool:
        """Whether it holds yes and no in another form than numbers."""
        return self.text.is_yes_or_no if self.text else self.type == "BOOLEAN"

    @property
    def is_measurable(self) -> bool:
        return self.text is None or self.is_flag


def describe(con: Connection, loaded: Loaded, own_names: Mapping[str, str]) -> list[Column]:
    """The columns of `raw` in the current schema, in file order."""
    texts = _texts(
        con, [name for name, type in loaded.columns.items() if type == "VARCHAR"], loaded
    )
    canonical = names.canonical(loaded.columns, own_names)
    return [
        Column(name, canonical[name], type, _hint(name, canonical[name]), texts.get(name))
        for name, type in loaded.columns.items()
    ]


def find(columns: Sequence[Column], name: str) -> Column:
    """The column that the user means, by the file's spelling or the canonical one."""
    for spell in (str, str.lower, names.key):
        for column in columns:
            if spell(name) == spell(column.name):
                return column
        for column in columns:
            if spell(name) == spell(column.canonical):
                return column
    raise unknown("column", name, [column.name for column in columns])


def _hint(name: str, canonical: str) -> vocabulary.Hint | None:
    if canonical in names.known_metrics():
        return None
    # The file's own spelling shows where its words begin.
    return vocabulary.hint(name if canonical == names.plain(name) else canonical)


def _texts(con: Connection, columns: list[str], loaded: Loaded) -> dict[str, Text]:
    """The first rows show which columns hold names. Only the others are read to the end."""
    texts = _profile(con, columns, _FIRST_ROWS)
    if loaded.rows > _FIRST_ROWS:
        classes = [name for name in columns if texts[name].different <= FEW_VALUES]
        texts |= _profile(con, classes, loaded.rows)
    return texts


def _profile(con: Connection, columns: list[str], last_row: int) -> dict[str, Text]:
    if not columns:
        return {}
    rows = con.execute(
        scripts.text("preparation/text_columns.sql"), [columns, last_row, FEW_VALUES]
    ).fetchall()
    return dict.fromkeys(columns, Text()) | {name: Text(*profile) for name, *profile in rows}
