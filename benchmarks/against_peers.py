"""Jobs that a peer can do too. Each checks that both give the same answer."""

import os
import statistics
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import inputs
from inputs import LARGE, fresh
from measuring import DQ, Row, Run, check, measure, once, peer

JSON = ("--format", "json")
STUDY = ("--metrics", "ck_loc", "--view", "prepared", "--allow-overlap", "--method", "gis")
# 13 releases, 30 repeats and 5 parts, each up to 30 + 20 * 28 chromosomes.
FITNESS_EVALUATIONS = 1_100_000
PUBLISHED_F1 = 0.483


def gis() -> Iterator[Row]:
    db = inputs.collection("hosseini2016")
    command = (DQ, "experiment", *STUDY, "--repeats", 30, *JSON)
    fresh(db)()
    yield Row("The GIS study, first run, which compiles", once(*command, NUMBA_CACHE_DIR="numba"))
    ours = measure(*command, before=fresh(db), NUMBA_CACHE_DIR="numba")
    f1 = statistics.mean(row["f1"] for row in ours.answer if row["method"] == "gis")
    check(abs(f1 - PUBLISHED_F1) < 0.015, "the mean F1 of GIS")
    sample = peer("fitness_sklearn", *inputs.parquet(db))
    baseline = Run(sample.answer * FITNESS_EVALUATIONS, sample.megabytes, "")
    yield Row("The GIS study", ours, "`GaussianNB`, from a sample", baseline, goal=120)


def collection() -> Iterator[Row]:
    folder = inputs.releases(395)
    theirs = peer("collection_pandas", folder)
    ours = measure(DQ, "ingest", folder, before=fresh(None))
    summary = once(DQ, "clean", *JSON).answer
    check(sum(row["clean_rows"] for row in summary) == theirs.answer, "the clean rows")
    script = "A pandas script that cleanses them"
    yield Row("`ingest`, 395 releases", ours, script, theirs, goal=2)
    db = Path("dq.duckdb").rename("releases.duckdb")
    for line, goal in (
        ("validate --suite ml_ready", 1),
        ("experiment --method recommended", 1 / 1.5),
        ("report", 1 / 4),
        ("audit", None),
        ("export clean/{dataset}.csv --replace", None),
    ):
        ours = measure(DQ, *line.split(), before=fresh(db))
        yield Row(f"`{line}`, 395 releases", ours, "The same script", theirs, goal)


def audit() -> Iterator[Row]:
    db = inputs.all_collections()
    ours = measure(DQ, "audit", *JSON, before=fresh(db))
    once(sys.executable, Path(__file__).parent / "peers/audit_inputs.py", db)
    theirs = peer("audit_pandas", "audit.json")
    counts = [[row["dataset"], row["check"], row["count"]] for row in ours.answer]
    check(sorted(counts) == sorted(theirs.answer), "the findings")
    yield Row("`audit`, all 132 public datasets", ours, "pandas and SciPy", theirs, goal=2)


def validate() -> Iterator[Row]:
    large = inputs.database(inputs.modules(LARGE))
    for size, db in (("13 NASA sets", inputs.collection("nasa_mdp")), ("5 million rows", large)):
        ours = measure(DQ, "validate", "--suite", "nasa_integrity", "--db", db, *JSON)
        files = inputs.parquet(db)
        peers = {
            "pointblank, Polars": (peer("validate_pointblank", *files), 2.0),
            "Great Expectations, pandas": (peer("validate_pandas", *files), 5.0),
        }
        if db == large:
            peers["one DuckDB query"] = (peer("validate_duckdb", db, files[0].stem), 1 / 1.5)
        for name, (theirs, goal) in peers.items():
            check(sum(row["violations"] or 0 for row in ours.answer) == theirs.answer, "violations")
            yield Row(f"`validate`, {size}", ours, name, theirs, goal)


def cleanse() -> Iterator[Row]:
    file = inputs.modules(LARGE)
    script = f"{DQ} ingest {file} --name m >&2 && {DQ} export m dq.parquet --replace >&2"
    theirs = peer("cleanse_pandas", file)
    for job, settings in (("", {}), (", `DQ_MEMORY_LIMIT=1GB`", {"DQ_MEMORY_LIMIT": "1GB"})):
        ours = measure("sh", "-c", script, before=fresh(None), **settings)
        kept = "select count(*) as n, count_if(defective) as defective from 'dq.parquet'"
        [written] = once(DQ, "sql", kept, *JSON).answer
        [summary] = once(DQ, "clean", *JSON).answer
        check([summary["clean_metrics"], *written.values()] == theirs.answer, "the clean rows")
        goal = None if settings else 2
        yield Row(f"`ingest` and `export`, 5 million rows{job}", ours, "pandas", theirs, goal)


def overlap() -> Iterator[Row]:
    db = inputs.collection("nasa_mdp")
    ours = measure(DQ, "overlap", "--repeats", 1000, "--db", db, *JSON)
    theirs = peer("overlap_sklearn", 1000, *inputs.parquet(db))
    gaps = (
        row["seen_percent"] - seen for row, seen in zip(ours.answer, theirs.answer, strict=True)
    )
    check(max(map(abs, gaps)) < 0.3, "seen data")
    yield Row("`overlap --repeats 1000`, 13 NASA sets", ours, "`StratifiedKFold`, NumPy", theirs, 2)


def folds() -> Iterator[Row]:
    db = inputs.collection("nasa_mdp")
    ours = measure(DQ, "folds", before=fresh(db))
    theirs = peer("folds_sklearn", *inputs.parquet(db))
    counts = (f"select count(*) as n from {file.stem}.folds" for file in inputs.parquet(db))
    assigned = [once(DQ, "sql", query, *JSON).answer[0]["n"] for query in counts]
    check(assigned == theirs.answer, "the rows that have a fold")
    yield Row("`folds`, 13 NASA sets", ours, "`StratifiedGroupKFold`", theirs, goal=2)


def neighbours() -> Iterator[Row]:
    ours, theirs = peer("neighbours", "dq"), peer("neighbours", "kd_tree")
    check(ours.answer == theirs.answer, "the nearest rows")
    yield Row("NN filter, 10,000 rows by 1 million", ours, "scikit-learn's k-d tree", theirs, 1)


def code_metrics() -> Iterator[Row]:
    library = Path(sysconfig.get_path("stdlib"))
    modules = [*library.glob("*.py"), *library.glob("*/*.py")]
    others = ("test", "site-packages")
    sources = {"Python's library": [file for file in modules if file.parent.name not in others]}
    if given := os.environ.get("DQ_BENCH_JAVA"):
        sources[f"Java, {Path(given).name}"] = list(Path(given).rglob("*.java"))
    for name, files in sources.items():
        Path("sources.txt").write_text("\n".join(map(str, sorted(files))))
        size = sum(file.stat().st_size for file in files) / 1e6
        theirs = peer("code_metrics", "lizard", "sources.txt")
        for cores, jobs in (("one core", 1), ("all cores", -1)):
            ours = peer("code_metrics", "dq", "sources.txt", jobs)
            check(_share_equal(ours.answer, theirs.answer) >= 0.95, "cyclomatic complexity")
            job = f"Code metrics, {name}, {size:.0f} MB, {cores}"
            yield Row(job, ours, "lizard, one core", theirs, goal=2)


def _share_equal(ours: list[list[object]], theirs: list[list[object]]) -> float:
    """Of lizard's functions, by file, last line and complexity."""
    return len({*map(tuple, ours)} & {*map(tuple, theirs)}) / len(theirs)


def history() -> Iterator[Row]:
    repository = inputs.repository(2000)
    if given := os.environ.get("DQ_BENCH_REPO"):
        # PyDriller writes to the configuration of what it reads.
        repository = Path(Path(given).name)
        once("git", "clone", "--shared", given, repository)
    commits = int(once("git", "-C", repository, "rev-list", "--count", "HEAD").output)
    of = f"{repository}, {commits:,} commits"
    ours, sample = peer("history", "dq", repository), peer("history", "pydriller", repository)
    blame = peer("history", "blame", repository).answer
    print(f"Of {blame['lines']:,} lines, {blame['same']:,} have the origin that git blame gives.")
    if blame["same"] < 0.999 * blame["lines"]:
        print("That misses the goal of 99.9 %.")
    check(blame["same"] >= 0.99 * blame["lines"], "the origins of lines")
    check(sample.answer["agreement"] >= 0.95, "churn")
    theirs = Run(sample.answer["seconds"], sample.megabytes, "")
    yield Row(f"History and SZZ, {of}", ours, "PyDriller, from a sample", theirs, goal=10)
    bca = ("sh", "-c", f"cd {repository} && {Path(DQ).with_name('bca')} vcs --no-cache --top 0")
    yield Row(
        f"`predict REPO`, {of}", measure(DQ, "predict", repository), "`bca vcs`", measure(*bca)
    )


def start_up() -> Iterator[Row]:
    db = ("--db", inputs.collection("nasa_mdp"))
    floor = measure(sys.executable, "-c", "import duckdb")
    for name, *rest in (("--help",), ("list", *db), ("sql", "select count(*) from cm1.raw", *db)):
        yield Row(f"`{name}`", measure(DQ, name, *rest), "`import duckdb`", floor, goal=1 / 2)


JOBS = (
    collection,
    gis,
    audit,
    validate,
    cleanse,
    overlap,
    folds,
    neighbours,
    code_metrics,
    history,
    start_up,
)
