"""`dq mine`: a dataset of each release. Mining again leaves alone what has not changed."""

import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial
from typing import NamedTuple

import polars as pl

from dq import bundled, database, defaults, ingestion
from dq.column_options import IngestOptions, several
from dq.database import Connection, Location, building, catalog, parallel, scripts, staging
from dq.errors import DqError, unknown
from dq.mining import bug_lists, git, history, releases, source_files
from dq.mining.rows import LEVELS, Mined
from dq.notes import mining as notes
from dq.phrases import some
from dq.progress import silenced
from dq.spelling import option

SCHEMA = pl.Schema(
    {
        "dataset": pl.String(),
        "tag": pl.String(),
        "released": pl.Date(),
        "rows": pl.Int64(),
        "defective": pl.Int64(),
        "status": pl.String(),
    }
)


_ROWS_AT_ONCE = 500_000


class _Planned(NamedTuple):
    """A dataset as it should be."""

    name: str
    tag: str
    released: datetime
    measured_as: str
    labelled_as: str
    evidence: pl.DataFrame


_Measured = tuple[_Planned, pl.DataFrame]
"""A dataset to write, and its rows without their labels."""


def mine(
    repository: str | os.PathLike[str],
    *,
    tag: str | Iterable[str] | None = None,
    level: str = defaults.MINED_LEVEL,
    bugs: str | os.PathLike[str] | None = None,
    project: str | None = None,
    include: str | Iterable[str] | None = None,
    replace: bool = False,
    db: Location = None,
) -> pl.DataFrame:
    """Make a dataset of each release of a git repository, or of each `tag`. It is only read.

    A row is a file, a function or a change, as `level` says. It is defective if a later fix blames
    it. Fixes are known by their messages, or by `bugs`, an export of Jira's or GitHub's issues.
    `include` adds files that are left out: "tests", "vendored", "generated" or "other".

    A project keeps its `bugs` and `include`. A dataset that you have edited, or that was not
    mined, is written over only with `replace`. The result has a row for each dataset, in which
    `defective` is null if it is too recent to judge.
    """
    if level not in LEVELS:
        raise unknown("level", level, LEVELS)
    tags = None if tag is None else several(tag)
    if tags == []:
        raise DqError("The selection of tags is empty. Name some, or give None for all releases.")
    asked = None if include is None else source_files.kinds(include)
    listed = bug_lists.read(bugs) if bugs else None
    with git.opened(repository) as source, database.writing(db, create=True) as con:
        if source.folder:
            raise DqError(f"{repository} is inside a git repository. Give the folder at its top.")
        project = catalog.dataset_name(project or source.name)
        stored = con.execute("select included from git_projects where project = ?", [project])
        [(kept,)] = stored.fetchall() or [([],)]
        mined = Mined(con, project, source, kept if asked is None else asked)
        if listed is not None:
            con.execute("delete from git_bugs where project = ?", [project])
            history.insert_rows(con, project, "git_bugs", listed)
        wanted = _read_history(mined, tags, level, replace)
        statuses = _make_datasets(mined, _targets(mined, wanted, level), level, replace)
        made = scripts.frame(con, scripts.text("history/mined.sql"), list(statuses))
        [facts] = con.execute(scripts.text("history/fix_counts.sql"), [project]).fetchall()
    made = made.with_columns(status=pl.col("dataset").replace_strict(statuses)).cast(SCHEMA)
    notes.labels(made, level, *facts)
    return made


def _read_history(
    mined: Mined, tags: list[str] | None, level: str, replace: bool
) -> dict[str, str]:
    """Bring the tables up to date, and give the commit of each tag that is to be a dataset."""
    con, project, source = mined.con, mined.project, mined.repository
    stored = scripts.frame(con, scripts.text("history/stored_releases.sql"), project)
    is_there = pl.Series([*map(bool, source.commits_of(stored["hash"]))], dtype=pl.Boolean)
    earlier = stored.filter(is_there)
    found = releases.among(source.tags(), project)
    head = source.resolve("HEAD") if tags else source.commit("HEAD")
    wanted = {tag: source.commit(tag) for tag in tags or ()}
    # A fix on any release's branch counts, whichever releases are mined.
    tips = {*filter(None, [head]), *found.values(), *wanted.values(), *earlier["hash"]}
    commits = source.log(sorted(tips))
    if head and not tags:
        again = earlier.filter(pl.col("levels").list.contains(level)).select("tag", "hash")
        usual = {"HEAD": head} if level == "change" else found or releases.snapshots(commits, head)
        wanted = dict(again.rows()) | usual
        if level != "change" and not found:
            notes.no_releases(list(usual))

    hashes = {commit.hash for commit in commits}
    query = "select hash from git_commits where project = ?"
    known = set(scripts.frame(con, query, project)["hash"])
    if known and known.isdisjoint(hashes) and not replace:
        raise DqError(
            f"The project {project} was mined from another repository. Name this one with "
            f"{option('project')}, or add {option('replace', True)} to write over that."
        )
    every = dict(earlier.select("tag", "hash").rows()) | wanted
    by_line = {*earlier.filter("has_lines")["tag"], *(wanted if level == "function" else ())}
    code = bundled.code_version("mining/diffs.py", "mining/origins.py", "mining/history.py")
    read_as = scripts.digest(f"{code} {source_files.version(mined.included)}")
    query = "select 1 from git_projects where project = ? and read_as = ?"
    is_read_alike = bool(con.execute(query, [project, read_as]).fetchall())
    needed = {(tag, commit, tag in by_line) for tag, commit in every.items()}
    is_current = known == hashes and needed <= set(stored.drop("levels").rows())
    if not (is_read_alike and is_current):
        diffs = history.stored_diffs(con, project) if is_read_alike else {}
        history.forget(con, project)
        history.store(
            con, project, source, commits, every, mined.included, known=diffs, by_line=by_line
        )
        con.execute("delete from git_projects where project = ?", [project])
        con.execute("insert into git_projects values (?, ?, ?)", [project, mined.included, read_as])
        notes.history_read(len(hashes - diffs.keys()), len(hashes))
    return wanted


def _targets(mined: Mined, wanted: Mapping[str, str], level: str) -> list[_Planned]:
    """In the order of their dates."""
    con, project = mined.con, mined.project
    [inputs] = con.execute(scripts.text("history/metric_inputs.sql"), [project]).fetchall()
    code = bundled.code_version("code_metrics/*.py", "mining/rows.py")
    versions = f"{level} {inputs} {code} {scripts.version('history')}"
    evidence = LEVELS[level].evidence(mined, list(wanted))
    dated = "select tag, released from git_releases where project = ? order by released, tag"
    until = _judged_until(mined)
    targets: dict[str, _Planned] = {}
    for tag, released in con.execute(dated, [project]).fetchall():
        if tag in wanted:
            is_whole = level == "change" and tag == "HEAD"
            title = project if is_whole else f"{project}-{releases.version(tag)}"
            name = catalog.dataset_name(title) + LEVELS[level].suffix
            if name in targets and wanted[tag] != wanted[targets[name].tag]:
                raise DqError(
                    f"{targets[name].tag} and {tag} would both be named {name}. Mine one of them "
                    f"with another {option('project')}."
                )
            maturity = until if level == "change" else released <= until
            labels = evidence[tag].sort(pl.all()).write_csv() if maturity else ""
            measured_as = scripts.digest(f"{wanted[tag]} {versions}")
            labelled_as = scripts.digest(f"{maturity} {labels}")
            targets[name] = _Planned(name, tag, released, measured_as, labelled_as, evidence[tag])
    return list(targets.values())


def _make_datasets(
    mined: Mined, targets: list[_Planned], level: str, replace: bool
) -> dict[str, str]:
    """Write those that are not as they should be, and say of each what became of it."""
    statuses = {target.name: _status(mined, target, replace) for target in targets}
    write = partial(_write, mined, level, _judged_until(mined))
    empty = []
    for batch in _batches(_to_write(mined, targets, level, statuses)):
        empty += [target for target, rows in batch if rows.is_empty()]
        jobs = [(target, rows) for target, rows in batch if len(rows)]
        # One that is there already is written in place, which only this connection can do.
        are_new = all(statuses[target.name] == "new" for target, _ in jobs)
        with staging.side_by_side(mined.con, len(jobs) if are_new else 1) as connections:
            parallel.each(connections, write, jobs, "Making datasets")
    for target in empty:
        del statuses[target.name]
    empty_tags = [target.tag for target in empty]
    if not statuses:
        raise DqError(
            f"{some(empty_tags)} of {mined.repository.path} has no {level} that dq mines. Tests, "
            "vendored and generated files, and text that is not source code are left out, unless "
            f"you add them, as with {option('include', 'other')}."
        )
    notes.nothing_in(empty_tags, level)
    return statuses


def _to_write(
    mined: Mined, targets: list[_Planned], level: str, statuses: Mapping[str, str]
) -> Iterator[_Measured]:
    unmeasured = [t for t in targets if statuses[t.name] in ("new", "replaced")]
    if unmeasured:
        measured = LEVELS[level].metrics(mined, [target.tag for target in unmeasured])
        yield from zip(unmeasured, measured, strict=True)
    for target in (t for t in targets if statuses[t.name] == "relabelled"):
        query = f"select * exclude (row_id) from {scripts.quoted(target.name, 'raw')}"
        rows = scripts.frame(mined.con, f"{query} order by row_id")
        yield target, rows.drop("bugs", strict=False)


def _batches(measured: Iterable[_Measured]) -> Iterator[list[_Measured]]:
    """The functions of every release of a large project would not fit in memory together."""
    batch: list[_Measured] = []
    for each in measured:
        batch.append(each)
        if sum(len(rows) for _, rows in batch) >= _ROWS_AT_ONCE:
            yield batch
            batch = []
    if batch:
        yield batch


def _status(mined: Mined, target: _Planned, replace: bool) -> str:
    query = scripts.text("history/name_in_use.sql")
    [(has_schema, is_dataset, is_edited, project, *digests)] = mined.con.execute(
        query, [target.name]
    ).fetchall()
    if not (has_schema or is_dataset):
        return "new"
    if project != mined.project and not (is_dataset and replace):
        remedy = f", or add {option('replace', True)} to write over it" if is_dataset else ""
        raise DqError(
            f"The database has a {'dataset' if is_dataset else 'schema'} {target.name} that was "
            f"not mined from this project. Give another {option('project')}{remedy}."
        )
    if is_edited and not replace:
        return "edited"
    if is_edited or digests[0] != target.measured_as:
        return "replaced"
    return "unchanged" if digests[1] == target.labelled_as else "relabelled"


def _write(mined: Mined, level: str, until: datetime, con: Connection, job: _Measured) -> None:
    """In place, so that the dataset keeps the recipes and folds that it was given."""
    target, rows = job
    name = target.name
    is_judged = pl.lit(target.released <= until)
    if level == "change":
        # Read back from `raw`, a time is text.
        rows = rows.with_columns(pl.col("time").cast(pl.String).str.head(19))
        is_judged = pl.col("time").str.to_datetime() <= until
    bugs = LEVELS[level].bugs(con, rows, target.evidence)
    rows = rows.join(bugs, LEVELS[level].keys, how="left", maintain_order="left")
    rows = rows.with_columns(bugs=pl.when(is_judged).then(pl.col("bugs").fill_null(0)))
    rows = rows.select(column.name for column in rows if column.count())

    options: IngestOptions = {"project": mined.project, "layout": LEVELS[level].layout, "by": False}
    options["module"] = LEVELS[level].keys
    if "bugs" not in rows:
        options["label"] = False
    con.execute(f"drop table if exists {scripts.quoted(name, 'raw')}")
    for table in ("datasets", "column_roles", "git_datasets"):
        con.execute(f"delete from main.{table} where dataset = ?", [name])
    with silenced():
        ingestion.prepare(con, ingestion.Source(name, rows), options)
    con.execute(
        "update main.datasets set source = ?, release_name = ?, released = ? where dataset = ?",
        [
            f"{git.text(bytes(mined.repository.path))}@{target.tag}",
            f"{mined.project}-{releases.version(target.tag)}",
            None if level == "change" else target.released.date(),
            name,
        ],
    )
    building.build(con, [name])
    con.execute(
        "insert into main.git_datasets values (?, ?, ?, ?, ?, ?)",
        [name, mined.project, target.tag, level, target.measured_as, target.labelled_as],
    )


def _judged_until(mined: Mined) -> datetime:
    query = "select max(judged_until) from main.git_horizons where project = ?"
    [(until,)] = mined.con.execute(query, [mined.project]).fetchall()
    return until or datetime.min
