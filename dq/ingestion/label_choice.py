"""The choice of label: which column it is, and which of its values mean defective."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from duckdb import ConstantExpression

from dq.column_options import IngestOptions, several
from dq.database import Connection, scripts
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.ingestion import given_options
from dq.ingestion.layouts import Layout
from dq.ingestion.metric_names import key
from dq.ingestion.raw_columns import FEW_VALUES, RawColumn, find
from dq.phrases import some
from dq.spelling import option

_NAMED_AS_A_COUNT = re.compile(r"count|cnt|num|total|(^|_)(n|nb|nr|no)(_|of|bug|def|fault)")


@dataclass(frozen=True)
class Label:
    """The column that tells which rows are defective, or several of which any does."""

    name: str
    columns: tuple[RawColumn, ...]
    positive: str
    sql: str
    """The expression over `raw` for `defective`. Its macros are in `sql/labels/`."""
    count: RawColumn | None = None
    count_sql: str | None = None
    """The expression for the number of bugs, if the file has it."""
    is_by_position: bool = False
    has_clean_rows: bool = True


class _Value(NamedTuple):
    spelling: str
    number: float | None
    occurrences: int
    first_row: int
    is_defective: bool | None
    is_understood: bool


def choose_label(
    con: Connection, columns: list[RawColumn], layout: Layout, options: IngestOptions
) -> Label | None:
    """The label of `raw`: the user's, the layout's, one named so, or a last column of yes and no.

    Where there is doubt, dq asks.
    """
    chosen, positive = options.get("label"), str(options.get("positive", ""))
    if chosen is False:
        return None
    named = [
        *given_options.identifiers(options),
        *(c for name in (options.get("keep"), options.get("drop")) for c in several(name)),
    ]
    given_other_roles = {find(columns, name) for name in named}
    free = [column for column in columns if column not in given_other_roles]
    if not chosen and (flags := [c for c in free if c.listed_in == "label_any_of"]):
        return _any_of(layout.facts["label_any_of"][0], flags)

    stated = [chosen] if chosen else layout.find("label", [column.name for column in free])
    unlisted = [column for column in free if column.listed_in in (None, "counts", "second_labels")]
    by_name = find(columns, stated[0]) if stated else _one_of(con, _candidates(con, unlisted))
    column = by_name or _last(con, columns[-1], unlisted, options.get("header", True))
    if column is None and positive:
        raise DqError(
            f"{option('positive')} needs a label, and dq found none. "
            f"Name it with {option('label')}."
        )
    if column is None:
        return None
    return _read(con, column, free, layout, positive, is_by_position=not by_name)


def suspected_label(
    con: Connection, columns: list[RawColumn], layout: Layout, options: IngestOptions
) -> Label | None:
    """What would be the label if the user wanted one, and if dq were in no doubt."""
    try:
        return choose_label(con, columns, layout, options | {"label": None})
    except DqError:
        return None


def _read(
    con: Connection,
    column: RawColumn,
    others: list[RawColumn],
    layout: Layout,
    positive: str,
    *,
    is_by_position: bool,
) -> Label | None:
    values = _values(con, column, positive or None)
    if not values:
        return None
    cell = f"raw.{quoted(column.name)}"
    is_blank_clean = bool(layout.find("blank_is_clean", [column.name])) and not positive
    if positive:
        _check_positive(column, values, positive)
        sql = f"main.is_positive({cell}, {ConstantExpression(positive)})"
    else:
        _check_understood(column, values)
        sql = f"main.{'is_mdp_defective' if is_blank_clean else 'is_defective'}({cell})"
    words = ", ".join(sorted(value.spelling for value in values if value.is_defective)) or "true"
    is_category = positive and not positive.startswith(">")
    count = None if is_category else _count(con, column, values, others, layout)
    count_sql = quoted(count.name) if count else None
    return Label(
        column.name,
        (column,),
        positive or (">= 1" if values[0].number is not None else words),
        sql,
        count,
        f"coalesce({count_sql}, 0)" if count and is_blank_clean else count_sql,
        is_by_position,
        has_clean_rows=is_blank_clean or any(value.is_defective is False for value in values),
    )


def _any_of(name: str, columns: list[RawColumn]) -> Label:
    flags = ", ".join(f"main.flag_number(raw.{quoted(column.name)})" for column in columns)
    count = f"list_sum([{flags}])"
    return Label(name, tuple(columns), "any is set", f"{count} >= 1", count_sql=count)


def _count(
    con: Connection, label: RawColumn, values: list[_Value], others: list[RawColumn], layout: Layout
) -> RawColumn | None:
    """The number of bugs: the label itself, or a column that puts every row in the same class."""

    def is_count(column: RawColumn, its_values: list[_Value]) -> bool:
        is_named = _NAMED_AS_A_COUNT.search(column.canonical)
        is_over_one = any((value.number or 0) > 1 for value in its_values)
        return column.is_number and _is_understood(its_values) and bool(is_named or is_over_one)

    numbers = {column.name: column for column in (label, *others) if column.is_number}
    for name in layout.find("counts", numbers):
        if key(name).startswith(key(label.name)) and _is_understood(values):
            return numbers[name]
    if is_count(label, values):
        return label
    rivals = (c for c in numbers.values() if c.hint == "label" and c != label)
    return next(
        (c for c in rivals if is_count(c, _values(con, c)) and _agree(con, [label, c])), None
    )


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
        if column.hint == "outcome" and column.is_measurable and not means_clean(column)
    ]
    counts = [column for column in outcomes if _is_understood(_values(con, column))]
    return counts or outcomes or [column for column in classes if _is_few_classes(con, column)]


def _one_of(con: Connection, candidates: list[RawColumn]) -> RawColumn | None:
    """Columns that put every row in the same class, such as a flag and its count, are one label."""
    if len(candidates) < 2:
        return candidates[0] if candidates else None
    values = {column: _values(con, column) for column in candidates}
    if not _agree(con, candidates) or not all(map(_is_understood, values.values())):
        options = some([option("label", column.name) for column in candidates])
        raise DqError(f"More than one column could be the label. Choose one of: {options}")
    filled = {column: sum(value.occurrences for value in values[column]) for column in candidates}
    return min(candidates, key=lambda column: (-filled[column], len(values[column])))


def _agree(con: Connection, columns: list[RawColumn]) -> bool:
    names = [column.name for column in columns]
    return scripts.rows(con, "ingestion/label_disagreements.sql", names) == [(0,)]


def _last(
    con: Connection, last: RawColumn, free: list[RawColumn], has_header: bool
) -> RawColumn | None:
    """Where no name tells, the convention is that the label comes last."""
    if last not in free or last.hint or last.is_known_metric:
        return None
    may_be_numbers = not has_header or last.canonical == "y"
    return last if (last.is_flag or may_be_numbers) and _is_two_classes(con, last) else None


def means_clean(column: RawColumn) -> bool:
    """Whether its name says that a yes is a clean row."""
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


def _is_understood(values: list[_Value]) -> bool:
    return all(value.is_understood for value in values)


def _check_understood(column: RawColumn, values: list[_Value]) -> None:
    # 1 and 2 alone are how R and MATLAB number two classes, and say nothing of which is which.
    is_coded = {value.number for value in values} == {1, 2} and "count" not in column.canonical
    # Under a name such as is_clean, a yes may well be the clean class.
    is_worded = column.text and column.text.has_defect_word
    is_inverted = means_clean(column) and len(values) <= 2 and not is_worded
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
    rows = scripts.rows(con, "ingestion/label_values.sql", column.name, positive)
    return [_Value(*row) for row in rows]


def _spellings(values: list[_Value]) -> str:
    return some([repr(value.spelling) for value in values])
