"""The rows of a mined dataset: metrics of files, functions or changes, and their labels."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

import polars as pl

from dq.code_metrics import batches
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
    listed = _listed(mined, tags)
    measured = batches.of_files(_sources(mined, listed))
    history = mined.view("git_file_history", tags)
    for tag in tags:
        rows = listed[tag].join(measured, "blob").join(history[tag], "path")
        yield rows.drop("blob", "has_parse_errors").sort("path")


def _functions(mined: Mined, tags: list[str]) -> Iterator[pl.DataFrame]:
    listed = _listed(mined, tags)
    measured = batches.of_functions(_sources(mined, listed))
    for tag in tags:
        rows = listed[tag].join(measured, "blob").drop("blob")
        history = _query(mined.con, "function_history", mined.project, tag, measured=rows)
        yield rows.join(history, ["path", "function"]).sort("path", "first_line", "function")


def _changes(mined: Mined, tags: list[str]) -> Iterator[pl.DataFrame]:
    for rows in mined.view("git_change_metrics", tags).values():
        yield rows.sort("place").drop("place")


def _sources(mined: Mined, listed: Rows) -> Iterator[batches.Blob]:
    """Each content once, in however many releases. Empty, binary and huge files give no row."""
    distinct = pl.concat(listed.values()).unique("blob").sort("path", "blob")
    keys, paths = distinct["blob"].to_list(), distinct["path"].to_list()
    hashes = [key.partition(" ")[0] for key in keys]
    contents = mined.repository.blobs(hashes, source_files.MOST_BYTES)
    for content, key, path in zip(
        track(contents, "Measuring", len(keys)), keys, paths, strict=True
    ):
        if content and source_files.is_wanted(content, mined.included):
            yield key, path, content


def _listed(mined: Mined, tags: list[str]) -> Rows:
    """Each file's `blob` names its language too: the same bytes measure differently in another."""
    listed = mined.view("git_release_files", tags, "tag, path, blob")
    paths = {path for files in listed.values() for path in files["path"]}
    languages = {path: f" {language_of(path)}" for path in paths}
    key = pl.col("blob") + pl.col("path").replace_strict(languages, return_dtype=pl.String)
    return {tag: files.with_columns(key) for tag, files in listed.items()}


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
