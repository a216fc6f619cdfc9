"""A caller's options in the one form that ingest reads and stores."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from dq.column_options import IngestOptions, several, usages
from dq.errors import unknown
from dq.ingestion import metric_names

_ONE_ROLE_EACH = ("ids", "keep", "drop")


def checked(options: Mapping[str, Any], allowed: type = IngestOptions) -> IngestOptions:
    """Those that differ from the defaults, as values that JSON can hold.

    >>> checked({"drop": "wmc", "keep": (), "positive": 2, "header": True, "label": False})
    {'drop': ['wmc'], 'positive': '2', 'label': False}
    """
    known = usages(allowed)
    given: dict[str, Any] = {}
    for name, value in options.items():
        if name not in known:
            raise TypeError(str(unknown("option", name, known)))
        if known[name].if_false and (value is False or name == "header"):
            given[name] = None if value else False
        elif known[name].is_repeatable:
            given[name] = several(value)
        elif name == "names":
            is_file = value and not isinstance(value, Mapping)
            given[name] = metric_names.read(Path(value)) if is_file else dict(value or {})
        elif name == "layout" and str(value).endswith(".toml"):
            given[name] = str(Path(value).expanduser().resolve())
        elif value is not None:
            given[name] = str(value).strip()
    return cast(IngestOptions, {k: v for k, v in given.items() if v or v is False})


def updated(earlier: Mapping[str, Any], given: Mapping[str, Any]) -> IngestOptions:
    """A file's earlier options, with `given` in place of those that they contradict.

    >>> updated({"project": "shop", "drop": ["a", "b"]}, {"keep": ["A"]})
    {'project': 'shop', 'drop': ['b'], 'keep': ['A']}
    """
    options = {**earlier, **given}
    claiming = (*_ONE_ROLE_EACH, "label", "size", "module", "time", "by")
    claimed = {metric_names.key(c) for name in claiming for c in several(given.get(name))}
    for name in _ONE_ROLE_EACH:
        asked = several(given.get(name))
        kept = [
            c for c in earlier.get(name, ()) if c in asked or metric_names.key(c) not in claimed
        ]
        options[name] = list(dict.fromkeys([*kept, *asked]))
    for name, resting in (("label", "positive"), ("time", "time_format")):
        if options.get(name) != earlier.get(name) and resting not in given:
            options.pop(resting, None)
    return cast(IngestOptions, {k: v for k, v in options.items() if v != []})


def identifiers(options: Mapping[str, Any]) -> list[str]:
    """The columns that the user says name, date or group the rows."""
    return [c for name in ("ids", "module", "time", "by") for c in several(options.get(name))]


def own_names(options: IngestOptions) -> Mapping[str, str]:
    """The user's own names for columns, by the file's spelling."""
    return cast(Mapping[str, str], options.get("names", {}))
