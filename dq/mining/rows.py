"""The rows of a mined dataset: metrics of files, functions or changes, and their labels."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

import polars as pl

from dq.code_metrics.batches import FILE_SCHEMA, FUNCTION_SCHEMA, Blob, measure_all
from dq.code_metrics.languages import language_of
from dq.database import Connection, scripts
from dq.mining import source_files
from dq.mining.git import Repository
from dq.progress import track

Rows = dict[str, pl.DataFrame]
"""For each tag."""


@dataclass(frozen=True)
class Mined:
    """A project whose history is in the database."""

    con: Connection
    project: str
    repository: Repository
    included: Collection[str]

    def view(self, name: str, tags: list[str], columns: str = "* exclude (project)") -> Rows:
        query = f"select {columns} from main.{name} where project = ? and tag in ?"
        found = scripts.frame(self.con, query, self.project, tags)
        parts = found.partition_by("tag", as_dict=True, include_key=False)
        return {tag: parts.get((tag,), found.drop("tag").clear()) for tag in tags}


@dataclass(frozen=True)
class MinedLevel:
    suffix: str
    """Of its datasets' names."""
    layout: str
    keys: list[str]
    metrics: Callable[[Mined, list[str]], Iterator[pl.DataFrame]]
    """The rows of each tag in turn."""
    evidence: Callable[[Mined, list[str]], Rows]
    """What the labels of each tag rest on. While it is the same, so are they."""
    bugs: Callable[[Connection, pl.DataFrame, pl.DataFrame], pl.DataFrame]
    """From a tag's rows and evidence, the count of `bugs` of those that have any."""


def files(mined: Mined, tags: list[str]) -> Iterator[pl.DataFrame]:
    """The code and history metrics of the files of each release."""
    listed = mined.view("git_release_files", tags, "tag, path, blob")
    measured, _ = _measure(mined, listed, with_functions=False)
    history = mined.view("git_file_history", tags)
    for tag in tags:
        rows = _keyed(listed[tag]).join(measured, "blob").join(history[tag], "path")
        yield rows.drop("blob", "has_parse_errors").sort("path")


def _functions(mined: Mined, tags: list[str]) -> Iterator[pl.DataFrame]:
    listed = mined.view("git_release_files", tags, "tag, path, blob")
    _, measured = _measure(mined, listed, with_functions=True)
    for tag in tags:
        rows = _keyed(listed[tag]).join(measured, "blob").drop("blob")
        history = _query(mined.con, "function_history", mined.project, tag, measured=rows)
        yield rows.join(history, ["path", "function"]).sort("path", "first_line", "function")


def _changes(mined: Mined, tags: list[str]) -> Iterator[pl.DataFrame]:
    for rows in mined.view("git_change_metrics", tags).values():
        yield rows.sort("place").drop("place")


def _measure(
    mined: Mined, listed: Rows, *, with_functions: bool
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each content once, in however many releases. Empty, binary and huge files give no row."""
    distinct = _keyed(pl.concat(listed.values())).unique("blob").sort("path", "blob")
    keys, paths = distinct["blob"].to_list(), distinct["path"].to_list()

    def sources() -> Iterator[Blob]:
        hashes = [key.partition(" ")[0] for key in keys]
        contents = mined.repository.blobs(hashes, source_files.MOST_BYTES)
        for content, key, path in zip(
            track(contents, "Measuring", len(keys)), keys, paths, strict=True
        ):
            if content and source_files.is_wanted(content, mined.included):
                yield key, path, content

    all_files, all_functions = [FILE_SCHEMA.to_frame()], [FUNCTION_SCHEMA.to_frame()]
    for of_files, of_functions in measure_all(sources()):
        all_files.append(of_files)
        all_functions += [of_functions] * with_functions
    return pl.concat(all_files), pl.concat(all_functions)


def _keyed(listed: pl.DataFrame) -> pl.DataFrame:
    """The same bytes measure differently in another language."""
    rows = listed.select("path", "blob").iter_rows()
    keys = [f"{blob} {language_of(path)}" for path, blob in rows]
    return listed.with_columns(blob=pl.Series(keys, dtype=pl.String))


def _blamed(columns: str) -> Callable[[Mined, list[str]], Rows]:
    return lambda mined, tags: mined.view("git_release_bugs", tags, f"distinct tag, {columns}")


def _blamed_changes(mined: Mined, tags: list[str]) -> Rows:
    query = "select distinct hash, bug from main.git_change_bugs where project = ?"
    return dict.fromkeys(tags, scripts.frame(mined.con, query, mined.project))


def _counted(con: Connection, rows: pl.DataFrame, evidence: pl.DataFrame) -> pl.DataFrame:
    return evidence.group_by(pl.exclude("bug")).agg(bugs=pl.len().cast(pl.Int64))


def _of_functions(con: Connection, rows: pl.DataFrame, evidence: pl.DataFrame) -> pl.DataFrame:
    return _query(con, "function_labels", measured=rows, blamed=evidence)


def _query(con: Connection, name: str, *params: object, **frames: pl.DataFrame) -> pl.DataFrame:
    for table, frame in frames.items():
        con.register(table, frame)
    found = scripts.frame(con, scripts.text(f"history/{name}.sql"), *params)
    for table in frames:
        con.unregister(table)
    return found


LEVELS = {
    "file": MinedLevel("", "mined_files", ["path"], files, _blamed("path, bug"), _counted),
    "function": MinedLevel(
        "_functions",
        "mined_functions",
        ["path", "function"],
        _functions,
        _blamed("path, line, is_changed, bug"),
        _of_functions,
    ),
    "change": MinedLevel(
        "_changes", "mined_changes", ["hash"], _changes, _blamed_changes, _counted
    ),
}
