"""The columns that a rule can name: those of the view, and those of the file as it spells them."""

import re
from dataclasses import dataclass
from functools import cached_property

from dq.database import Connection, catalog, scripts
from dq.database.connection import FILE
from dq.validation.verdict import Verdict

RAW = "raw"


@dataclass(frozen=True)
class Place:
    """Where a column's values are."""

    table: str
    column: str


@dataclass(frozen=True)
class Nameable:
    """The columns of one view of one dataset."""

    con: Connection
    dataset: str
    view: str
    rows: str
    """The view under dq's names. For `raw` that is `prepared`, which has the same rows."""
    raw: str
    in_view: dict[str, Place]

    @cached_property
    def _file_columns(self) -> list[tuple[str, str | None, bool, bool]]:
        return scripts.rows(self.con, "validation/file_columns.sql", self.dataset, self.raw)

    @cached_property
    def in_file(self) -> dict[str, Place]:
        """In the file's order. A metric has the view's values, unless the view dropped it."""
        return {
            name: self.in_view[metric] if metric and is_number else Place(self.raw, name)
            for name, metric, is_number, _ in self._file_columns
            if not metric or metric in self.in_view
        }

    @cached_property
    def dropped(self) -> set[str]:
        """Both names of each metric that the view dropped."""
        metrics = ((name, metric) for name, metric, *_ in self._file_columns if metric)
        return {name for both in metrics if both[1] not in self.in_view for name in both}

    @property
    def has_types(self) -> bool:
        """Whether the file declared its types, as Parquet and frames do."""
        return self._file_columns[0][-1]

    @property
    def names(self) -> set[str]:
        return {*self.in_file, *self.in_view, *self.dropped}

    def stored_name(self, name: str) -> str | None:
        """What `raw` calls the column that the file, or pandas reading it, calls `name`."""
        name = name.strip()
        spellings = ["row_id_2" if name == "row_id" else name]
        if blank := re.fullmatch(r"Unnamed: (\d+)", name):
            spellings.append(f"column_{int(blank[1]) + 1}")
        if copy := re.fullmatch(r"(.+)\.(\d+)", name):
            spellings.append(f"{copy[1]}_{int(copy[2]) + 1}")
        if name.lower() in map(str.lower, ["row_id", *self.in_file]):
            spellings.append(f"{name}_2")
        return next((spelt for spelt in spellings if spelt in self.in_file), None)

    def find(self, name: str, *, file_first: bool = True) -> Place | None:
        """The column of that name. Letter case counts only where it tells two apart."""
        exact = [self.in_file.get(self.stored_name(name) or ""), self.in_view.get(name)]
        loose = [
            place
            for spelt, place in [*self.in_view.items(), *self.in_file.items()]
            if spelt.lower() == name.lower()
        ]
        return next(filter(None, [*(exact if file_first else exact[::-1]), *loose]), None)

    def widened(self, relation: str, name: str | None) -> str | None:
        """A subquery for `relation` with the column `name` as well, if that can be added."""
        present = [column.lower() for column in self.con.sql(f"from {relation}").columns]
        if not name or name.lower() in present or "row_id" not in present:
            return None
        if not (place := self.find(name)):
            return None
        added = f"{scripts.quoted('other', place.column)} as {scripts.quoted(name)}"
        joined = f"{relation} as own left join {place.table} as other using (row_id)"
        return f"(select own.*, {added} from {joined})"

    def lacking(self, names: list[str]) -> Verdict:
        """The verdict of a rule that needs these columns, which are not to be found."""
        dropped = {name.lower() for name in self.dropped}
        absent = tuple(name for name in names if name.lower() not in dropped)
        detail = f"no column {absent[0]}" if absent else f"no column {names[0]} in {self.view}"
        return Verdict("skipped", detail=detail, absent=absent)


def of_view(con: Connection, dataset: str, view: str) -> Nameable:
    view = view.lower()
    # In full, as a rule view may be made in another database.
    rows, raw = (scripts.quoted(FILE, dataset, name) for name in (under_dq_names(view), RAW))
    names = catalog.view_columns(con, dataset, under_dq_names(view))
    return Nameable(con, dataset, view, rows, raw, {name: Place(rows, name) for name in names})


def under_dq_names(view: str) -> str:
    return "prepared" if view == RAW else view
