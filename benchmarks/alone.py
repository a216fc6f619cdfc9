"""Jobs with no peer: the other commands, the Python API and the shell; and growth at 10 times."""

import sys
from collections.abc import Iterator
from pathlib import Path

import inputs
from against_peers import STUDY
from inputs import LARGE, fresh
from measuring import DQ, SHELL, Row, measure, once

CLASSES = Path(__file__).parents[1] / "data/sample/unlabelled/class.csv"


def commands() -> Iterator[Row]:
    nasa, herbold = inputs.collection("nasa_mdp"), inputs.collection("herbold2018")
    for line, on, db in (
        ("ingest --collection nasa_mdp", "13 archives", None),
        ("ingest --collection jureczko", "71 files", None),
        ("audit", "13 NASA sets", nasa),
        ("clean", "13 NASA sets", nasa),
        ("clean --recipe shepperd", "13 NASA sets", nasa),
        ("validate --suite shepperd", "13 NASA sets", nasa),
        ("validate --suite ml_ready --view clean", "13 NASA sets", nasa),
        ("overlap --train pc1 --test pc3", "2 NASA sets", nasa),
        ("export jm1 jm1.arff --replace", "7,722 rows", nasa),
        ("remove jm1", "1 NASA set", nasa),
        ("leak-cost mc1", "9,466 rows", nasa),
        ("report", "13 NASA sets", nasa),
        ("experiment", "13 NASA sets", nasa),
        ("experiment --method recommended", "62 releases", herbold),
        ("reproduce gray2011", "13 NASA sets", None),
        ("reproduce hosseini2016", "13 releases", None),
        ("demo", "the sample", None),
    ):
        yield Row(f"`{line}`, {on}", measure(DQ, *line.split(), before=fresh(db)))
    fresh(herbold)()
    once(DQ, "experiment", "--method", "recommended,naive,cla")
    yield Row("`compare`, 62 releases", measure(DQ, "compare"))
    yield Row("`predict`, learning from 62 releases", measure(DQ, "predict", CLASSES))


def interfaces() -> Iterator[Row]:
    large = inputs.modules(LARGE)
    for size, db, name in (
        ("JM1", inputs.collection("nasa_mdp"), "jm1"),
        ("5 million rows", inputs.database(large), large.stem),
    ):
        for shown, call in (
            ("load", f"load({name!r}"),
            ("validate", f"validate({name!r}, suite='nasa_integrity'"),
        ):
            run = measure(sys.executable, "-c", f"import dq; dq.{call}, db='{db}')")
            yield Row(f"Python `dq.{shown}`, {size}", run)
        query = f"select count(*), avg(loc_total) from {name}.clean"
        yield Row(f"Shell, a query on `clean`, {size}", measure(SHELL, "-readonly", db, query))


def growth() -> Iterator[Row]:
    """Here the peer is dq itself on a tenth of the input, so linear growth is a ratio of 0.1."""
    checks = ("audit", "validate --suite ml_ready", "folds")
    for what, small, large, lines in (
        ("5 million rows", inputs.modules(LARGE // 10), inputs.modules(LARGE), checks),
        ("5,000 columns", inputs.wide(500), inputs.wide(5000), checks),
        (
            "700 datasets",
            inputs.projects(70),
            inputs.projects(700),
            (*checks, "list", "report", "experiment --method recommended"),
        ),
    ):
        runs = []
        for source in (small, large):
            fresh(None)()
            runs.append([once(DQ, "ingest", source), *(once(DQ, *x.split()) for x in lines)])
        for line, tenth, whole in zip(("ingest", *lines), *runs, strict=True):
            yield Row(f"`{line}`, {what}", whole, "a tenth of it", tenth)
    fresh(inputs.collection("jureczko"))()
    yield Row(
        "GIS, 30 repeats, all 71 Jureczko files", once(DQ, "experiment", *STUDY, "--repeats", 30)
    )


def long_history() -> Iterator[Row]:
    for line in ("mine", "mine --level change", "predict"):
        runs = []
        for commits in (20_000, 2000):
            fresh(None)()
            runs.append(once(DQ, *line.split(), inputs.repository(commits)))
        yield Row(f"`{line}`, 20,000 commits", runs[0], "a tenth of it", runs[1])
