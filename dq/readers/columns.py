"""The name and type of each column, and the SQL that gives its cells that type."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from duckdb import ConstantExpression

from dq.readers import cells, limits
from dq.readers.faults import Fault, shown
from dq.readers.surveys import Cell, Kind, Survey

# As numbers, releases 1.1 and 1.10 would be one.
_VERSION = re.compile(
    r"(?i:([a-z]+[\W_])?version|release|ver|tag)(?i:[\W_]?(id|no|number|name))?|\w[a-z]+Version"
)


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    decimal_mark: str | None = None
    """Set if the numbers are spelt in a way that DuckDB does not understand."""
    is_ready: bool = True
    """Whether plain numbers arrive with their type, and with missing marks as NULL."""

    @property
    def arrives_as(self) -> str:
        return "VARCHAR" if self.decimal_mark else self.type

    def value(self, cell: str) -> str:
        """SQL for the stored value, given SQL for the cell as it arrives."""
        if self.type == "VARCHAR":
            trimmed = f"trim({cell}, {ConstantExpression(cells.PADDING)})"
            marks = ", ".join(str(ConstantExpression(mark)) for mark in cells.MISSING)
            return f"case when {trimmed} not in ({marks}) then {trimmed} end"
        if self.decimal_mark:
            # `translate` swaps the first two characters and drops the rest. The survey has shown
            # that only missing marks fail the cast.
            marks = ",." if self.decimal_mark == "," else ".,"
            old = ConstantExpression(cells.MINUS + marks + cells.GROUPING + "\t\r\n")
            cell = f"translate({cell}, {old}, '-.')"
        elif self.is_ready:
            return cell
        value = f"try_cast({cell} as {self.type})"
        return f"nullif({value}, 'nan')" if self.type == "DOUBLE" else value


def surveys_for(
    header: Sequence[str], text: Collection[str], declared: Sequence[Kind | None] = ()
) -> list[Survey]:
    """An empty survey for each name of a header."""
    limits.check_columns(len(header))
    forced = {name.strip().lower() for name in text}
    return [
        Survey(name, "text" if name.lower() in forced or _VERSION.fullmatch(name) else kind)
        for name, kind in zip(_unique(header), declared or [None] * len(header), strict=True)
    ]


def _unique(header: Sequence[str]) -> list[str]:
    """Trimmed names, none empty, and none equal to another or to `row_id` in DuckDB's eyes.

    >>> _unique([" name", "", "Name", "row_id", "name_2"])
    ['name', 'column_2', 'Name_3', 'row_id_2', 'name_2']
    """
    names = [re.sub(r"[\x00-\x1f\ufeff]", " ", name).strip() for name in header]
    names = [name or f"column_{position}" for position, name in enumerate(names, 1)]
    taken = {name.lower() for name in names}
    copies = {"row_id": 1}
    for position, name in enumerate(names):
        key = name.lower()
        copies[key] = copies.get(key, 0) + 1
        if copies[key] > 1:
            while f"{key}_{copies[key]}" in taken:
                copies[key] += 1
            names[position] = f"{name}_{copies[key]}"
            taken.add(names[position].lower())
    return names


def typed(surveys: Sequence[Survey], notes: list[str]) -> list[Column]:
    """The column that each finished survey calls for. What a user should know goes in `notes`."""
    for survey in surveys:
        survey.settle()
    marks = [None if survey.kind == "text" else _own_mark(survey) for survey in surveys]
    in_use = set(filter(None, marks))
    if "," in in_use:
        notes.append("Read commas in numbers as decimal marks.")
    elif any(cells.COMMA_OR_THOUSANDS in s.spellings for s in surveys if s.kind != "text"):
        notes.append("Read commas in numbers as thousands separators.")
    usual = in_use.pop() if len(in_use) == 1 else None
    return [_column(s, mark or usual, notes) for s, mark in zip(surveys, marks, strict=True)]


def _own_mark(survey: Survey) -> str | None:
    """The decimal mark that the column's own cells prove, if any."""
    proofs: dict[str, Cell] = {}
    for spelling, cell in survey.spellings.items():
        if len(spelling.types) == 1:
            proofs.setdefault(next(iter(spelling.types)), cell)
    if len(proofs) > 1:
        first, second = proofs.values()
        raise Fault(
            f"{shown(second.text)} has another decimal mark than {shown(first.text)} above it. "
            f"Use one mark throughout. If the column is no metric, add --id {shown(survey.name)}.",
            second.line,
            survey.name,
        )
    return next(iter(proofs), None)


def _column(survey: Survey, mark: str | None, notes: list[str]) -> Column:
    name, spellings = survey.name, survey.spellings
    if survey.kind == "text":
        if survey.first_word and survey.numbers * 10 > survey.words:
            word = survey.first_word.text
            notes.append(f"Read {shown(name)} as text: it holds numbers, but also {shown(word)}.")
        return Column(name, "VARCHAR")
    if mark is None and (cell := spellings.get(cells.COMMA_OR_THOUSANDS)):
        raise Fault(
            f"the comma in {shown(cell.text)} may mark decimals or thousands, and no other number "
            "tells which. Save the numbers without thousands separators, with a decimal point.",
            cell.line,
            name,
        )
    if mark is None and (cell := spellings.get(cells.POINT_OR_THOUSANDS)):
        notes.append(f"Read the point in {shown(cell.text)} ({name}) as a decimal mark.")
    types = {spelling.types[mark or "."] for spelling in spellings}
    if "VARCHAR" in types or ("DOUBLE" in types and cells.LONG in spellings):
        cell = spellings.get(cells.HUGE) or spellings[cells.LONG]
        notes.append(f"Read {shown(name)} as text: as a number, {shown(cell.text)} would change.")
        return Column(name, "VARCHAR")
    is_plain = survey.is_tidy and mark != "," and all(spelling.is_plain for spelling in spellings)
    is_plain |= survey.is_tidy and spellings.keys() <= {cells.WHOLE}
    type_ = "DOUBLE" if "DOUBLE" in types else "BIGINT"
    return Column(name, type_, None if is_plain else mark or ".")
