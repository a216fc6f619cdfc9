"""The whole workflow on the bundled sample, in a folder and a database of its own."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dq import bundled, cleansing, defaults, ingestion, outputs
from dq.analysis import means
from dq.auditing.workflow import audit
from dq.experiments.experiment import experiment
from dq.experiments.leak_cost import leak_cost
from dq.leakage import folds, overlap
from dq.prediction.workflow import predict
from dq.presentation.report import site
from dq.progress import silenced
from dq.validation.validate import validate

_NASA_STYLE = ("synth_lander", "synth_orbiter", "synth_rover")
_LEAKIEST = "synth_rover"
_UNLABELLED = "class.csv"


@dataclass(frozen=True)
class Step:
    """A command, to be run in the demonstration's folder, and the gist of what it prints."""

    purpose: str
    command: str
    run: Callable[[], pl.DataFrame | None]


def demo(
    out: str | os.PathLike[str] = defaults.DEMO_FOLDER,
    *,
    on_step: Callable[[Step], object] = lambda step: step.run(),
) -> Path:
    """Run the whole workflow offline on the synthetic sample, and return the report's first page.

    `out` gets the database, `dq.duckdb`, and the report. `on_step` runs each step, and may show it.
    """
    with outputs.new_folder(Path(out), "dq demo", "dq.duckdb") as folder, silenced():
        shutil.copyfile(bundled.DATA / "sample/unlabelled" / _UNLABELLED, folder / _UNLABELLED)
        for step in (*_checking(folder / "dq.duckdb"), *_learning(folder / "dq.duckdb")):
            on_step(step)
    return Path(out) / "report" / "index.html"


def _checking(db: Path) -> Iterator[Step]:
    nasa_style = " ".join(_NASA_STYLE)
    yield Step(
        "Load the sample. It is synthetic, with faults like those of the real data sets.",
        "dq ingest",
        lambda: ingestion.ingest(db=db).select(
            "dataset", "project", "metrics", "rows", "defective"
        ),
    )
    yield Step(
        "Audit it. These are the worst findings; the command also gives each effect and remedy.",
        "dq audit",
        lambda: audit(db=db).select("dataset", "severity", "finding").head(5),
    )
    yield Step(
        "Check the NASA-style sets against three rules that real code cannot break.",
        f"dq validate {nasa_style} --suite nasa_integrity",
        lambda: validate(_NASA_STYLE, suite="nasa_integrity", db=db).select(
            "dataset", "rule", "status", "violations", "example_row_ids"
        ),
    )
    yield Step(
        "Cleanse them in the five stages of Gray et al., each a SQL view.",
        f"dq clean {nasa_style}",
        lambda: cleansing.clean(_NASA_STYLE, db=db).select(
            "dataset", "rows", "stage4_removed", "repeated_rows", "inconsistent_rows", "clean_rows"
        ),
    )
    yield Step(
        "Assign folds that keep equal rows together.",
        f"dq folds {nasa_style}",
        lambda: folds.folds(_NASA_STYLE, db=db).select("dataset", "folds", "min_rows", "max_rows"),
    )
    yield Step(
        "Count the test rows that are also training rows: under plain folds, and under those.",
        f"dq overlap {nasa_style}",
        lambda: overlap.overlap(_NASA_STYLE, db=db).select(
            "dataset", "repeated_percent", "seen_percent", "stored_folds_percent"
        ),
    )


def _learning(db: Path) -> Iterator[Step]:
    def cost() -> pl.DataFrame:
        costs = leak_cost(_LEAKIEST, repeats=2, folds=5, db=db)
        return costs.select("measure", "plain", "leak_free", "difference")

    def scores() -> pl.DataFrame:
        return means.by_method(experiment(repeats=3, db=db)).select("method", *means.MAIN_MEASURES)

    def ranking() -> pl.DataFrame:
        ranked = predict(db.parent / _UNLABELLED, db=db)
        return ranked.select("rank", "module", "score", "drivers").head(5)

    def report() -> None:
        site.report(db.parent / "report", db=db)

    yield Step(
        "See what that leak adds to the scores of a random forest.",
        f"dq leak-cost {_LEAKIEST} --repeats 2 --folds 5",
        cost,
    )
    yield Step(
        "Predict each dataset in turn, and compare mean scores with the trivial baselines.",
        "dq experiment --repeats 3",
        scores,
    )
    yield Step(
        "Rank the classes of a file that has no labels. These are the first five.",
        f"dq predict {_UNLABELLED}",
        ranking,
    )
    yield Step("Write all of it as a site.", "dq report --out report", report)
