"""A dataset's view `modules`: which module each row is, its time, its effort and its bug count."""

from collections.abc import Callable

import duckdb

from dq.database import definitions
from dq.database.connection import Connection
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.progress import log

MODULES_PART = "modules view"
_SPARE_NAME = "dq_modules"
_COMMENT = "The name across releases, time, effort and bug count of each row; NULL if unknown"


def create_modules(con: Connection, dataset: str, name: str = "modules") -> None:
    """Build the view from the columns that the table `datasets` names."""
    [(module_columns, time_column, time_format, effort, bugs)] = con.execute(
        "select module_columns, time_column, time_format, effort_sql, bugs_sql "
        "from main.datasets where dataset = ?",
        [dataset],
    ).fetchall()
    module = ", ".join(map(quoted, module_columns or ())) or "null"
    time, rows = "null::timestamp", "stated"
    if time_column:
        time, rows = "time", f"main.with_time('stated', {duckdb.ConstantExpression(time_format)})"
    sql = f"""
        create view {name} as
        with stated as (
            select
                row_id,
                nullif(concat_ws('::', {module}), '') as module,
                {quoted(time_column) if time_column else "null"}::varchar as written_time,
                try(({effort or "null"})::double) as effort,
                try(({bugs or "null"})::bigint) as bugs
            from raw
        )
        select
            row_id,
            module,
            {time} as time,
            case when isfinite(effort) and effort >= 0 then effort end as effort,
            bugs
        from {rows};
        comment on view {name} is '{_COMMENT}';
    """
    try:
        definitions.create(con, dataset, MODULES_PART, sql)
    except DqError as error:
        if name == _SPARE_NAME or not isinstance(error.__cause__, duckdb.CatalogException):
            raise
        # Before dq had this view, a user could give the name to an object of their own.
        log.warning("%s.modules is your own, so dq's view of modules is %s.", dataset, _SPARE_NAME)
        create_modules(con, dataset, _SPARE_NAME)


def name_of(con: Connection) -> Callable[[str], str]:
    """What each dataset's view is called."""
    query = "select schema_name from main.dq_definitions where part = ? and ? in object_names"
    spare = {name for (name,) in con.execute(query, [MODULES_PART, _SPARE_NAME]).fetchall()}
    return lambda dataset: _SPARE_NAME if dataset in spare else "modules"
