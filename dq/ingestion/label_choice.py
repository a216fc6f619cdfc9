"""The choice of label: which column it is, and which of its values mean defective."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from dq.column_options import ColumnOptions, several
from dq.database import Connection, scripts
from dq.errors import DqError
from dq.ingestion import metric_names
from dq.ingestion.raw_columns import FEW_VALUES, RawColumn, find
from dq.notes import ingestion as notes
from dq.phrases import some
from dq.spelling import option

_NAMES_OF_THE_MDP = {"module", "errordensity", "loctotal", "halsteadlength", "numoperators"}


@dataclass(frozen=True)
class Label:
    column: str
    positive: str
    rule: Literal["is_defective", "is_mdp_defective", "is_positive"]
    """The macro of `sql/labels/` that reads the column."""


class _Value(NamedTuple):
    spelling: str
    number: float | None
    occurrences: int
    first_row: int
    is_defective: bool | None
    is_understood: bool


def choose_label(
    con: Connection, dataset: str, columns: list[RawColumn], options: ColumnOptions
) -> Label | None:
    """The label of `raw` in the current schema. Where there is doubt, dq asks."""
    if options.get("label") is False:
        return None
    positive = str(options.get("positive", ""))
    if chosen := options.get("label"):
        column: RawColumn | None = find(columns, chosen)
    else:
        named = (options.get("ids"), options.get("keep"), options.get("drop"))
        spoken_for = {find(columns, name) for names in named for name in several(names)}
        free = [column for column in columns if column not in spoken_for]
        column = _one_of(con, _candidates(con, free)) or _last(con, dataset, columns, free, options)
    if column is None:
        if positive:
            raise DqError(
                f"{option('positive')} needs a label, and dq found none. "
                f"Name it with {option('label')}."
            )
        return None

    values = _values(con, column, positive or None)
    if not values:
        return None
    if positive:
        _check_positive(column, values, positive)
        return Label(column.name, positive, "is_positive")
    _check_understood(column, values)
    if _is_mdp_error_count(column, columns):
        return Label(column.name, ">= 1", "is_mdp_defective")
    if values[0].number is not None:
        return Label(column.name, ">= 1", "is_defective")
    positives = sorted(value.spelling for value in values if value.is_defective)
    return Label(column.name, ", ".join(positives) or "true", "is_defective")


def _candidates(con: Connection, columns: list[RawColumn]) -> list[RawColumn]:
    """The columns with the best claim to be the label."""
    classes = [
        column
        for column in columns
        if column.hint == "class" or (column.text and column.text.has_defect_word)
    ]
    if likely := [
        column
        for column in columns
        if column.hint == "label" or (column in classes and _is_two_classes(con, column))
    ]:
        return likely
    outcomes = [
        column
        for column in columns
        if column.hint == "outcome" and column.is_measurable and not _means_clean(column)
    ]
    if any(column.canonical == "post" for column in outcomes):
        # Studies of the Eclipse data have predicted the bugs of either period.
        outcomes += [column for column in columns if column.canonical == "pre"]
    counts = [column for column in outcomes if _is_understood(_values(con, column))]
    return counts or outcomes or [column for column in classes if _is_few_classes(con, column)]


def _one_of(con: Connection, candidates: list[RawColumn]) -> RawColumn | None:
    """Columns that put every row in the same class, such as a flag and its count, are one label."""
    if len(candidates) < 2:
        return candidates[0] if candidates else None
    values = {column: _values(con, column) for column in candidates}
    [(disagreements,)] = con.execute(
        scripts.text("ingestion/label_disagreements.sql"),
        [[column.name for column in candidates]],
    ).fetchall()
    if disagreements or not all(map(_is_understood, values.values())):
        options = some([option("label", column.name) for column in candidates])
        raise DqError(f"More than one column could be the label. Choose one of: {options}")
    filled = {column: sum(value.occurrences for value in values[column]) for column in candidates}
    return min(candidates, key=lambda column: (-filled[column], len(values[column])))


def _last(
    con: Connection,
    dataset: str,
    columns: list[RawColumn],
    free: list[RawColumn],
    options: ColumnOptions,
) -> RawColumn | None:
    """Where no name tells, the convention is that the label comes last."""
    last = columns[-1]
    if last not in free or last.hint or last.canonical in metric_names.known_metrics():
        return None
    may_be_numbers = not options.get("header", True) or last.canonical == "y"
    if (last.is_flag or may_be_numbers) and _is_two_classes(con, last):
        notes.last_column_is_label(dataset, last.name)
        return last
    return None


def _means_clean(column: RawColumn) -> bool:
    return bool(re.search(r"clean|free|^(is_?)?no[nt]?_?(bug|defect|fault)", column.canonical))


def _is_two_classes(con: Connection, column: RawColumn) -> bool:
    if column.text or column.is_flag:
        return column.is_flag
    return {value.number for value in _values(con, column)} in ({0, 1}, {-1, 1}, {0}, {1})


def _is_few_classes(con: Connection, column: RawColumn) -> bool:
    """Whether a column such as `class` sorts the rows into groups, as opposed to naming them."""
    if column.text:
        is_qualified_name = re.search(r"\w[.:/$]+\w", column.text.example)
        return not is_qualified_name and column.text.different <= min(3, column.text.filled - 1)
    values = _values(con, column)
    return len(values) <= FEW_VALUES and any(value.occurrences > 1 for value in values)


def _is_mdp_error_count(column: RawColumn, columns: list[RawColumn]) -> bool:
    mdp_names = _NAMES_OF_THE_MDP.intersection(metric_names.key(other.name) for other in columns)
    return metric_names.key(column.name) == "errorcount" and len(mdp_names) >= 2


def _is_understood(values: list[_Value]) -> bool:
    return all(value.is_understood for value in values)


def _check_understood(column: RawColumn, values: list[_Value]) -> None:
    # 1 and 2 alone are how R and MATLAB number two classes, and say nothing of which is which.
    is_coded = {value.number for value in values} == {1, 2} and "count" not in column.canonical
    # Under a name such as is_clean, a yes may well be the clean class.
    is_worded = column.text and column.text.has_defect_word
    is_inverted = _means_clean(column) and len(values) <= 2 and not is_worded
    if _is_understood(values) and not (is_coded or is_inverted):
        return
    odd = next(
        (v for v in values if not v.is_understood or (is_coded and v.number == 2)), values[0]
    )
    is_scale = odd.number is not None and len(values) > 2
    # No value is given as an example: pasted, it could invert the label.
    form = ">LIMIT" if is_scale else "VALUE" if len(values) <= 2 else "VALUE,VALUE"
    raise DqError(
        f"The label {column.name} holds {odd.spelling!r} (first in row {odd.first_row}), and dq "
        f"cannot tell whether that means defective. Its values are {_spellings(values)}. Say which "
        f"are defective with {option('positive', form)}, or use "
        f"{option('label', 'COLUMN')} or {option('label', False)}."
    )


def _check_positive(column: RawColumn, values: list[_Value], positive: str) -> None:
    """A slip in `--positive` would make every row clean."""
    if positive.startswith(">"):
        fits = all(value.is_defective is not None for value in values)
    else:
        fits = any(value.is_defective for value in values) or len(values) == 1
    if not fits:
        raise DqError(
            f"{option('positive', positive)} does not fit the label {column.name}, whose "
            f"values are {_spellings(values)}. Give one, several with commas between, or a limit "
            "such as '>=2'."
        )


def _values(con: Connection, column: RawColumn, positive: str | None = None) -> list[_Value]:
    query = scripts.text("ingestion/label_values.sql")
    rows = con.execute(query, [column.name, positive]).fetchall()
    return [_Value(*row) for row in rows]


def _spellings(values: list[_Value]) -> str:
    return some([repr(value.spelling) for value in values])
