"""`dq reproduce`: a paper's tables and figures as a page, with what the paper gets wrong."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir
from types import ModuleType

import polars as pl
import polars.selectors as cs
from matplotlib.figure import Figure

from dq import defaults, ingestion, outputs, scratch_folders
from dq.errors import unknown
from dq.leakage.folds import check_settings
from dq.presentation import conclusions, pages, paper_files
from dq.presentation.figures import gray2011 as gray_figures
from dq.presentation.figures import hosseini2016 as hosseini_figures
from dq.progress import log, silenced
from dq.reproduction import gray2011, hosseini2016
from dq.reproduction.published import every_value

Tables = dict[str, pl.DataFrame]


@dataclass(frozen=True)
class Reproduction:
    """Tables and figures go by the names of their files."""

    tables: Tables
    figures: dict[str, Figure]
    headlines: Tables
    """What a terminal has room for, by title."""
    conclusions: Sequence[str]
    """How far the values agree with the paper's, worked out from them."""
    errata: Sequence[str]


def reproduce(
    paper: str,
    *,
    out: str | os.PathLike[str] | None = None,
    repeats: int | None = None,
    seed: int = defaults.SEED,
) -> pl.DataFrame:
    """Recompute `gray2011` or `hosseini2016`: a row for each value, beside the published one.

    The page, tables and figures go to `out`, by default `dq-<paper>`. `repeats` replaces the
    paper's own number of repetitions: 10 of the forest's cross-validation, or 30 of GIS.
    """
    return every_value(write(paper, out, repeats, seed).tables)


def write(
    paper: str, out: str | os.PathLike[str] | None, repeats: int | None, seed: int
) -> Reproduction:
    """As `reproduce`, with each table in its own shape. The database lasts as long as the work."""
    if paper not in _PAPERS:
        raise unknown("paper", paper, _PAPERS)
    study, arrange = _PAPERS[paper]
    repeats = study.REPEATS if repeats is None else repeats
    check_settings(defaults.FOLDS, repeats, seed)
    out = Path(out or f"dq-{paper}").expanduser()
    with (
        outputs.new_folder(out, f"dq reproduce {paper}") as folder,
        scratch_folders.reserved(Path(gettempdir()), "reproduction") as scratch,
    ):
        scratch.mkdir(mode=0o700)
        db = scratch / "reproduction.duckdb"
        with silenced():
            ingestion.ingest(collection=study.COLLECTION, db=db)
            found = arrange(study.tables(db, repeats, seed))
        pages.write(
            folder,
            "index.html",
            f"{paper}.html",
            tables={k: paper_files.save_table(folder, k, v) for k, v in found.tables.items()},
            figures={k: paper_files.save_figure(folder, k, v) for k, v in found.figures.items()},
            conclusions=found.conclusions,
            errata=found.errata,
            paper=paper,
            repeats=repeats,
            seed=seed,
        )
    for sentence in (*found.conclusions, *found.errata):
        log.info("%s", sentence)
    log.info("The page, with every table and figure, is %s", out / "index.html")
    return found


def _gray2011(tables: Tables) -> Reproduction:
    removed, seen, correlation = tables["removed"], tables["seen"], tables["correlation"]
    figures = {
        "figure1": gray_figures.rows_removed(removed),
        "figure2": gray_figures.values_removed(removed),
        "figure3": gray_figures.repeated_and_seen(seen),
        "figure4": gray_figures.seen_against_repeated(seen, correlation["pearson"].item()),
        "forest": gray_figures.accuracy(tables["forest"]),
    }
    headlines = {
        "Table I: the data sets": tables["table1"].drop(cs.ends_with("recorded_values")),
        "Counts in the text": tables["counts"],
        "Figures 1 to 3: the shares in the text": tables["shares"],
        "Figure 4": correlation,
        "Accuracy on random data with repeated rows": tables["forest"],
    }
    erratum = (
        "The paper gives 90, 78 and 74 % as the rows that stage 5 removes from PC5, MC1 and PC2. "
        "Those are the repeated rows alone, as a share of what stage 4 leaves."
    )
    return Reproduction(tables, figures, headlines, conclusions.of_gray2011(tables), [erratum])


def _hosseini2016(tables: Tables) -> Reproduction:
    figures = {
        "figure2": hosseini_figures.every_run(tables.pop("runs"), list(hosseini2016.METHODS)),
        "hidden": hosseini_figures.hidden(tables["hidden"]),
    }
    pooled = {name: tables[name].filter(dataset="all") for name in ("table5", "table6")}
    headlines = {
        "Table 1: the releases": tables["table1"].drop(cs.ends_with("defective_percent")),
        **{
            f"Tables 3 and 4: {method}": tables[name].drop(cs.ends_with("recall", "precision"))
            for method, name in hosseini2016.SCORE_TABLES.items()
        },
        "Table 5: F1 of GIS against the others": pooled["table5"],
        "Table 6: GMean of GIS against the others": pooled["table6"],
        "What the F1 of GIS hides: means over the releases": tables["hidden"],
    }
    errata = (
        "Table 1 gives tomcat 885 classes. It has 858.",
        "Table 1's line for xalan-2.7 holds the counts of xalan-2.6. The paper's results were made "
        "with the real xalan-2.7, which has 909 classes, 898 of them defective.",
        "The tests over all releases in Tables 5 and 6 pool 13 x 30 runs that are not independent, "
        "so their p-values are far too small. dq's own comparisons take one value per release.",
    )
    return Reproduction(tables, figures, headlines, conclusions.of_hosseini2016(tables), errata)


_PAPERS: dict[str, tuple[ModuleType, Callable[[Tables], Reproduction]]] = {
    "gray2011": (gray2011, _gray2011),
    "hosseini2016": (hosseini2016, _hosseini2016),
}
