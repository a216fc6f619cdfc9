"""A repository's history as tables. git is asked only for the diffs that they do not have yet."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from dq.database import Connection, scripts, views
from dq.mining import diffs, origins
from dq.mining.diffs import FileDiff
from dq.mining.git import Commit, Repository
from dq.mining.origins import LINE_BITS, Step, Tree
from dq.progress import track

_NUMBERS = pl.List(pl.Int32)
_CHANGES = pl.Schema(
    dict.fromkeys(("commit_number", "file", "lines_before", "added", "deleted"), pl.Int32())
    | dict.fromkeys(("old_path", "path", "blob"), pl.String())
    | dict.fromkeys(("hunks", "changed_code", "added_after"), _NUMBERS)
    | {"parent": pl.Int32()}
)
_RELEASE_FILES = {"tag": pl.String, "path": pl.String, "file": pl.Int32, "blob": pl.String}
_CHANGES_AT_ONCE = 50_000


def store(
    con: Connection,
    project: str,
    repository: Repository,
    commits: Sequence[Commit],
    releases: Mapping[str, str],
    included: Collection[str],
    *,
    known: Mapping[str, list[FileDiff]],
    by_line: Collection[str] = (),
    with_lines: bool = True,
) -> None:
    """Fill the tables, for a project that has no rows in them.

    `releases` gives each tag's commit, and those in `by_line` get the origin of every line.
    `known` has the diffs of the commits that were read before.
    """
    numbers = {commit.hash: number for number, commit in enumerate(commits)}
    parents = [[numbers[parent] for parent in commit.parents] for commit in commits]
    tags_at = defaultdict(list)
    for tag, commit in releases.items():
        tags_at[numbers[commit]].append(tag)
    insert = partial(insert_rows, con, project)
    insert("git_commits", _commits(commits, parents))

    def every_diff() -> Iterator[list[FileDiff]]:
        new = [commit for commit in commits if commit.hash not in known]
        read = diffs.of_commits(repository, new, included, with_lines=with_lines)
        yield from (known[c.hash] if c.hash in known else next(read) for c in commits)
        if new:
            next(read, None)  # git says at its end whether it failed.

    changes = _Changes()
    replayed = origins.replay(parents, every_diff(), partial(diffs.between, repository))
    for number, (steps, tree) in enumerate(track(replayed, "Reading history", len(commits))):
        changes.add(number, steps, is_merge=len(parents[number]) > 1)
        if len(changes.rows) > _CHANGES_AT_ONCE or number == len(commits) - 1:
            insert("git_changes", pl.DataFrame(changes.rows, _CHANGES, orient="row"))
            insert("git_line_origins", changes.line_origins())
            changes = _Changes()
        for tag in tags_at.get(number, ()):
            files = [(tag, path, state.file, state.blob) for path, state in tree.items()]
            insert("git_release_files", pl.DataFrame(files, _RELEASE_FILES, orient="row"))
            held = pl.DataFrame({"tag": tag, "commit_number": _ancestors(number, parents)})
            insert("git_ancestors", held)
            if tag in by_line:
                insert("git_release_lines", _lines(tree).with_columns(tag=pl.lit(tag)))
            con.execute(
                "insert into main.git_releases values (?, ?, ?, make_timestamp_ms(?), ?)",
                [project, tag, number, _released(number, commits, parents) * 1000, tag in by_line],
            )


def forget(con: Connection, project: str) -> None:
    """Empty the tables that `store` fills."""
    for table in views.HISTORY_TABLES:
        con.execute(f"delete from main.{table} where project = ?", [project])


def stored_diffs(con: Connection, project: str) -> dict[str, list[FileDiff]]:
    """The diffs of each commit that is in the tables."""
    hashes = "select commit_number, hash from main.git_commits where project = ?"
    names = dict(con.execute(hashes, [project]).fetchall())
    found: dict[str, list[FileDiff]] = {name: [] for name in names.values()}
    query = f"select commit_number, {', '.join(FileDiff._fields)} from main.git_changes"
    rows = con.execute(f"{query} where project = ? order by rowid", [project]).fetchall()
    for number, *diff in rows:
        found[names[number]].append(FileDiff(*diff))
    return found


class _Changes:
    """Rows on their way to `git_changes` and `git_line_origins`."""

    def __init__(self) -> None:
        self.rows: list[tuple[Any, ...]] = []
        self._lines = array("q")
        self._origins = array("q")
        self._groups: list[tuple[int, int, bool, int]] = []

    def add(self, commit: int, steps: list[Step], *, is_merge: bool) -> None:
        for diff, old, file in steps:
            before = len(old.lines) if old else 0
            deleted = before if diff.hunks[1:2] == [-1] else sum(diff.hunks[1::3])
            self.rows.append((commit, file, before, sum(diff.hunks[2::3]), deleted, *diff))
            for is_changed, lines in ((True, diff.changed_code), (False, diff.added_after)):
                if old and lines and lines[-1] <= before and not is_merge:
                    self._groups.append((commit, file, is_changed, len(lines)))
                    self._lines.extend(lines)
                    self._origins.extend([old.lines[line - 1] for line in lines])

    def line_origins(self) -> pl.DataFrame:
        groups = np.array(self._groups, np.int32).reshape(-1, 4)
        commit, file, is_changed = groups[:, :3].repeat(groups[:, 3], axis=0).T
        columns = {"commit_number": commit, "file": file, "is_changed": is_changed > 0}
        return pl.DataFrame(columns | {"line": np.array(self._lines)} | _decoded(self._origins))


def _commits(commits: Sequence[Commit], parents: list[list[int]]) -> pl.DataFrame:
    authors: dict[str, int] = {}
    return pl.DataFrame(
        {
            "commit_number": range(len(commits)),
            "hash": [commit.hash for commit in commits],
            "parents": pl.Series(parents, dtype=_NUMBERS),
            "time": pl.Series([commit.time * 1000 for commit in commits], dtype=pl.Datetime("ms")),
            "author": [authors.setdefault(c.author.casefold(), len(authors)) for c in commits],
            "message": [commit.message for commit in commits],
        }
    )


def _lines(tree: Tree) -> pl.DataFrame:
    sizes = np.array([len(state.lines) for state in tree.values()], int)
    lines = array("q", b"".join(state.lines for state in tree.values()))
    files = np.array([state.file for state in tree.values()], int).repeat(sizes)
    numbers = np.arange(1, len(lines) + 1) - (sizes.cumsum() - sizes).repeat(sizes)
    return pl.DataFrame({"file": files, "line": numbers} | _decoded(lines))


def _decoded(lines: "array[int]") -> dict[str, Any]:
    origin, line = np.divmod(np.array(lines, np.int64), 1 << LINE_BITS)
    return {"origin": origin, "origin_line": line}


def _ancestors(commit: int, parents: list[list[int]]) -> list[int]:
    held = {commit}
    for number in range(commit, -1, -1):
        if number in held:
            held.update(parents[number])
    return sorted(held)


def _released(number: int, commits: Sequence[Commit], parents: list[list[int]]) -> int:
    """A repository converted from Subversion ends a tag in empty commits, up to years later."""
    while parents[number] and commits[parents[number][0]].tree == commits[number].tree:
        number = parents[number][0]
    return commits[number].time


def insert_rows(con: Connection, project: str, table: str, rows: pl.DataFrame) -> None:
    """Add a project's rows to one of the tables."""
    con.register("mined_rows", rows)
    target = scripts.quoted("main", table)
    con.execute(f"insert into {target} by name select ? as project, * from mined_rows", [project])
    con.unregister("mined_rows")
