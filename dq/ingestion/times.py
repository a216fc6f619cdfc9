"""Which column holds each row's time, and how it is spelt. `sql/modules/times.sql` reads it."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

import duckdb

from dq.column_options import ColumnOptions
from dq.database import Connection, scripts
from dq.database.connection import explain
from dq.errors import DqError, unknown
from dq.ingestion import name_hints
from dq.ingestion.layouts import Layout
from dq.ingestion.raw_columns import RawColumn, find, only_value
from dq.ingestion.roles import DATES, Roles
from dq.spelling import option

_ORDERS = ("dmy", "mdy", "ymd")


class TimeColumn(NamedTuple):
    column: RawColumn
    format: str
    is_guessed: bool


class _Reading(NamedTuple):
    format: str
    rows: int
    earliest: datetime
    latest: datetime
    digest: int
    unread: str | None
    unread_row: int
    day_and_month: str | None
    """A value that begins with two small numbers, if there is one."""

    @property
    def span(self) -> timedelta:
        return self.latest - self.earliest


def choose_time(
    con: Connection,
    roles: Roles,
    level: str | None,
    rows: int,
    layout: Layout,
    options: ColumnOptions,
    is_needed: bool,
) -> TimeColumn | None:
    """The likeliest column of `raw` that dates most rows. A doubt is an error if it `is_needed`."""
    format, is_named = options.get("time_format"), bool(options.get("time"))
    if format and "%" not in format and format not in (*_ORDERS, "unix"):
        raise unknown("time format", format, [*_ORDERS, "unix", "a pattern such as %d.%m.%Y"])
    for column in _candidates(roles, level, layout, options):
        readings = _readings(con, "raw", column.name, format)
        if not (is_named or format) and readings[0].rows * 2 <= rows:
            continue
        if not (doubt := _doubt(readings)):
            return TimeColumn(column, readings[0].format, not is_named)
        if is_needed or is_named:
            raise DqError(
                f"The time {column.name} holds {doubt}, or ingest it with {option('time', False)}."
            )
    return None


def of_dataset(
    con: Connection, time: TimeColumn | None, level: str | None, options: ColumnOptions
) -> tuple[TimeColumn | None, date | None]:
    """The time of the rows of `raw`, and its day of release. One date in all rows is no time."""
    given = options.get("released")
    released = _read_date(con, str(given), None) if given else None
    if time and time.is_guessed and level != "change" and (day := only_value(con, time.column)):
        if not released and re.search("release|commit|tag", time.column.canonical):
            released = _read_date(con, day, time.format)
        time = None
    return time, released


def _candidates(
    roles: Roles, level: str | None, layout: Layout, options: ColumnOptions
) -> list[RawColumn]:
    columns = list(roles)
    if (chosen := options.get("time")) is not None:
        return [find(columns, chosen)] if chosen else []
    free = [c for c, role in roles.items() if role.name != "metric" and not role.is_dropped]
    if stated := layout.find("time", [column.name for column in free]):
        return [find(columns, name) for name in stated]
    dated = [
        column
        for column in free
        if column.is_dated or roles[column] == DATES
        if not name_hints.DATE_OF_A_FIX.search(column.canonical)
        if level == "change" or not name_hints.DATE_OF_AN_EDIT.search(column.canonical)
    ]
    return sorted(dated, key=lambda column: name_hints.rank(name_hints.TIMES, column.canonical))


def _doubt(readings: Sequence[_Reading]) -> str | None:
    best = readings[0]
    if best.unread or not best.rows:
        found = f"{best.unread!r} (row {best.unread_row})" if best.unread else "nothing"
        return (
            f"{found}, which dq cannot read as a date. Mend it, give a pattern such as "
            f"{option('time_format', '%d.%m.%Y')}"
        )
    if len(readings) > 1:
        formats = " or ".join(option("time_format", each.format) for each in readings)
        return (
            f"dates such as {best.day_and_month!r}, and none tells the day from the month or the "
            f"year. Say which comes first with {formats}"
        )
    return None


def _read_date(con: Connection, text: str, format: str | None) -> date:
    con.execute('create or replace temp table "dq date" as select 1 as row_id, ? as day', [text])
    readings = _readings(con, '"dq date"', "day", format)
    if len(readings) > 1 or not readings[0].rows:
        fault = "could be more than one day" if readings[0].rows else "is not a date"
        raise DqError(f"{text!r} {fault}. Write it as in {option('released', '2020-01-31')}.")
    return readings[0].earliest.date()


def _readings(con: Connection, table: str, column: str, format: str | None) -> list[_Reading]:
    """The different ways to read as many values as can be read."""

    def read(format: str) -> _Reading:
        query = scripts.text("ingestion/time_reading.sql")
        try:
            return _Reading(format, *con.execute(query, [table, column, format]).fetchall()[0])
        except duckdb.InvalidInputException as error:
            raise DqError(f"{format!r} is no pattern for dates. {explain(error)}") from error

    year_first = read(format or "ymd")
    if format or not year_first.day_and_month:
        return [year_first]
    day_first = read("dmy")
    # Dots between day and month are the custom only where the day comes first.
    if not day_first.unread and re.search(r"\d\. ?\d{4}", year_first.day_and_month):
        return [day_first]
    every = [day_first, read("mdy"), year_first]
    most = max(each.rows for each in every)
    best = [each for each in every if each.rows == most]
    # Days taken for years would scatter the dates over three decades.
    if most and len(best) > 1 and best[-1] is year_first and year_first.span >= best[0].span:
        best.pop()
    return list({each.digest: each for each in best}.values())
