"""The name and type of each column, and the SQL that gives its cells that type."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from duckdb import ConstantExpression

from dq.readers import cells, limits
from dq.readers.faults import Fault, shown
from dq.readers.surveys import Cell, Kind, Survey, if_names, settle

_MISSING = "|".join(map(re.escape, cells.MISSING))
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
    is_percent: bool = False

    @property
    def arrives_as(self) -> str:
        return "VARCHAR" if self.decimal_mark else self.type

    def value(self, cell: str) -> str:
        """SQL for the stored value, given SQL for the cell as it arrives."""
        if self.type == "VARCHAR":
            trimmed = f"trim({cell}, {ConstantExpression(cells.PADDING)})"
            # DuckDB would turn `in` into a join, which does not keep the order of the rows,
            # and plans thousands of `list_contains` in minutes.
            is_missing = f"regexp_full_match({trimmed}, '{_MISSING}')"
            return f"case when not {is_missing} then {trimmed} end"
        if self.decimal_mark:
            # `translate` swaps the first two characters and drops the rest. The survey has shown
            # that only missing marks fail the cast.
            marks = ",." if self.decimal_mark == "," else ".,"
            old = ConstantExpression(cells.MINUS + marks + cells.GROUPING + "\t\r\n")
            cell = f"translate({cell}, {old}, '-.')"
        elif self.is_ready:
            return cell
        value = f"try_cast({cell} as {self.type})"
        if self.is_percent:
            # An exponent moves the point exactly, where 1.1 / 100 is not 0.011.
            moved = f"try_cast(replace({cell}, '%', 'e-2') as double)"
            value = f"coalesce({moved}, try_cast(rtrim({cell}, '%') as double) / 100)"
        return f"nullif({value}, 'nan')" if self.type == "DOUBLE" else value


def surveys_for(
    header: Sequence[str],
    text: Collection[str],
    notes: list[str],
    declared: Sequence[Kind | None] = (),
) -> list[Survey]:
    """An empty survey for each name of a header."""
    limits.check_columns(len(header))
    forced = {name.strip().lower() for name in text}
    names = _unique(header)
    notes += (
        f"Read its own {shown(written)} as {shown(name)}, since dq numbers the rows anew."
        for written, name in zip(header, names, strict=True)
        if written.strip().lower() == "row_id"
    )
    return [
        Survey(name, "text" if name.lower() in forced or _VERSION.fullmatch(name) else kind)
        for name, kind in zip(names, declared or [None] * len(header), strict=True)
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


def typed(
    surveys: Sequence[Survey], notes: list[str], *, has_semicolons: bool = False
) -> list[Column]:
    """The column that each finished survey calls for. What a user should know goes in `notes`.

    Semicolons between cells are the sign of a locale in which a point may mark thousands.
    """
    settle(surveys)
    numeric = [survey for survey in surveys if survey.kind != "text"]
    proven = {survey.name: mark for survey in numeric if (mark := _own_mark(survey))}
    in_use = set(proven.values())
    usual = "," if in_use == {","} else "."
    doubtful = [] if len(in_use) == 1 else [cells.COMMA_OR_THOUSANDS]
    if in_use != {"."} and in_use != ({","} if has_semicolons else set()):
        doubtful.append(cells.POINT_OR_THOUSANDS)
    for survey in numeric:
        if survey.name not in proven:
            _refuse_doubtful(survey, doubtful)
    if "," in in_use:
        notes.append("Read commas in numbers as decimal marks.")
    elif any(cells.COMMA_OR_THOUSANDS in survey.spellings for survey in numeric):
        notes.append("Read commas in numbers as thousands separators.")
    return [_column(survey, proven.get(survey.name, usual), notes) for survey in surveys]


def _refuse_doubtful(survey: Survey, doubtful: list[cells.Spelling]) -> None:
    for spelling in doubtful:
        if cell := survey.spellings.get(spelling):
            raise Fault(
                f"{shown(cell.text)} may have decimals or thousands, and the other numbers do not "
                "tell which. Save the file with commas between cells, decimal points and no "
                "thousands separators.",
                cell.line,
                survey.name,
            )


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
            f"Use one mark throughout.{if_names(survey)}",
            second.line,
            survey.name,
        )
    return next(iter(proofs), None)


def _column(survey: Survey, mark: str, notes: list[str]) -> Column:
    name, spellings = survey.name, survey.spellings
    if survey.kind == "text":
        if survey.strays and survey.numbers * 10 > survey.words:
            word = survey.strays[0].text
            notes.append(f"Read {shown(name)} as text: it holds numbers, but also {shown(word)}.")
        return Column(name, "VARCHAR")
    types = {spelling.types[mark] for spelling in spellings}
    if survey.is_percent:
        types.add("DOUBLE")
    if "VARCHAR" in types or ("DOUBLE" in types and cells.LONG in spellings):
        cell = spellings.get(cells.HUGE) or spellings[cells.LONG]
        notes.append(f"Read {shown(name)} as text: as a number, {shown(cell.text)} would change.")
        return Column(name, "VARCHAR")
    if survey.is_percent:
        example = shown(next(iter(spellings.values())).text)
        notes.append(f"Read the percentages of {shown(name)}, such as {example}, with 100% as 1.")
        return Column(name, "DOUBLE", mark, is_percent=True)
    is_plain = survey.is_tidy and all(
        s.is_plain and s.types[mark] == s.types["."] for s in spellings
    )
    type_ = "DOUBLE" if "DOUBLE" in types else "BIGINT"
    return Column(name, type_, None if is_plain else mark)
