"""The churn of every commit, and the commits that each fix blames (SZZ).

Usage: history.py dq|pydriller|blame REPO. `dq` writes the files that the other two read.
"""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

SAMPLE = 150


def of_dq(path: str) -> object:
    from dq import database
    from dq.mining import git, history

    with git.opened(path) as source, database.scratch() as con:
        at = {"HEAD": source.commit("HEAD")}
        history.store(con, "", source, source.log(at.values()), at, (), known={}, by_line=at)
        con.execute("create table blamed as from git_change_bugs")
        churn = """
            select hash, list([path, added::varchar, deleted::varchar]) filter (path is not null)
            from git_commits left join git_changes using (commit_number)
            where len(parents) < 2 group by hash order by hash
        """
        origins = """
            select path, list(hash order by line)
            from git_release_files
            join git_release_lines using (file) join git_commits on origin = commit_number
            group by path
        """
        queries = {"churn": churn, "origins": origins, "fixes": "select hash from git_fixes"}
        for name, query in queries.items():
            Path(f"{name}.json").write_text(json.dumps(con.sql(query).fetchall()))
    return None


def of_pydriller(path: str) -> object:
    """Its time on a sample of the commits and one of the fixes, scaled to all of them."""
    from pydriller import Git

    repository, seconds, same = Git(path), 0.0, []
    churn, fixes = (json.loads(Path(f"{n}.json").read_text()) for n in ("churn", "fixes"))
    ours = {(commit, *row) for commit, rows in churn for row in rows or ()}
    paths = {row[1] for row in ours}
    start = time.perf_counter()
    for commit, _ in churn[:SAMPLE]:  # They are in the order of their hashes.
        for file in repository.get_commit(commit).modified_files:
            if file.new_path in paths:
                row = (commit, file.new_path, str(file.added_lines), str(file.deleted_lines))
                same.append(row in ours)
    seconds += (time.perf_counter() - start) * len(churn) / len(churn[:SAMPLE])
    start, sample = time.perf_counter(), sorted(fixes)[: SAMPLE // 3]
    for commit in (repository.get_commit(name) for (name,) in sample):
        for file in commit.modified_files:
            if file.new_path in paths:
                repository.get_commits_last_modified_lines(commit, file)
    seconds += (time.perf_counter() - start) * len(fixes) / len(sample)
    return {"seconds": seconds, "agreement": sum(same) / len(same)}


def of_blame(path: str) -> object:
    same = []
    for file, ours in json.loads(Path("origins.json").read_text()):
        blame = subprocess.check_output(["git", "-C", path, "blame", "-p", "HEAD", "--", file])
        theirs = re.findall(rb"^([0-9a-f]{40}) \d+ \d+", blame, re.MULTILINE)
        same += [a == b.decode() for a, b in zip(ours, theirs, strict=True)]
    return {"lines": len(same), "same": sum(same)}


if __name__ == "__main__":
    tools = {"dq": of_dq, "pydriller": of_pydriller, "blame": of_blame}
    print(json.dumps(tools[sys.argv[1]](sys.argv[2])))
