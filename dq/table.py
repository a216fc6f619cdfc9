"""A small result, held without Polars, whose import takes longer than most commands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import polars as pl
    from duckdb import DuckDBPyRelation


class Tabular(Protocol):
    """What can be printed: a `Table` or a Polars frame."""

    @property
    def columns(self) -> Sequence[str]: ...

    def rows(self) -> Sequence[tuple[Any, ...]]: ...


@dataclass(frozen=True)
class Table:
    """Named columns and rows of plain Python values."""

    columns: Sequence[str]
    values: Sequence[tuple[Any, ...]]

    @classmethod
    def of(cls, relation: DuckDBPyRelation) -> Table:
        return cls(relation.columns, relation.fetchall())

    @classmethod
    def of_records(cls, records: Sequence[dict[str, Any]]) -> Table:
        """A table with every key of any record as a column."""
        columns = list(dict.fromkeys(key for record in records for key in record))
        return cls(columns, [tuple(map(record.get, columns)) for record in records])

    def rows(self) -> Sequence[tuple[Any, ...]]:
        return self.values

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.values]

    def select(self, *columns: str) -> Table:
        positions = [self.columns.index(column) for column in columns]
        return Table(columns, [tuple(row[i] for i in positions) for row in self.values])

    def frame(self) -> pl.DataFrame:
        import polars as pl

        return pl.DataFrame(self.values, list(self.columns), orient="row", infer_schema_length=None)
