"""A view as a CSV, Parquet or ARFF file, streamed by DuckDB."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl
from duckdb import ConstantExpression

from dq import database, defaults, outputs
from dq.database import Connection, Location, catalog, memory, modules_view, parallel, scripts
from dq.database.catalog import Names
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.notes import cleansing as notes

SCHEMA = pl.Schema({"dataset": pl.String, "view": pl.String, "file": pl.String, "rows": pl.Int64})

_NAME = "{dataset}"
_NUMBER = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\)")
_ARFF_ESCAPES = {"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r"}


@dataclass(frozen=True)
class _Content:
    """What is to be written: a view by its quoted name, and the type of each column."""

    con: Connection
    source: str
    types: dict[str, str]
    title: str
    label: str | None


Encoding = tuple[list[str], str]
"""SQL for each value, and the options of `copy`."""


def export(
    dataset: Names,
    file: str | os.PathLike[str],
    *,
    view: str = defaults.EXPORTED_VIEW,
    identifiers: bool = False,
    module: bool = False,
    replace: bool = False,
    db: Location = None,
) -> pl.DataFrame:
    """Write a view of a dataset as CSV, Parquet or ARFF, by the extension of `file`.

    For several datasets, or `None` for all, put `{dataset}` in `file`, and each gets its own.

    Rows are in `row_id` order. ARFF leaves `row_id` out, since Weka would train on it, and has
    the label last. `identifiers` adds the file's columns that name each module, and `module` its
    name across releases.
    """
    free = partial(outputs.free_file, suffixes=FORMATS, replace=replace, db=database.locate(db))
    free(file)
    with database.reading(db) as con:
        names = [each.name for each in catalog.select(con, dataset)]
        if len(names) > 1 and _NAME not in str(file):
            raise DqError(
                f"{len(names):,} datasets cannot share the file {file}. Name one, or put {_NAME} "
                f"in the file's name, as in clean/{_NAME}.csv."
            )
        paths = {name: free(str(file).replace(_NAME, name)) for name in names}
        labels = dict(con.execute("select dataset, label from main.datasets").fetchall())

        def write_one(con: Connection, name: str) -> tuple[str, str, str, int]:
            source = catalog.view(con, name, view, needs_label=False)
            if identifiers and view != "raw":
                source = catalog.with_identifiers(con, name, catalog.view(con, name, view))
            if module:
                source = _with_module(con, name, source)
            label = labels[name] if view == "raw" else "defective"
            rows = write(con, source, paths[name], replace=replace, title=name, label=label)
            return name, view, str(paths[name]), rows

        with parallel.connections(con, len(names)) as connections:
            written = parallel.each(connections, write_one, names, "Exporting")
        if view == "clean":
            query = "from main.cleansing_summary where dataset in ? order by dataset"
            notes.what_was_kept(scripts.frame(con, query, names))
    return pl.DataFrame(written, SCHEMA, orient="row")


def _with_module(con: Connection, dataset: str, source: str) -> str:
    """A subquery for the view `source`, with `module` after `row_id`."""
    others = [c for c in con.sql(f"from {source}").columns if c.lower() not in ("row_id", "module")]
    columns = ", ".join(["row_id", "named.module", *(quoted("own", name) for name in others)])
    modules = quoted(dataset, modules_view.name_of(con)(dataset))
    return f"(select {columns} from {source} as own left join {modules} as named using (row_id))"


def write(
    con: Connection,
    source: str,
    file: Path,
    *,
    replace: bool = False,
    title: str | None = None,
    label: str | None = "defective",
    # The folds view has a row for each module and repeat.
    order: tuple[str, ...] = ("row_id", "repeat"),
) -> int:
    """Write the view with the quoted name `source`, and count its rows.

    In ARFF, `title` is the relation, and the column `label`, if there is one, is the class.
    """
    found = con.sql(f"from {source}")
    types = dict(zip(found.columns, map(str, found.types), strict=True))
    encode = FORMATS[file.suffix.lower()]
    values, options = encode(_Content(con, source, types, title or file.stem, label))
    query = f"select {', '.join(values)} from {source} as source"
    if keys := ", ".join(quoted("source", key) for key in order if key in types):
        query += f" order by {keys}"
    with outputs.new_file(file, replace=replace) as draft, memory.spilling_early(con, len(types)):
        target = ConstantExpression(str(draft.absolute()))
        [(rows,)] = con.execute(f"copy ({query}) to {target} ({options})").fetchall()
    return int(rows)


def _csv(content: _Content) -> Encoding:
    return [_csv_value(*column) for column in content.types.items()], "format csv, header"


def _csv_value(name: str, type_: str) -> str:
    """SQL for a column whose header and cells no spreadsheet takes for a formula."""
    value = quoted("source", name)
    if not _NUMBER.fullmatch(type_) and type_ != "BOOLEAN":
        start = ConstantExpression(outputs.FORMULA_START)
        value = rf"regexp_replace({value}::varchar, {start}, '''\0')"
    header = re.sub(outputs.FORMULA_START, r"'\g<0>", name)
    return f"{value} as {quoted(header)}"


def _arff(content: _Content) -> Encoding:
    types, label = content.types, content.label
    names = sorted([name for name in types if name != "row_id"] or types, key=lambda n: n == label)
    lines, values = [f"@relation {_arff_name(content.title)}", ""], []
    for name in names:
        declared, value = _arff_value(quoted("source", name), types[name])
        if name == label and declared == "string":
            query = f"select distinct {value} from {content.source} as source order by 1"
            declared = "{" + ",".join(v for (v,) in content.con.sql(query).fetchall() if v) + "}"
        lines.append(f"@attribute {_arff_name(name)} {declared}")
        values.append(value)
    header = ConstantExpression("\n".join([*lines, "", "@data", ""]))
    layout = f"header false, prefix {header}, suffix '\n'"
    return values, f"format csv, {layout}, quote '', escape '', nullstr '?'"


def _arff_value(column: str, type_: str) -> tuple[str, str]:
    """A column's ARFF type, and SQL for its values."""
    if type_ == "BOOLEAN":
        return "{false,true}", column
    if type_ in ("FLOAT", "DOUBLE"):
        return "numeric", f"replace(nullif({column}, 'nan')::varchar, 'inf', 'Infinity')"
    if _NUMBER.fullmatch(type_):
        return "numeric", column
    text = f"{column}::varchar"
    for character, escape in _ARFF_ESCAPES.items():
        text = f"replace({text}, {ConstantExpression(character)}, {ConstantExpression(escape)})"
    return "string", f"'''' || {text} || ''''"


def _arff_name(name: str) -> str:
    is_bare = re.fullmatch(r"[\w.()-]+", name, re.ASCII)
    return name if is_bare else "'" + name.translate(str.maketrans(_ARFF_ESCAPES)) + "'"


FORMATS: dict[str, Callable[[_Content], Encoding]] = {
    ".csv": _csv,
    ".parquet": lambda _: (["*"], "format parquet"),
    ".arff": _arff,
}
