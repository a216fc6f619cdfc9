"""What it takes to run an experiment again, noted as it runs. It names no folder of the user's."""

import json
import os
import platform
import re
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from dq import __version__, defaults
from dq.database import Connection, scripts, views
from dq.experiments.design import Design
from dq.ingestion import layouts
from dq.phrases import file_name

_LIBRARIES = ("duckdb", "polars", "numpy", "scipy", "scikit-learn", "numba")


def versions() -> str:
    ours = {"dq": __version__, "python": platform.python_version()}
    return json.dumps(ours | {name: metadata.version(name) for name in _LIBRARIES})


def of_datasets(con: Connection, names: Sequence[str], design: Design) -> dict[str, str]:
    """For each dataset, as JSON: its file, how it was ingested, and what made its views."""
    used = {view.lower() for view in (design.view, design.train_view) if view}
    found = {}
    for row in scripts.frame(con, scripts.text("experiments/provenance.sql"), names).to_dicts():
        name, parts, options = row.pop("dataset"), row.pop("parts"), json.loads(row["options"])
        own_layout = layouts.users_text(options.get("layout") or row["layout"] or "")
        if own_layout is not None:
            options.pop("layout", None)
        made = {"prepared", *(view for part in parts for view in part["object_names"])}
        facts = {
            "source": file_name(row["source"]),
            "options": options,
            "own_layout": own_layout,
            "recipes": _recipes(parts, used),
            "own_views": sorted(used - made),
        }
        found[name] = json.dumps(row | facts)
    return found


def without_folders(text: str) -> str:
    """`text` with each quoted path on this machine cut down to its last part."""

    def shortened(match: re.Match[str]) -> str:
        path = Path(os.path.expanduser(match[1]))  # noqa: PTH111
        is_here = path.is_absolute() and any(map(os.path.isdir, path.parents[:-1]))
        return f"'{path.name}'" if is_here else match[0]

    return re.sub(r"'((?:[^'\n]|'')*)'", shortened, text)


def _recipes(parts: list[dict[str, Any]], used: set[str]) -> dict[str, str | None]:
    """Those that the `used` views rest on, oldest first, each with its SQL if it is a user's."""
    needed, words = {}, set(used)
    for part in reversed(parts):
        name, sql = part["part"], part["own_sql"]
        if name not in (*views.NOT_RECIPES, defaults.RECIPE) and words & {*part["object_names"]}:
            needed[name] = sql and without_folders(sql)
            words.update(re.findall(r"\w+", (sql or "").lower()))
    return dict(reversed(needed.items()))
