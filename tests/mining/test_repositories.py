"""Every kind of repository is read rightly or refused with a remedy, and none is changed."""

import os
import random
import re
import shutil
import sys
from pathlib import Path

import pytest

import dq
from dq import database
from dq.mining import git, history

posix = pytest.mark.skipif(sys.platform != "linux", reason="needs a shell, and any bytes in names")


def ranked(path, **options):
    return sorted(dq.predict(path, **options)["module"])


def assert_origins_are_blames(repo):
    with git.opened(repo) as source, database.scratch() as con:
        head = source.commit("HEAD")
        at = {"t": head}
        history.store(con, "p", source, source.log([head]), at, (), known={}, by_line=at)
        # From the stored diffs alone, the result must be the same.
        known = history.stored_diffs(con, "p")
        history.store(con, "again", source, source.log([head]), at, (), known=known, by_line=at)
        found = con.sql(
            "select path, line, hash, origin_line, count(*) from git_release_lines "
            "join git_release_files using (project, file) join git_commits using (project) "
            "where origin = commit_number group by all order by all"
        ).fetchall()
    blamed = [
        (path, int(line), commit, int(first), 2)
        for path in repo.git("ls-files").split()
        for commit, first, line in re.findall(
            r"^([0-9a-f]{40,}) (\d+) (\d+)", repo.git("blame", "-p", path), re.MULTILINE
        )
    ]
    assert blamed
    assert found == blamed


@pytest.mark.parametrize("seed", range(4))
def test_line_origins_are_those_of_git_blame_through_merges_and_renames(new_repo, seed):
    repo, chance, serial = new_repo("r"), random.Random(seed), iter(range(10**6))

    def fresh(most):
        return [f"v{next(serial)} = {chance.random()}\n" for _ in range(chance.randint(0, most))]

    repo.commit(0, "Start", {f"f{i}.py": "".join(fresh(5) + fresh(60)) + "end" for i in range(3)})
    branches = ["main", "a", "b"]
    for branch in branches[1:]:
        repo.git("branch", branch)
    for day in range(1, 25):
        ours, theirs = chance.sample(branches, 2)
        repo.git("checkout", ours)
        if day % 3 == 0:
            # What does not merge is committed with its markers, as lines of the merge's own.
            repo.git("merge", "--no-commit", theirs, check=False)
        file = chance.choice(sorted(repo.path.glob("*.py")))
        lines = file.read_text().splitlines(keepends=True)
        at = chance.randrange(len(lines))
        lines[at : min(at + chance.randint(0, 2), len(lines) - 1)] = fresh(3)
        name = f"g{day}.py" if day % 7 == 0 else file.name
        file.unlink()
        repo.commit(day, "Edit", {name: "".join(lines)})
    assert_origins_are_blames(repo)


def test_an_octopus_and_an_unrelated_history_with_long_hashes(new_repo, source):
    repo = new_repo("r", "--object-format=sha256")
    repo.commit(0, "Start", {"a.py": source("a", "b", "c")})
    for day, name in enumerate("abc", start=1):
        repo.git("checkout", "-b", name, "main")
        repo.commit(day, "Edit", {"a.py": (f"'{name}'", f"'{name}2'")})
    repo.git("merge", "a", "b")
    repo.git("checkout", "--orphan", "apart")
    repo.commit(5, "Apart", {"a.py": None, "z.py": source("z")})
    repo.git("merge", "--allow-unrelated-histories", "c")
    assert_origins_are_blames(repo)


def test_a_bare_repository_a_worktree_and_a_folder(shop):
    files = ["lib/tax.py", "src/basket.py", "src/pay.py", "src/ship.py"]
    shop.git("clone", "--bare", ".", "../bare/shop.git")
    shop.git("worktree", "add", "../tree", "v1.1")
    assert ranked("bare/shop.git") == ranked("tree") == files
    assert ranked("shop/lib") == files[:1]
    assert dq.mine("bare/shop.git", tag="v1.0").row(0)[::5] == ("shop_1_0", "new")
    assert dq.mine("tree", tag="v1.0").row(0)[::5] == ("shop_1_0", "unchanged")


@posix
def test_odd_names_messages_and_contents(new_repo, source):
    repo = new_repo("r")
    odd = ["caf\udce9.py", "é 'a\".py", "tab\tand\nline.py", "-x.py", "a b/a b.py", "back\\.py"]
    odd.append("diff --git a.py")
    patch_like = "diff --git a b\n@@ -1 +1 @@\n\x01\n:100644 100644 a b M\tx.py\nBinary files \n"
    files = {name: source(f"f{i}") for i, name in enumerate(odd)} | {
        "broken.java": b"class { if (( \xff\xfe\r\n}}} \r",
        "patch.py": patch_like,
        "other.rb": "puts 1\n",
        "binary.c": b"\0\1\2" * 9,
        "huge.c": "int x;\n" * 200_000,
        "empty.py": "",
        "turns.py": b"\0",
        "link.py": source("link"),
        "tests/moved.py": source("moved"),
    }
    repo.commit(0, "Start", files)
    (repo.path / "link.py").unlink()
    (repo.path / "link.py").symlink_to("patch.py")
    moved = {"tests/moved.py": None, "moved.py": source("moved"), "turns.py": source("text")}
    repo.commit(1, "Turn", moved | {"patch.py": patch_like * 2, "huge.c": "int y;\n" * 200_000})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module.py")
    repo.git("commit", "-m", "A submodule")
    repo.git("tag", "v1.0")
    repo.git("tag", "v0.1", "HEAD^{tree}")
    repo.git("tag", "caf\udce9-1.0")
    fixed = [*odd, "moved.py", "turns.py"]
    repo.commit(9, "Fix \udcff\x1b[2J \x01\nthese", dict.fromkeys(fixed, ("y = x", "y = -x")))
    repo.commit(999, "Go on", {})
    dq.mine(repo)
    expected = dict.fromkeys((name.replace("\udce9", "\\xe9") for name in fixed), 1)
    expected |= dict.fromkeys(("broken.java", "patch.py", "other.rb"), 0)
    assert dict(dq.sql("select module, bugs from r_1_0.modules").rows()) == expected
    assert ranked(repo) == sorted(expected)


@posix
def test_nothing_that_a_repository_names_is_run_and_nothing_is_written(shop, monkeypatch):
    program, ran = Path("program").resolve(), Path("ran").resolve()
    program.write_text(f"#!/bin/sh\necho $0 $@ >> {ran}\n")
    program.chmod(0o755)
    shop.commit(601, "Attributes", {".gitattributes": "* diff=own filter=own merge=own\n"})
    expected = dq.predict(shop)
    (shop.path / ".git/info/attributes").write_text("* diff=own filter=own\n")
    for hook in ("post-index-change", "reference-transaction", "pre-auto-gc", "post-checkout"):
        shutil.copy(program, shop.path / ".git/hooks" / hook)
    settings = """diff.external diff.own.command diff.own.textconv filter.own.clean core.pager
        filter.own.smudge core.fsmonitor core.sshCommand core.alternateRefsCommand gpg.program
        pager.log pager.config core.editor credential.helper"""
    for setting in settings.split():
        shop.git("config", setting, str(program))
    shop.git("config", "log.showSignature", "true")
    shop.git("config", "diff.renames", "false")
    shop.git("diff", "HEAD~2", "HEAD")
    ran.unlink()  # So git itself would have run it.

    def state():
        return {file: file.stat().st_mtime_ns for file in shop.path.rglob("*")}

    before = state()
    monkeypatch.setenv("GIT_DIR", "elsewhere")
    monkeypatch.setenv("GIT_EXTERNAL_DIFF", str(program))
    assert dq.predict(shop).equals(expected)
    assert dq.mine(shop, tag="v1.0")["defective"].to_list() == [1]
    for revision in (":README.md", f"--output={ran}"):
        with pytest.raises(dq.DqError, match="has no tag, branch or commit"):
            dq.predict(shop, at=revision)
    assert not ran.exists()
    assert state() == before


@pytest.mark.parametrize("call", [dq.mine, dq.predict], ids=["mine", "predict"])
def test_what_cannot_be_read_is_refused_with_the_remedy(shop, new_repo, call, monkeypatch):
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "--depth=1", shop.path.as_uri(), "../shallow")
    shop.git("clone", "--filter=blob:none", "--bare", shop.path.as_uri(), "../partial")
    packs = sorted(Path("partial").rglob("*.pack"))
    new_repo("empty")
    new_repo("prose").commit(0, "Write", {"a.txt": "Words.\n"})
    Path("plain").mkdir()
    blob = shop.git("rev-parse", "HEAD:src/pay.py")
    lost = shop.path / ".git/objects" / blob[:2] / blob[2:]
    lost.chmod(0o600)
    lost.unlink()
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(Path.cwd()))
    for folder, message in {
        "shallow": "git fetch --unshallow",
        "partial": "partial clone.*Clone it again",
        "empty": "no commit.*Commit something",
        "prose": "include='other'",
        "plain": "not a git repository",
        "shop": "objects are missing, clone it again",
    }.items():
        with pytest.raises(dq.DqError, match=message):
            call(folder)
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(dq.DqError, match="Install git"):
        call(shop)
    assert sorted(Path("partial").rglob("*.pack")) == packs
    assert not Path("dq.duckdb").exists()
