"""Views, types and macros made from SQL files, recorded so that only dq's own are ever dropped."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import duckdb

from dq.database import scripts
from dq.database.connection import Connection, explain
from dq.errors import DqError

_COMMENTS = r"(?:\s|--[^\n]*\n|/\*.*?\*/)*+"
_CREATE = re.compile(
    _COMMENTS + r"create\s+(?:or\s+replace\s+)?(view|type|macro)\s+(\w+)(?=\s*\(|\s+as\b)(.*)",
    re.IGNORECASE | re.DOTALL,
)
_DESCRIBE = re.compile(
    _COMMENTS + r"comment\s+on\s+(?:view|type|macro(?:\s+table)?|column)\s+(\w+)",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Definitions:
    """Statements that create and describe objects of one schema, and can do nothing else."""

    statements: tuple[tuple[str, dict[str, str]], ...]
    """Each statement, with the name and kind of the object that it creates, if any."""

    @property
    def views(self) -> list[str]:
        return [name for _, made in self.statements for name in made if made[name] == "view"]


@cache
def parse(sql: str, origin: str) -> Definitions:
    """Check that `sql`, which may be anyone's, only defines things. Errors name `origin`."""
    try:
        queries = [statement.query for statement in duckdb.extract_statements(sql)]
    except duckdb.Error as error:
        raise DqError(f"{origin} is not valid SQL. {error}") from error

    statements, kinds = [], {}
    for query in queries:
        if create := _CREATE.match(query):
            kind, name, rest = create.groups()
            is_table_macro = re.match(r"\s*\([^)]*\)\s+as\s+table\b", rest, re.IGNORECASE)
            kinds[name.lower()] = "macro table" if is_table_macro else kind.lower()
            # Never `or replace`: an object that is in the way is someone else's.
            statements.append((f"create {kind} {name}{rest}", {name.lower(): kinds[name.lower()]}))
        elif (describe := _DESCRIBE.match(query)) and describe[1].lower() in kinds:
            statements.append((query, {}))
        else:
            start = re.sub(f"^{_COMMENTS}", "", query, flags=re.DOTALL).partition("\n")[0]
            raise DqError(
                f"{origin} may only create views, types and macros under plain names, and comment "
                f"on them. Change or remove the statement that begins: {start}"
            )
    return Definitions(tuple(statements))


def read(file: Path) -> str:
    """The text of a user's SQL file, checked as `parse` checks it."""
    try:
        sql = file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise DqError(f"Could not read {file} as UTF-8 text: {error}") from error
    parse(sql, str(file))
    return sql


def create(
    con: Connection,
    schema: str,
    part: str,
    sql: str,
    enums: Mapping[str, Sequence[str]] | None = None,
    *,
    keep_sql: bool = False,
) -> None:
    """Run `sql` in `schema`, and record its objects as those of `part`.

    `enums` has the values of types whose queries need not be run. `keep_sql` is for SQL that does
    not ship with dq: it stores the text, and checks each view. If a statement fails, what came
    before it is recorded all the same, so the caller may carry on or roll back.
    """
    statements = parse(sql, part).statements
    made: dict[str, str] = {}
    failure = None
    with scripts.using(con, schema):
        for statement, kinds in statements:
            try:
                if enums and (name := next(iter(kinds), "")) in enums:
                    given = scripts.parsed(f"create type {name} as enum (select unnest(?))")
                    con.execute(given, [enums[name]])
                else:
                    con.execute(statement if keep_sql else unbound(statement))
            except (duckdb.BinderException, duckdb.CatalogException) as error:
                failure = error
                break
            made |= kinds
    con.execute(
        scripts.parsed("insert into main.dq_definitions values (?, ?, ?, ?, ?)"),
        [schema, part, [*made], [*made.values()], sql if keep_sql else None],
    )
    if failure:
        raise DqError(f"Could not build {part} for {schema}. {explain(failure)}") from failure


@cache
def unbound(statement: str) -> duckdb.Statement:
    """DuckDB binds a view each time that it is read. Binding it now too would only check it."""
    return scripts.parsed(re.sub(r"^(create view \w+) ", r"\1 with (defer_binding) ", statement))


def drop(con: Connection, schema: str, part: str | None = None) -> None:
    """Drop what `part` defined in `schema`, or what any part did."""
    dropped = con.execute(
        "delete from main.dq_definitions where schema_name = $1 and part = coalesce($2, part) "
        "returning object_names, object_kinds",
        [schema, part],
    ).fetchall()
    for names, kinds in reversed(dropped):
        for name, kind in zip(reversed(names), reversed(kinds), strict=True):
            con.execute(f"drop {kind} if exists {scripts.quoted(schema, name)}")


def parts(con: Connection, schema: str) -> dict[str, str | None]:
    """The parts defined in `schema`, oldest first, each with its stored SQL if it has any."""
    query = "select part, own_sql from main.dq_definitions where schema_name = ? order by rowid"
    return dict(con.execute(query, [schema]).fetchall())
