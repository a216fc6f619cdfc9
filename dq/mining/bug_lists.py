"""The bugs in an export of Jira's or GitHub's issues."""

import os
import re
from pathlib import Path

import polars as pl

from dq import database, readers
from dq.database import scripts
from dq.errors import DqError
from dq.phrases import some

# Names of columns, less case and punctuation. Jira repeats a column for each of its values.
_KEYS = ("issuekey", "key", "number", "issuenumber", "iid", "issue", "url", "htmlurl", "id")
_COLUMNS = {
    "kinds": r"(issue)?type|labels?(name)?|kind",
    "resolutions": r"resolution|statereason",
    "versions": r"affect(s|ed)?versions?",
}


def read(file: str | os.PathLike[str]) -> pl.DataFrame:
    """Each bug's `issue`, as a commit would name it, and the versions that it `affected`."""
    path = Path(file).expanduser()
    with database.scratch() as con:
        header = list(readers.load(con, path, "issues").columns)
        plain = {name: re.sub(r"[^a-z]", "", name.lower()) for name in header}
        keys = [name for key in _KEYS for name in header if plain[name] == key]
        if not keys:
            raise DqError(
                f"{file} has no column that names the issue, such as Issue key or number. It has "
                f"{some(header)}."
            )
        lists = {
            role: [name for name in header if re.fullmatch(pattern, plain[name])]
            for role, pattern in _COLUMNS.items()
        }
        # As a number, the version 1.10 would be 1.1.
        readers.load(con, path, "texts", text=header)
        lists["key"] = keys[:1]
        columns = ", ".join(f"{_joined(names)} as {role}" for role, names in lists.items())
        con.execute(f"create view listed as select {columns} from texts")
        bugs = scripts.frame(con, scripts.text("history/bugs_of_export.sql"))
    if bugs.is_empty():
        raise DqError(
            f"{file} lists no bug that was fixed. dq looks for bug or defect in "
            f"{some(lists['kinds']) or 'no column'}, and for keys such as SHOP-12 or 12 in "
            f"{keys[0]}. Without a column of types, every issue counts as a bug."
        )
    return bugs


def _joined(columns: list[str]) -> str:
    names = ", ".join(map(scripts.quoted, columns))
    return f"concat_ws(',', {names})" if columns else "null::varchar"
