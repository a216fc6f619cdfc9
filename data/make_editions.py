"""Write the fingerprints of the NASA sets' editions: `python data/make_editions.py FOLDER [OUT]`.

FOLDER holds the public files, laid out as in docs/data.md. Of the other edition it has only JM1's
D''. The rest is made by that edition's rules, which must first reproduce that file.
"""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from dq import DqError, database, ingestion
from dq.database import scripts
from dq.ingestion import editions

FOLDERS = {
    "nasa_mdp": "MDP original",
    "shepperd/original": "Shepperd's original",
    "shepperd/d1": "Shepperd's D'",
    "shepperd/d2": "Shepperd's D''",
}
OTHER_JM1 = "samples/jm1_shepperd_earlier_Dpp.arff"
PROMISE = {
    "promise_cm1.arff": "Its columns are mislabelled: loc holds the executable lines, lOCode the "
    "lines of code and comment, and locCodeAndComment is 0 in every real row.",
    "promise_jm1.arff": "Five rows have gaps.",
    "promise_jm1.csv": "This copy has 2,324 rows that PROMISE's file lacks, nearly all of them "
    "repeats, and has lost its five rows with gaps.",
    "promise_kc2.arff": "",
}

OTHER_D1 = """
    create table other_d1 as
    with padded as (
        from prepared union all by name select null::bigint as call_pairs where false
    )
    from prepared
    where columns(*) is not null and row_id not in (
        select row_id from padded
        where halstead_length <> num_operators + num_operands
            or cyclomatic_complexity > num_operators + 1
            or call_pairs > num_operators
    )
"""
OTHER_D2 = """
    create table other_d2 as
    select min(row_id) as row_id, * exclude (row_id, defective), bool_or(defective) as defective
    from other_d1
    group by all
"""


def measure(path: Path) -> dict[str, str | int]:
    with database.scratch() as con:
        ingestion.prepare(con, ingestion.Source("edition", path), {})
        with scripts.using(con, "edition"):
            rows, columns = con.table("prepared").shape
            [(project,)] = con.sql("select project from main.datasets").fetchall()
            digest = editions.fingerprint(con)
    return {"project": project, "rows": rows, "metrics": columns - 2, "fingerprint": digest}


def other_edition(original: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    """Write the other edition's D' and D'' of one set, unless no row is left."""
    with database.scratch() as con:
        ingestion.prepare(con, ingestion.Source("edition", original), {})
        con.execute(f"use edition; {OTHER_D1}; {OTHER_D2}")
        constant = {name for (name,) in con.sql("from constant_metrics('other_d1')").fetchall()}
        for edition, name in (("other D'", "other_d1"), ("other D''", "other_d2")):
            table, path = con.table(name), folder / f"{original.stem}-{name}.csv"
            if len(table):
                table.select(*(c for c in table.columns if c not in constant)).to_csv(str(path))
                yield edition, path


def files(data: Path, scratch: Path) -> Iterator[tuple[str, Path, str]]:
    for folder, edition in FOLDERS.items():
        # KC4 has no row left in D' and D''.
        paths = sorted((data / folder).iterdir())
        yield from ((edition, p, "") for p in paths if "D'" not in edition or p.stem != "KC4")
    for original in sorted((data / "shepperd/original").iterdir()):
        yield from ((edition, path, "") for edition, path in other_edition(original, scratch))
    yield from (("PROMISE", data / "samples" / name, note) for name, note in PROMISE.items())


def write(data: Path, out: Path) -> None:
    found: dict[str | int, dict[str, str | int]] = {}
    with TemporaryDirectory() as scratch:
        for edition, path, note in files(data, Path(scratch)):
            row = {"edition": edition, **measure(path), "note": note}
            # Where two editions of a set are equal in content, the first names it.
            if (first := found.setdefault(row["fingerprint"], row)) is not row:
                first["note"] = f"In this set, {edition} has the same values."
    if found.get(measure(data / OTHER_JM1)["fingerprint"], {}).get("edition") != "other D''":
        raise DqError(f"The other edition's rules do not reproduce {OTHER_JM1}.")
    with out.open("w", encoding="utf-8", newline="") as file:
        fields = ["project", "edition", "rows", "metrics", "fingerprint", "note"]
        writer = csv.DictWriter(file, fields, lineterminator="\n")
        writer.writeheader()
        writer.writerows(sorted(found.values(), key=lambda row: row["project"]))


if __name__ == "__main__":
    out = Path(sys.argv[2]) if sys.argv[2:] else Path(__file__).with_name("editions.csv")
    write(Path(sys.argv[1]), out)
