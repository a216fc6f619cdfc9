"""The name and type of each column, and the SQL that gives its cells that type."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from duckdb import ConstantExpression

from dq.readers import cells, limits
from dq.readers.faults import Fault, shown
from dq.readers.inference import Cell, Kind, TypeEvidence, if_names, settle

_PADDING = ConstantExpression(cells.PADDING + cells.LITERAL)
_PAD, _MARK = f"[{cells.PADDING}]", "|".join(map(re.escape, cells.MISSING))
_MISSING = ConstantExpression(f"{_PAD}*(?:{_MARK}){_PAD}*")
_PADDED_OR_MISSING = ConstantExpression(f"(?s)[{cells.PADDING}{cells.LITERAL}].*|.*{_PAD}|{_MARK}")
# As numbers, releases 1.1 and 1.10 would be one.
_VERSION = re.compile(
    r"(?i:([a-z]+[\W_])?version|release|ver|tag)(?i:[\W_]?(id|no|number|name))?|\w[a-z]+Version"
)


@dataclass(frozen=True)
class TypedColumn:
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
            # `trim` with a set of characters is slow, so only cells with padding come to it.
            # DuckDB would turn `in` into a join, which does not keep the order of the rows,
            # and plans thousands of `list_contains` in minutes.
            return (
                f"case when not regexp_full_match({cell}, {_PADDED_OR_MISSING}) then {cell} "
                f"when not regexp_full_match({cell}, {_MISSING}) then trim({cell}, {_PADDING}) end"
            )
        if self.decimal_mark:
            # `translate` swaps the first two characters and drops the rest. The evidence shows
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


def evidence_for(
    header: Sequence[str],
    text: Collection[str],
    notes: list[str],
    declared: Sequence[Kind | None] = (),
) -> list[TypeEvidence]:
    """Empty evidence for each name of a header."""
    limits.check_columns(len(header))
    forced = {name.strip().lower() for name in text}
    names = _unique(header)
    notes += (
        f"Read its own {shown(written)} as {shown(name)}, since dq numbers the rows anew."
        for written, name in zip(header, names, strict=True)
        if written.strip().lower() == "row_id"
    )
    return [
        TypeEvidence(name, "text" if name.lower() in forced or _VERSION.fullmatch(name) else kind)
        for name, kind in zip(names, declared or [None] * len(header), strict=True)
    ]


def _unique(header: Sequence[str]) -> list[str]:
    """Trimmed names, none empty, and none equal to another or to `row_id` in DuckDB's eyes.

    >>> _unique([" name", "", "Name", "row_id", "name_2"])
    ['name', 'column_2', 'Name_3', 'row_id_2', 'name_2']
    """
    names = [re.sub(r"[\x00-\x1f\ud800-\udfff\ufeff]", " ", name).strip() for name in header]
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
    evidence: Sequence[TypeEvidence], notes: list[str], *, has_semicolons: bool = False
) -> list[TypedColumn]:
    """The column that the evidence on each calls for. What a user should know goes in `notes`.

    Semicolons between cells are the sign of a locale in which a point may mark thousands.
    """
    settle(evidence)
    numeric = [seen for seen in evidence if seen.kind != "text"]
    proven = {seen.name: mark for seen in numeric if (mark := _own_mark(seen))}
    in_use = set(proven.values())
    usual = "," if in_use == {","} else "."
    doubtful = [] if len(in_use) == 1 else [cells.COMMA_OR_THOUSANDS]
    if in_use != {"."} and in_use != ({","} if has_semicolons else set()):
        doubtful.append(cells.POINT_OR_THOUSANDS)
    for seen in numeric:
        if seen.name not in proven:
            _refuse_doubtful(seen, doubtful)
    if "," in in_use:
        notes.append("Read commas in numbers as decimal marks.")
    elif any(cells.COMMA_OR_THOUSANDS in seen.notations for seen in numeric):
        notes.append("Read commas in numbers as thousands separators.")
    return [_column(seen, proven.get(seen.name, usual), notes) for seen in evidence]


def _refuse_doubtful(seen: TypeEvidence, doubtful: list[cells.Notation]) -> None:
    for notation in doubtful:
        if cell := seen.notations.get(notation):
            raise Fault(
                f"{shown(cell.text)} may have decimals or thousands, and the other numbers do not "
                "tell which. Save the file with commas between cells, decimal points and no "
                "thousands separators.",
                cell.line,
                seen.name,
            )


def _own_mark(seen: TypeEvidence) -> str | None:
    """The decimal mark that the column's own cells prove, if any."""
    proofs: dict[str, Cell] = {}
    for notation, cell in seen.notations.items():
        if len(notation.types) == 1:
            proofs.setdefault(next(iter(notation.types)), cell)
    if len(proofs) > 1:
        first, second = proofs.values()
        raise Fault(
            f"{shown(second.text)} has another decimal mark than {shown(first.text)} above it. "
            f"Use one mark throughout.{if_names(seen)}",
            second.line,
            seen.name,
        )
    return next(iter(proofs), None)


def _column(seen: TypeEvidence, mark: str, notes: list[str]) -> TypedColumn:
    name, notations = seen.name, seen.notations
    if seen.kind == "text":
        if seen.strays and seen.numbers * 10 > seen.words:
            word = seen.strays[0].text
            notes.append(f"Read {shown(name)} as text: it holds numbers, but also {shown(word)}.")
        return TypedColumn(name, "VARCHAR")
    types = {notation.types[mark] for notation in notations}
    if seen.is_percent:
        types.add("DOUBLE")
    if "VARCHAR" in types or ("DOUBLE" in types and cells.LONG in notations):
        cell = notations.get(cells.HUGE) or notations[cells.LONG]
        notes.append(f"Read {shown(name)} as text: as a number, {shown(cell.text)} would change.")
        return TypedColumn(name, "VARCHAR")
    if seen.is_percent:
        example = shown(next(iter(notations.values())).text)
        notes.append(f"Read the percentages of {shown(name)}, such as {example}, with 100% as 1.")
        return TypedColumn(name, "DOUBLE", mark, is_percent=True)
    is_plain = seen.is_tidy and all(s.is_plain and s.types[mark] == s.types["."] for s in notations)
    type_ = "DOUBLE" if "DOUBLE" in types else "BIGINT"
    return TypedColumn(name, type_, None if is_plain else mark)
