import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import dq
from dq import bundled
from dq.mining import source_files


def test_files_are_ranked_by_size_and_history_with_no_database(shop):
    command = [sys.executable, "-X", "importtime", "-m", "dq", "predict", shop, "--format", "csv"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert [line.split(",")[2] for line in done.stdout.splitlines()[1:]] == [
        "src/pay.py",  # 9 lines x (1 + 2.1) x sqrt((1 + 3) / (1 + 1.6))
        "src/basket.py",  # 6 x (1 + 1.0) x sqrt((1 + 1) / (1 + 1.6))
        "src/ship.py",  # 3 x (1 + 1.5) x sqrt((1 + 0) / (1 + 1.1))
        "lib/tax.py",  # 3 x (1 + 0.6) x sqrt((1 + 1) / (1 + 1.6))
    ]
    assert "numba" not in done.stderr
    assert not Path("dq.duckdb").exists()
    drivers = dict(dq.predict(shop).select("module", "drivers").rows())
    assert sorted(drivers["src/pay.py"]) == ["3 fixes", "5 commits (1 recent)", "9 lines"]
    assert drivers["src/ship.py"] == ["2 commits (1 recent)", "3 lines"]


def test_nothing_later_than_the_commit_is_used(shop):
    with_future = dq.predict(shop, at="v1.1")
    assert not with_future.equals(dq.predict(shop))
    shop.git("clone", "--no-local", "--single-branch", "--branch=v1.1", ".", "../past")
    Path("past/src/pay.py").write_text("uncommitted = 1\n" * 500)
    assert dq.predict("past").equals(with_future)


def test_history_follows_a_file_to_another_ending(new_repo, source):
    repo = new_repo("r")
    repo.commit(0, "Start", {"a.py": source("a"), "z.pyx": source("x", "y", "z")})
    repo.commit(1, "Write", {"notes.txt": "Words.\n", "tests/t.rb": "puts 1\n"})
    repo.commit(2, "Move", {"z.pyx": None, "z.pyw": source("x", "y", "z")})
    drivers = dict(dq.predict(repo).select("module", "drivers").rows())
    assert sorted(drivers["z.pyw"]) == ["2 commits (2 recent)", "9 lines"]
    assert sorted(drivers) == ["a.py", "z.pyw"]


def test_a_budget_flags_what_fits(shop):
    ranked = dq.predict(shop, budget=13)
    spent = ranked["size"].cum_sum()
    assert ranked["flagged"].to_list() == (spent <= 13).to_list()
    assert 0 < ranked["flagged"].sum() < 4


def test_what_is_left_out_can_be_asked_for(shop):
    usual = set(dq.predict(shop)["module"])
    for kind, path in {
        "tests": "tests/test_cart.py",
        "vendored": "vendor/six.py",
        "generated": "src/parser.py",
        "other": "README.md",
    }.items():
        assert set(dq.predict(shop, include=kind)["module"]) - usual == {path}


def test_an_option_of_the_other_kind_of_input_is_refused(shop):
    with pytest.raises(dq.DqError, match="size= is only for a file"):
        dq.predict(shop, size="loc")
    with pytest.raises(dq.DqError, match="at= is only for the folder"):
        dq.predict("class.csv", at="v1.0")
    with pytest.raises(dq.DqError, match=r"Did you mean v1\.1\?"):
        dq.predict(shop, at="1.1")


def test_every_language_that_dq_parses_is_source():
    files = (bundled.DATA / "languages").glob("*.toml")
    parsed = {f"*{end}" for f in files for end in tomllib.loads(f.read_text()).get("suffixes", ())}
    assert len(parsed) > 9
    assert parsed == {source_files.pathspec(pattern, ()) for pattern in parsed}
