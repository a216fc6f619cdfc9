"""What the benchmarks run on, each made once in the working folder."""

import os
import random
import shutil
import subprocess
from collections.abc import Callable
from functools import cache
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

from measuring import DQ, SHELL, once

LARGE = 5_000_000


def _write_csv(files: dict[Path, str], *db: str) -> None:
    """In the shell: a child starts with its parent's peak memory, so this one must stay small."""
    script = Path("write.sql")
    script.write_text("".join(f"copy ({query}) to '{file}';\n" for file, query in files.items()))
    once(SHELL, *db, "-bail", "-f", script)


@cache
def modules(rows: int) -> Path:
    """A CSV file of generated modules."""
    file, query = Path(f"modules_{rows}.csv"), (Path(__file__).parent / "modules.sql").read_text()
    _write_csv({file: query.replace("$1", str(rows)).rstrip(";\n")})
    return file


def wide(columns: int) -> Path:
    """500 rows of many metrics."""
    file = Path(f"wide_{columns}.csv")
    values = ", ".join(f"hash(range, {i}) % 20 as m{i}" for i in range(columns - 1))
    _write_csv({file: f"select {values}, hash(range) % 5 = 0 as bug from range(500)"})
    return file


def projects(count: int) -> Path:
    """A folder of `count` projects of 300 classes each."""
    folder = Path(f"projects_{count}")
    folder.mkdir(exist_ok=True)
    values = ", ".join(f"hash(range, {i}) % {9 + i * i} as m{i}" for i in range(19))
    values += ", 5 + hash(range, 19) % 900 as loc, hash(range, 20) % 2000 < loc as bug"
    # Names that differ in a number would be releases of one project.
    names = ("".join(letters) for letters in product(ascii_lowercase, repeat=3))
    _write_csv(
        {
            folder / f"p{name}.csv": f"select {values} from range({300 * i}, {300 * (i + 1)})"
            for i, name in enumerate(islice(names, count))
        }
    )
    return folder


@cache
def releases(count: int) -> Path:
    """A folder of `count` releases, as `releases.sql` describes them."""
    folder = Path(f"releases_{count}")
    folder.mkdir(exist_ok=True)
    table = (Path(__file__).parent / "releases.sql").read_text().replace("$1", str(count))
    once(SHELL, "-bail", f"{folder}.duckdb", "-c", table)
    listed = once(SHELL, f"{folder}.duckdb", "-json", "select distinct dataset from releases")
    metrics = [f"counts[{i}] as n{i}" for i in range(1, 37)]
    metrics += [f"round(ratios[{i}], {2 * i}) as r{i}" for i in range(1, 8)]
    rows = f"select path, loc, {', '.join(metrics)}, bug, bug_density from releases where dataset"
    names = [row["dataset"] for row in listed.answer]
    _write_csv({folder / f"{name}.csv": f"{rows} = '{name}'" for name in names}, f"{folder}.duckdb")
    return folder


@cache
def database(*ingest_arguments: object) -> Path:
    """A database that has ingested something. Commands that write get a copy, by `fresh`."""
    file = Path(f"ingested_{database.cache_info().currsize}.duckdb")
    once(DQ, "ingest", *ingest_arguments, "--db", file)
    return file


def collection(name: str) -> Path:
    return database("--collection", name)


def all_collections() -> Path:
    """Every folder of `DQ_DATA` that holds a collection."""
    folders = ("nasa_mdp", "jureczko", "jira", "aeeem", "relink", "softlab", "kamei")
    return database(*(Path(os.environ["DQ_DATA"], folder) for folder in folders))


@cache
def parquet(db: Path) -> list[Path]:
    """Each dataset's `prepared` view as a Parquet file: what a peer starts from."""
    names = once(DQ, "sql", "select dataset from datasets", "--db", db, "--format", "csv")
    files = [Path(f"{name}.parquet") for name in sorted(names.output.split()[1:])]
    for file in files:
        once(DQ, "export", file.stem, file, "--view", "prepared", "--replace", "--db", db)
    return files


def fresh(db: Path | None) -> Callable[[], None]:
    """A step that makes `dq.duckdb` a copy of `db`, or removes it."""

    def reset() -> None:
        Path("dq.duckdb").unlink(missing_ok=True)
        if db:
            shutil.copy2(db, "dq.duckdb")

    return reset


@cache
def repository(commits: int) -> Path:
    """Generated history: a file for each ten commits, each of which edits three. Ten are tagged."""
    folder, chance = Path(f"history_{commits}"), random.Random(0)
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    files: list[list[str]] = []
    importer = ["git", "-C", str(folder), "fast-import", "--quiet"]
    with subprocess.Popen(importer, stdin=subprocess.PIPE, text=True) as git:
        write = git.stdin.write
        for number in range(commits):
            if number % 10 == 0:
                files.append([f"def f{i}(x):\n    return x + {number}\n" for i in range(60)])
            message = f"{chance.choice(['Fix', 'Change', 'Extend'])} part {number}"
            time = 10**9 + number * 3 * 10**8 // commits
            write(
                f"commit refs/heads/main\ncommitter A{number % 23} <a@example.org> {time} +0000\n"
            )
            write(f"data {len(message)}\n{message}\n")
            for file in {len(files) - 1, *chance.choices(range(len(files)), k=2)}:
                function = chance.randrange(60)
                files[file][function] = f"def f{function}(x):\n    return x * {number}\n"
                text = "".join(files[file])
                write(f"M 100644 inline p{file // 50}/m{file}.py\ndata {len(text)}\n{text}\n")
            if (number + 1) % (commits // 10) == 0:
                write(f"reset refs/tags/v1.{number * 10 // commits}\nfrom refs/heads/main\n\n")
    subprocess.run(["git", "-C", folder, "reset", "-q", "--hard"], check=True)
    return folder
