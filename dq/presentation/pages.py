"""Rendering a template as a page, and naming the page's file."""

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from dq import __version__, phrases
from dq.presentation import cells


def write(folder: Path, path: str, template: str, **context: Any) -> None:
    """Write the page at `path` in `folder`. Its links start with `root`, the way to `folder`."""
    page = _templates().get_template(template).render(root="../" * path.count("/"), **context)
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_text(page, encoding="utf-8")


def slug(name: str) -> str:
    """A name that is safe in a path and in a link, and differs wherever `name` does.

    >>> slug("ant_1_7"), slug("../My suite.json")
    ('ant_1_7', 'my_suite_json-5f3923b5')
    """
    is_device = re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", name)  # Reserved on Windows.
    if re.fullmatch(r"[a-z0-9_]{1,60}", name) and not is_device:
        return name
    readable = "_".join(re.findall(r"[a-z0-9]+", name.lower()))[:40]
    return f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("dq.presentation"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        slug=slug,
        cell=cells.on_page,
        heading=phrases.heading,
        counted=phrases.counted,
        listed=phrases.listed,
        file_name=phrases.file_name,
        minute="{:%Y-%m-%d %H:%M}".format,
    )
    templates.globals.update(version=__version__)
    return templates
