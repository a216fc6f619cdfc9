"""Everything that dq derives from a dataset's `prepared` view."""

import json
from collections.abc import Sequence
from functools import cache
from itertools import dropwhile
from posixpath import dirname

from dq import bundled
from dq.database import definitions, scripts, stored_folds
from dq.database.connection import Connection
from dq.database.modules_view import MODULES_PART
from dq.progress import log

RULES = "rules"
NOT_RECIPES = (MODULES_PART, RULES)
"""The other parts of a dataset's definitions."""

DATASET_FOLDERS = (RULES,)
"""The folders of `sql/` whose views every dataset gets, before any recipe, as the part `RULES`."""

# Results of experiments stay when a dataset goes: it may have been one of many in a pool.
_DATASET_TABLES = (
    "datasets",
    "column_roles",
    "cleansing_summary",
    "code_samples",
    "fold_settings",
    "git_datasets",
    "validation_results",
    "audits",
    "audit_findings",
    "flipped_rows",
)
HISTORY_TABLES = (
    "git_commits",
    "git_changes",
    "git_line_origins",
    "git_releases",
    "git_ancestors",
    "git_release_files",
    "git_release_lines",
)
"""What `dq mine` reads from a repository, by project."""


def recipes() -> list[str]:
    """The names of the recipes that ship with dq."""
    return sorted(path.name for path in (bundled.SQL / "recipes").iterdir() if path.is_dir())


def build_main(con: Connection) -> None:
    """Build the schema main's macros and views: all definitions that are not a dataset's."""
    elsewhere = {*DATASET_FOLDERS, *(f"recipes/{recipe}" for recipe in recipes())}
    paths = (path for path in scripts.definition_files() if dirname(path) not in elsewhere)
    definitions.drop(con, "main", "macros")
    definitions.create(con, "main", "macros", scripts.joined(paths))


def build_rules(con: Connection, name: str) -> None:
    definitions.create(con, name, RULES, _dataset_sql())


def build_recipe(con: Connection, name: str, recipe: str, own_sql: str | None) -> None:
    """Build a recipe's views: from `own_sql` if it is a user's, else from the bundled files.

    What may rest on its old views is built again too: the later recipes, and then the folds.
    """
    built = definitions.parts(con, name)
    affected = dict(dropwhile(lambda part: part[0] != recipe, (built | {recipe: own_sql}).items()))
    for part in reversed(affected):
        definitions.drop(con, name, part)
    for part, sql in affected.items():
        create_recipe(con, name, part, sql)
    if recipe in built:
        stored_folds.outdate(con, name)


def checksum(con: Connection, name: str) -> str:
    """A digest of the rows of `raw`, and of `prepared` if that is not as dq first saw it.

    So an untouched dataset has the checksum that format 1 gave it, and its results stay current.
    This fails if `prepared` cannot be read.
    """
    return _digests(con, name)[0]


def record_hashes(con: Connection, name: str) -> None:
    scripts.rows(con, "datasets/record_hashes.sql", name, *_digests(con, name))


def drop(con: Connection, names: Sequence[str]) -> list[str]:
    """Drop datasets, and give those whose schema stays, as a user's own objects are in it."""
    for name in names:
        definitions.drop(con, name)
        stored_folds.outdate(con, name)
        con.execute(f"drop view if exists {scripts.quoted(name, 'prepared')}")
        con.execute(f"drop table if exists {scripts.quoted(name, 'raw')}")
    for table in _DATASET_TABLES:
        con.execute(f"delete from main.{table} where dataset in ?", [names])

    own = dict(scripts.rows(con, "datasets/objects_in_schemas.sql", names))
    for name in names:
        if name in own:
            log.warning("Your own objects stay in schema %s: %s.", name, ", ".join(own[name]))
        else:
            con.execute(f"drop schema if exists {scripts.quoted(name)}")
    return list(own)


def drop_unused_history(con: Connection) -> None:
    """Drop what was read of each repository that has no mined dataset any more."""
    for table in (*HISTORY_TABLES, "git_projects", "git_bugs"):
        unused = "project not in (select project from main.git_datasets)"
        con.execute(f"delete from main.{table} where {unused}")


def _digests(con: Connection, name: str) -> tuple[str, str]:
    """The `checksum`, and the digest that `prepared` first had: of its rows, and of the names and
    types of its columns and raw's.
    """
    raw, prepared = (scripts.quoted(name, table) for table in ("raw", "prepared"))
    tables = (con.sql(f"from {table}") for table in (raw, prepared))
    columns = [(table.columns, [*map(str, table.types)]) for table in tables]
    [(of_raw, of_prepared, first)] = scripts.rows(con, "datasets/digests.sql", name, raw, prepared)
    now = scripts.digest(json.dumps([columns, of_prepared]))
    return of_raw if first in (None, now) else f"{of_raw}-{now}", first or now


@cache
def _dataset_sql() -> str:
    paths = scripts.definition_files()
    return scripts.joined(path for path in paths if dirname(path) in DATASET_FOLDERS)


def create_recipe(con: Connection, name: str, recipe: str, own_sql: str | None) -> None:
    if own_sql:
        definitions.create(con, name, recipe, own_sql, keep_sql=True)
    elif recipe in recipes():
        definitions.create(con, name, recipe, scripts.text(f"recipes/{recipe}"))
