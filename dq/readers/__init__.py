"""A file or frame becomes a DuckDB table. Nothing here knows of labels or roles."""

import csv
import re
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from duckdb import DuckDBPyConnection

SUFFIXES = (
    ".csv", ".tsv", ".arff", ".csv.gz", ".tsv.gz", ".arff.gz", ".parquet", ".xlsx", ".zip",
)  # fmt: skip


@dataclass(frozen=True)
class Loaded:
    """What `load` made."""

    columns: dict[str, str]
    """Each column but `row_id`, in order, with its type: BIGINT, DOUBLE, BOOLEAN or VARCHAR."""
    rows: int
    stem: str | None
    """What to name the dataset after. A frame has none."""
    notes: tuple[str, ...]


def stem(path: Path) -> str:
    """What `load` will give as `Loaded.stem`, without reading the data."""
    name = path.name
    if path.suffix.lower() == ".zip":
        name = _member(path)
    mdp = re.fullmatch(r"(?i)(\w+?)_product_module_metrics.*", name)
    return mdp[1].lower() if mdp else Path(name.removesuffix(".gz")).stem


def _member(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        return next(name for name in archive.namelist() if "product_module_metrics" in name)


def load(
    con: DuckDBPyConnection,
    source: Any,
    table: str,
    *,
    header: bool = True,
    text: Collection[str] = (),
) -> Loaded:
    """Create `table` from `source`, with `row_id` first."""
    if source.suffix == ".zip":
        lines = zipfile.Path(source, _member(source)).read_text().splitlines()
    else:
        lines = source.read_text(encoding="utf-8-sig").splitlines()
    lines = [line.strip() for line in lines if line.strip()]
    if source.suffix == ".arff":
        found = [line.split()[1] for line in lines if line.lower().startswith("@attribute")]
        rows = list(csv.reader(line for line in lines if line[0] not in "%@"))
    else:
        found, *rows = csv.reader(lines)
    names: list[str] = []
    for name in filter(None, map(str.strip, found)):
        names.append(f"{name}_2" if name.lower() in map(str.lower, ["row_id", *names]) else name)
    rows = [["" if c.strip() == "?" else c.strip() for c in row[: len(names)]] for row in rows]
    columns = {}
    for i, name in enumerate(names):
        values = {row[i] for row in rows} - {""}
        columns[name] = "VARCHAR"
        if name.lower() != "version" and name not in text:
            if all(re.fullmatch(r"-?\d+", value) for value in values):
                columns[name] = "BIGINT"
            elif all(re.fullmatch(r"-?[\d.]+([eE][-+]?\d+)?", value) for value in values):
                columns[name] = "DOUBLE"
    with TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([i, *row] for i, row in enumerate(rows, 1))
        con.execute(
            f"create table {table} as from read_csv($1, columns = $2, auto_detect = false)",
            [str(path), {"row_id": "BIGINT", **columns}],
        )
    return Loaded(columns, len(rows), stem(source), ())
