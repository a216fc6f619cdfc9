"""Datasets, labels and metrics of a repository whose right answers are known by construction."""

import os
import shutil
import subprocess
from datetime import date
from pathlib import Path

import pytest

import dq
from dq.mining import diffs, releases, rows, workflow

pytestmark = pytest.mark.usefixtures("empty")


def defective(dataset):
    query = f"select module from {dataset}.modules where bugs > 0 order by module"
    return dq.sql(query)["module"].to_list()


def test_each_release_is_a_dataset_whose_labels_trace_to_their_fixes(shop, run):
    made = run("mine", shop, "--format", "json")
    assert [[row[k] for k in ("dataset", "tag", "rows", "defective")] for row in made.json] == [
        ["shop_1_0", "v1.0", 3, 1],
        ["shop_1_1", "v1.1", 4, 1],
        ["shop_2_0", "v2.0", 4, None],
    ]
    assert "noisy" in made.stderr
    assert "none yet for shop_2_0" in made.stderr
    assert (defective("shop_1_0"), defective("shop_1_1")) == (["src/cart.py"], ["src/pay.py"])
    traced = dq.sql("select path, bug, fix, origin from git_release_bugs where tag = 'v1.0'")
    assert traced.rows() == [("src/cart.py", "SHOP-1", shop.fix, shop.first)]
    facts = "select project, level, released, release_name, label from datasets order by dataset"
    assert dq.sql(facts).rows()[::2] == [
        ("shop", "file", date(2015, 1, 11), "shop-1.0", "bugs"),
        ("shop", "file", date(2016, 8, 23), "shop-2.0", None),
    ]
    roles = dict(dq.sql("select column_name, coalesce(kind, role) from column_roles").rows())
    assert set(roles.values()) == {"own", "history", "identifier", "label"}
    assert (roles["past_fixes"], roles["halstead_volume"]) == ("history", "own")

    # History follows the rename, and holds nothing later than the release.
    history = "commits, past_fixes, authors, lines_added, lines_deleted, age_days, unchanged_days"
    query = (
        f"select {history}, effort from {{0}}.raw join {{0}}.modules using (row_id) where path ="
    )
    assert dq.sql(f"{query.format('shop_1_0')} 'src/cart.py'").row(0) == (1, 0, 1, 10, 0, 10, 10, 6)
    later = dq.sql(f"{query.format('shop_1_1')} 'src/basket.py'").row(0)
    assert later == (3, 1, 2, 11, 1, 200, 170, 6)
    assert b"example.org" not in Path("dq.duckdb").read_bytes()
    assert dq.sql("from git_commits where message like '%@%'").is_empty()


def test_a_fix_blames_the_innermost_function(shop):
    made = dq.mine(shop, level="function", tag="v1.0")
    assert made.select("dataset", "rows").rows() == [("shop_1_0_functions", 6)]
    assert defective("shop_1_0_functions") == ["src/cart.py::total"]
    assert dq.sql("select line from git_release_bugs").rows() == [(8,)]
    # They call nothing, which leaves the third rule nothing to check.
    assert dq.validate(suite="nasa_integrity")["status"].to_list() == ["pass", "pass", "skipped"]

    nested = "def outer(x):\n    def inner(y):\n        return y + 1\n    return inner(x)\n"
    shop.commit(610, "Add nesting", {"src/nest.py": nested}, tag="v3.0")
    shop.commit(620, "Fix inner", {"src/nest.py": ("+ 1", "+ 2")})
    shop.commit(999, "Go on", {})
    dq.mine(shop, level="function", tag="v3.0")
    assert defective("shop_3_0_functions") == ["src/nest.py::outer.inner"]

    # Files are not the previous release of functions.
    dq.mine(shop, tag="v1.1")
    query = "select earlier from related_datasets where dataset = 'shop_3_0_functions'"
    assert set(dq.sql(query)["earlier"]) == {"shop_1_0_functions", None}


def test_changes_have_kameis_metrics_and_the_latest_have_no_label(shop):
    assert dq.mine(shop, level="change").select("dataset", "rows").rows() == [("shop_changes", 10)]
    changes = dq.load("shop_changes", "raw")
    # The first wrote what three fixes changed; the sixth wrote the fees.
    assert changes["bugs"].to_list() == [2, 0, 0, 0, 0, 1, 0, 0, None, None]
    first, fix = changes.row(0, named=True), changes.row(3, named=True)
    assert [first[m] for m in ("ns", "nd", "nf", "la", "ld", "lt", "exp")] == [2, 2, 4, 36, 0, 0, 0]
    kamei = ("nf", "la", "ld", "lt", "fix", "ndev", "age", "nuc", "exp", "rexp", "sexp", "entropy")
    assert [fix[m] for m in kamei] == [1, 1, 1, 10, 1, 1, 10, 1, 1, 1, 0, 0]
    # Ann's six commits of 2015 count half in 2016.
    assert changes.select("exp", "rexp").row(8) == (6, 3)
    times = dq.sql("select time::date, effort from shop_changes.modules order by row_id")
    assert times.row(3) == (date(2015, 1, 31), 2)


def test_mining_again_does_only_the_new_work(shop, monkeypatch):
    dq.mine(shop)
    dq.folds("shop_1_1", folds=2)
    read, real = [], diffs.of_commits

    def recorded(repository, commits, *others, **options):
        read.extend(commits)
        return real(repository, commits, *others, **options)

    monkeypatch.setattr(diffs, "of_commits", recorded)
    monkeypatch.setattr(rows, "batches", None)
    assert set(dq.mine(shop)["status"]) == {"unchanged"}
    shop.commit(700, "Fix the tracking", {"src/ship.py": ("'track'", "'trace'")})
    shop.commit(999, "Go on", {})
    assert dq.mine(shop)["status"].to_list() == ["unchanged", "unchanged", "relabelled"]
    assert len(read) == 2
    assert defective("shop_2_0") == ["src/ship.py"]
    assert len(dq.load("shop_1_1", "folds")) == 4

    monkeypatch.undo()
    dq.mine(shop, tag="v2.0", db=shop.path.parent / "afresh.duckdb")
    for query in ("from shop_2_0.raw", "from git_line_origins order by all"):
        twice, once = (dq.sql(query, db=shop.path.parent / f"{n}.duckdb") for n in ("dq", "afresh"))
        assert twice.equals(once)


@pytest.mark.usefixtures("staged")
def test_datasets_made_side_by_side_are_those_made_one_by_one(shop, monkeypatch):
    tags = ["v1.0", "v1.1-rc1", "v1.1", "v2.0"]
    shutil.copy2("dq.duckdb", "apart.duckdb")
    together = dq.mine(shop, tag=tags, level="function")
    monkeypatch.setattr(workflow, "_ROWS_AT_ONCE", 1)
    assert dq.mine(shop, tag=tags, level="function", db="apart.duckdb").equals(together)
    tables = ("git_datasets", "column_roles", "cleansing_summary", "shop_1_1_functions.raw")
    for query in (
        "select dataset, source, released, release_name, data_hash from datasets order by all",
        *(f"from {table} order by all" for table in tables),
    ):
        assert dq.sql(query).equals(dq.sql(query, db="apart.duckdb")), query


@pytest.mark.usefixtures("staged")
def test_releases_too_large_to_hold_at_once_are_made_side_by_side_in_turns(
    new_repo, source, monkeypatch, tmp_path
):
    repo = new_repo(tmp_path / "long")
    for day in range(8):
        repo.commit(day, "Add", {"a.py": source(f"f{day}"), "b.py": source("g")}, tag=f"v{day}.0")
    monkeypatch.setattr(workflow, "_ROWS_AT_ONCE", 8)
    assert len(dq.mine(repo, tag=[f"v{day}.0" for day in range(8)])) == 8


def test_nothing_of_the_users_is_written_over_unasked(shop, new_repo, source, ingest_csv):
    ingest_csv("shop_1_1", "loc,bug\n1,0\n2,1")
    with pytest.raises(dq.DqError, match=r"shop_1_1 that was not mined.*replace=True"):
        dq.mine(shop)
    dq.mine(shop, tag="v1.0")
    dq.sql("update shop_1_0.raw set bugs = 1")
    assert dq.mine(shop, tag="v1.0", include="tests").row(0)[-2:] == (3, "edited")
    # The project keeps its option.
    assert dq.mine(shop, tag="v1.0", replace=True).row(0)[-3:] == (4, 1, "replaced")

    other = new_repo("elsewhere/shop")
    other.commit(0, "Begin", {"a.py": source("a")}, tag="v5.0")
    with pytest.raises(dq.DqError, match="mined from another repository"):
        dq.mine(other)
    dq.remove("shop_1_0")
    assert dq.sql("from git_commits").is_empty()
    assert dq.datasets()["dataset"].to_list() == ["shop_1_1"]


def test_a_list_of_bugs_says_which_commits_are_fixes_and_what_they_affect(shop):
    Path("jira.csv").write_text(
        "Summary,Issue key,Issue id,Issue Type,Resolution,Affects Version/s,Affects Version/s\n"
        "Total,SHOP-1,101,Improvement,Fixed,,\n"
        "Fees,SHOP-3,103,Bug,Duplicate,1.0,\n"
        "Charge,SHOP-4,104,Bug,Fixed,1.10,1.0\n"
    )
    dq.mine(shop, bugs="jira.csv")
    # Its fix came over a year after 1.0, and 1.1 lies between.
    assert (defective("shop_1_0"), defective("shop_1_1")) == (["src/pay.py"], ["src/pay.py"])
    assert dq.sql("select issue, affected from git_bugs").rows() == [("SHOP-4", ["1.0", "1.10"])]

    shop.commit(410, "Mend the rate (closes #7)", {"lib/tax.py": ("'vat'", "'tax'")})
    shop.commit(420, "Mend the total, #77", {"src/basket.py": ("'sum'", "'all'")})
    Path("github.csv").write_text('number,title,labels\n7,Rate,"ui, type: bug"\n77,Sum,debugging\n')
    dq.mine(shop, tag="v1.1", bugs="github.csv")
    assert defective("shop_1_1") == ["lib/tax.py"]
    assert dq.mine(shop, tag="v1.1")["status"].to_list() == ["unchanged"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("title,type\na,Bug\n", "no column that names"), ("key,type\nA-1,Task\n", "lists no bug")],
)
def test_a_list_without_bugs_is_refused(text, message):
    Path("issues.csv").write_text(text)
    with pytest.raises(dq.DqError, match=message):
        dq.mine(".", bugs="issues.csv")


def test_a_release_on_a_branch_knows_only_its_ancestors(shop):
    shop.git("checkout", "-b", "old", "v1.0")
    shop.commit(35, "Fix SHOP-1, the total", {"src/cart.py": ("'total'", "'sum'")}, tag="v1.0.1")
    shop.git("checkout", "main")
    dq.mine(shop, tag=["v1.0", "v1.0.1"])
    # It has its own copy of the fix, and the bug counts once in the release that lacks both.
    assert defective("shop_1_0_1") == []
    assert dq.sql("select max(bugs) from shop_1_0.modules").item() == 1
    assert dq.load("shop_1_0_1", "raw")["commits"].to_list() == [2, 2, 1]


def test_every_command_works_on_mined_datasets(mill, mined_mill):
    mined_mill("change")
    dq.mine(mill, tag=["v1.0", "v1.2"])
    files = ["mill_1_0", "mill_1_2"]
    related = (
        "select earlier from related_datasets where dataset = 'mill_1_2' and related = 'mill_1_0'"
    )
    assert dq.sql(related).item() == "mill_1_0"
    assert set(dq.audit()["dataset"]) <= {*files, "mill_changes"}
    scores = dq.experiment(files, method="previous_release", learner="logistic_regression")
    assert "mill_1_2" in scores.filter(method="previous_release").drop_nulls("auc")["dataset"]
    dq.folds("mill_changes", folds=3)
    assert dq.sql("select split from fold_settings").item() == "forward"

    dq.export("mill_1_0", "copy.csv", view="raw")
    assert dq.ingest("copy.csv").select("layout", "module").row(0) == ("mined_files", ["path"])
    dq.report(out="site")
    assert not [page for page in Path("site").rglob("*.html") if "example.org" in page.read_text()]


def test_a_repository_without_releases_gets_snapshots(shop):
    shop.git("tag", "-d", *shop.git("tag").split())
    made = dq.mine(shop)
    assert made["tag"].to_list() == ["2015-03-02", "2015-07-20", "2016-02-05"]
    assert made["dataset"][0] == "shop_2015_03_02"


@pytest.mark.parametrize(
    ("tags", "found"),
    [
        ("v1.0 v1.1-rc1 v1.1 v2 nightly before-2.0-merge", "v1.0 v1.1 v2"),
        ("IO_1_0 IO_1_0_RC1 STRUTS_1_1 2.2 rel/commons-io-2.2.0", "2.2 IO_1_0"),
        ("1.0.Final 1.1.0 1.2b1 plugin-0.8.0 V_28_11_2004", "1.0.Final 1.1.0"),
        ("log4j-1.0 log4j-1.1 other-3.0", "log4j-1.0 log4j-1.1"),
    ],
)
def test_releases_are_told_from_candidates_and_strays(tags, found):
    assert sorted(releases.among(dict.fromkeys(tags.split(), ""), "commons_io")) == found.split()


def test_an_old_shell_traces_a_label(shop, needs):
    old_shell = needs(os.environ.get("DQ_OLD_SHELL"), "needs a DuckDB 1.5 shell: set DQ_OLD_SHELL")
    dq.mine(shop, level="function", tag="v1.0")
    views = ("git_file_history", "git_change_metrics", "git_change_bugs", "git_horizons")
    query = "".join(f"select count(columns(*)) from {view};" for view in views)
    command = [old_shell, "-readonly", "-csv", "dq.duckdb", f"{query} from git_release_bugs"]
    assert shop.fix in subprocess.check_output(command, text=True)
