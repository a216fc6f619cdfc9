"""A view as a CSV, Parquet or ARFF file, streamed by DuckDB."""

import os
import re
from pathlib import Path

from duckdb import ConstantExpression

from dq import database, formats, outputs
from dq.database import Connection, Location, catalog, memory
from dq.database.scripts import quoted
from dq.progress import log
from dq.table import Table

SUFFIXES = (".csv", ".parquet", ".arff")

_NUMBER = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\)")
_ARFF_ESCAPES = {"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r"}


def export(
    dataset: str,
    file: str | os.PathLike[str],
    *,
    view: str = "clean",
    identifiers: bool = False,
    replace: bool = False,
    db: Location = None,
) -> Table:
    """Write a view of a dataset as CSV, Parquet or ARFF, by the extension of `file`.

    Rows are in `row_id` order. ARFF leaves `row_id` out, since Weka would train on it, and has
    the label last. `identifiers` adds the columns that name each module.
    """
    path = Path(file).expanduser()
    outputs.check_suffix(path, SUFFIXES)
    outputs.check_free(path, replace=replace, keep=database.locate(db))
    with database.reading(db) as con:
        name = catalog.select(con, dataset)[0].name
        source = catalog.view(con, name, view, needs_label=False)
        [(label,)] = con.execute(
            "select label from main.datasets where dataset = ?", [name]
        ).fetchall()
        label = label if view == "raw" else "defective"
        if identifiers and view != "raw":
            source = catalog.with_identifiers(con, name, catalog.view(con, name, view))
        rows = write(con, source, path, replace=replace, relation=name, label=label)
        if view == "clean":
            _note_cleansing(con, name)
    return Table(("dataset", "view", "file", "rows"), [(name, view, str(path), rows)])


def _note_cleansing(con: Connection, dataset: str) -> None:
    query = "from main.cleansing_summary where dataset = ?"
    [counts] = Table.of(con.sql(query, params=[dataset])).records()
    is_useless = not (counts["clean_rows"] and counts["clean_metrics"])
    (log.warning if is_useless or counts["missing_left"] else log.info)(
        "Cleansing kept %(clean_rows)d of %(rows)d rows and %(clean_metrics)d of %(metrics)d "
        "metrics%(gaps)s. `dq clean %(dataset)s` says why; --view prepared has them all.",
        counts | {"gaps": ", with missing values" * bool(counts["missing_left"])},
    )


def write(
    con: Connection,
    source: str,
    file: Path,
    *,
    replace: bool = False,
    relation: str | None = None,
    label: str | None = "defective",
) -> int:
    """Write the view with the quoted name `source`, and count its rows.

    In ARFF, `relation` is the title, and the column `label`, if there is one, is the class.
    """
    outputs.check_suffix(file, SUFFIXES)
    found = con.sql(f"from {source}")
    types = dict(zip(found.columns, map(str, found.types), strict=True))
    # The folds view has a row for each module and repeat.
    order = ", ".join(f"source.{key}" for key in ("row_id", "repeat") if key in types)
    match file.suffix.lower():
        case ".csv":
            values = [_csv_value(name, type_) for name, type_ in types.items()]
            options = "format csv, header"
        case ".parquet":
            values, options = ["*"], "format parquet"
        case _:
            values, options = _arff(con, source, types, relation or file.stem, label)
    query = f"select {', '.join(values)} from {source} as source"
    query += f" order by {order}" if order else ""
    with outputs.new_file(file, replace=replace) as draft, memory.spilling_early(con, len(types)):
        target = ConstantExpression(str(draft.absolute()))
        [(rows,)] = con.execute(f"copy ({query}) to {target} ({options})").fetchall()
    return int(rows)


def _csv_value(name: str, type_: str) -> str:
    """SQL for a column whose header and cells no spreadsheet takes for a formula."""
    value = quoted("source", name)
    if not _NUMBER.fullmatch(type_) and type_ != "BOOLEAN":
        start = ConstantExpression(formats.FORMULA_START)
        value = rf"regexp_replace({value}::varchar, {start}, '''\0')"
    header = re.sub(formats.FORMULA_START, r"'\g<0>", name)
    return f"{value} as {quoted(header)}"


def _arff(
    con: Connection, source: str, types: dict[str, str], relation: str, label: str | None
) -> tuple[list[str], str]:
    """SQL for each value, and the options that make COPY write those as ARFF."""
    names = sorted([name for name in types if name != "row_id"] or types, key=lambda n: n == label)
    lines, values = [f"@relation {_arff_name(relation)}", ""], []
    for name in names:
        declared, value = _arff_value(quoted("source", name), types[name])
        if name == label and declared == "string":
            query = f"select distinct {value} from {source} as source order by 1"
            declared = "{" + ",".join(v for (v,) in con.sql(query).fetchall() if v) + "}"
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
