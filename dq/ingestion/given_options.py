"""A caller's column options in the one form that ingest reads and stores."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from dq.column_options import USAGES, ColumnOptions, several
from dq.errors import unknown
from dq.ingestion import metric_names


def checked(options: Mapping[str, Any]) -> ColumnOptions:
    """Those that differ from the defaults, as values that JSON can hold.

    >>> checked({"drop": "wmc", "keep": (), "positive": 2, "header": True, "label": False})
    {'drop': ['wmc'], 'positive': '2', 'label': False}
    """
    given: dict[str, Any] = {}
    for name, value in options.items():
        if name not in USAGES:
            raise TypeError(str(unknown("option", name, USAGES)))
        if USAGES[name].is_repeatable:
            given[name] = several(value)
        elif name == "names":
            is_file = value and not isinstance(value, Mapping)
            given[name] = metric_names.read(Path(value)) if is_file else dict(value or {})
        elif name == "header":
            given[name] = None if value else False
        else:
            is_none = value is None or (value is False and USAGES[name].if_false)
            given[name] = value if is_none else str(value).strip()
    return cast(ColumnOptions, {k: v for k, v in given.items() if v or v is False})


def own_names(options: ColumnOptions) -> Mapping[str, str]:
    """The user's own names for columns, by the file's spelling."""
    return cast(Mapping[str, str], options.get("names", {}))
