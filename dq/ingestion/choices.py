"""What the user has said about a file. dq works out the rest."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Literal

Columns = str | Iterable[str]


def several(columns: Columns) -> tuple[str, ...]:
    """The names of columns, of which a caller may give just one."""
    return (columns,) if isinstance(columns, str) else tuple(columns)


@dataclass(frozen=True)
class Choices:
    """The options of `ingest` that decide how a file is read and what its columns are."""

    project: str | None = None
    label: str | Literal[False] | None = None
    """`False` says that there is none."""
    positive: str | None = None
    size: str | None = None
    ids: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    header: bool = True
    sheet: str | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    """The user's own names for columns, by the file's spelling."""

    def as_json(self) -> str:
        """Those that differ from the defaults."""
        defaults = asdict(Choices())
        return json.dumps({k: v for k, v in asdict(self).items() if v != defaults[k]})
