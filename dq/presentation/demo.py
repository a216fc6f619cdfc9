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
from dq.notes.audit import tally
from dq.phrases import counted, heading
from dq.prediction.workflow import predict
from dq.presentation import audit_text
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
    conclusion: Callable[[pl.DataFrame], str] | None = None
    """What its result adds to the closing summary."""
    as_text: Callable[[pl.DataFrame], str] | None = None
    """How its result is shown, if not as a table."""


def demo(
    out: str | os.PathLike[str] = defaults.DEMO_FOLDER,
    *,
    on_step: Callable[[Step], object] = lambda step: step.run(),
) -> Path:
    """Run the whole workflow offline on the synthetic sample, and return the report's first page.

    `out` gets the database, `dq.duckdb`, and the report. `on_step` runs each step, and may show it.
    """
    out = Path(out).expanduser()
    with outputs.new_folder(out, "dq demo", "dq.duckdb") as folder, silenced():
        shutil.copyfile(bundled.DATA / "sample/unlabelled" / _UNLABELLED, folder / _UNLABELLED)
        for step in (*_checking(folder / "dq.duckdb"), *_learning(folder / "dq.duckdb")):
            on_step(step)
    return out / "report" / "index.html"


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
        "Audit it. This is the worst case of each fault that needs care.",
        "dq audit",
        lambda: audit(db=db),
        _audited,
        _worst_findings,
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
        _cleansed,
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
        _seen,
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
        _leak_added,
    )
    yield Step(
        "Predict each dataset in turn, and compare mean scores with the trivial baselines.",
        "dq experiment --repeats 3",
        scores,
        _best_method,
    )
    yield Step(
        "Rank the classes of a file that has no labels. These are the first five.",
        f"dq predict {_UNLABELLED}",
        ranking,
    )
    yield Step("Write all of it as a site.", "dq report --out report", report)


def _worst_findings(found: pl.DataFrame) -> str:
    serious = found.filter(pl.col("severity") != "info")
    return audit_text.as_text(serious.unique("check", keep="first", maintain_order=True))


def _audited(found: pl.DataFrame) -> str:
    worst = found.row(0, named=True)
    return (
        f"The audit made {counted(len(found), 'finding')} ({tally(found)}). "
        f"The worst is {heading(worst['check']).lower()} in {worst['dataset']}."
    )


def _cleansed(counts: pl.DataFrame) -> str:
    rows, kept = counts.select("rows", "clean_rows").sum().row(0)
    return f"Cleansing removed {rows - kept:,} of the {rows:,} rows of the NASA-style sets."


def _seen(shares: pl.DataFrame) -> str:
    share = shares.row(by_predicate=pl.col("dataset") == _LEAKIEST, named=True)
    return (
        f"Plain folds train on {share['seen_percent']:.0f} % of the test rows of {_LEAKIEST}, "
        f"and leak-free folds on {share['stored_folds_percent']:.0f} %."
    )


def _leak_added(costs: pl.DataFrame) -> str:
    plain, leak_free = costs.filter(measure="mcc").select("plain", "leak_free").row(0)
    return (
        f"A random forest's MCC there is {plain:.2f} with that leak, and {leak_free:.2f} without."
    )


def _best_method(scores: pl.DataFrame) -> str:
    mcc = dict(scores.select("method", "mcc").rows())
    best = max(mcc, key=mcc.__getitem__)
    return (
        f"Of the methods, {best} has the best mean MCC, {mcc[best]:.2f}. "
        f"Flagging the larger half of the modules has {mcc['manual_down']:.2f}."
    )
