"""What a ranking was learned from, how far it can be trusted, and what it flags."""

from collections.abc import Collection, Sequence
from pathlib import Path

import polars as pl

from dq.database.catalog import Dataset
from dq.phrases import counted, did_you_mean, listed, synthetic
from dq.progress import log
from dq.spelling import command, option


def no_database(path: Path) -> None:
    log.warning("There is no database at %s.", path)


def unknown_project(project: str, known: Collection[str]) -> None:
    """A new project is no error, but a misspelt one could be learned from."""
    if project not in known:
        log.warning(
            f"The database has no project {project}, so {option('project')} leaves nothing "
            f"out.{did_you_mean(project, known)}"
        )


def learned_from(datasets: Sequence[Dataset], metrics: Sequence[str]) -> None:
    if not datasets:
        log.warning(
            "There is nothing to learn from: no labelled dataset of another project shares the "
            "file's metrics. The ranking is label-free: risk rises with size and other metrics. "
            f"To learn from public data, run {command('ingest', collection='jureczko')} (class "
            f"metrics) or {command('ingest', collection='nasa_mdp')} (Halstead and McCabe metrics)."
        )
        return
    names = [each.name for each in datasets]
    log.warning("Learned from %s, on %s.", listed(names, most=8), listed(metrics))
    if invented := [each.name for each in datasets if each.is_synthetic]:
        log.warning("%s", synthetic(invented))


def held_out(means: pl.DataFrame, budget: float | None) -> None:
    """From each method's means over datasets that were predicted from the others."""
    by_method = means.rows_by_key("method", named=True, unique=True)
    start = "Held out in turn, the latest releases of {datasets} projects "
    if ours := by_method.get("effort_aware"):
        log.warning(
            f"{start.format(**ours)}had {ours['recall']:.0%} of their defective modules in the "
            f"first {budget:.0%} of their lines, where reading at random finds {budget:.0%}. On "
            f"average {ours['initial_false_alarms']:.1f} clean modules came before the first."
        )
    elif ours := by_method.get("recommended"):
        sizes = by_method.get("manual_down")
        log.warning(
            (start + "gave a mean AUC of {auc:.2f} and MCC of {mcc:.2f}.").format(**ours)
            + (" Size alone gave {auc:.2f} and {mcc:.2f}.".format(**sizes) if sizes else "")
        )
    else:
        log.warning("Of these, none can be held out to test the method: that takes two projects.")


def gaps_filled(metrics: Sequence[str]) -> None:
    if metrics:
        log.warning("Missing and infinite values get the file's median: %s.", listed(metrics))


def budget_spent(ranked: pl.DataFrame, amount: float, *, is_percent: bool) -> None:
    if ranked["size"].has_nulls():
        log.warning(
            f"No metric is known to be the size, so the budget is {amount:g}% of the modules, not "
            f"of the lines. Name the size with {option('size')}."
        )
    if not ranked["flagged"].any():
        log.warning("The first module alone is larger than the budget.")
    if not is_percent and amount <= 100:
        log.warning("The budget is %g lines. Did you mean %g%%?", amount, amount)
    _flagged(ranked, "by risk for each line, as far as the budget goes")


def split_in_two(ranked: pl.DataFrame) -> None:
    _flagged(
        ranked,
        "the scores are split into a high and a low group, and the high one is flagged. "
        f"{option('budget')} flags what you have time to read",
    )


def _flagged(ranked: pl.DataFrame, rule: str) -> None:
    flagged, lines = ranked.filter("flagged"), ""
    if not ranked["size"].has_nulls():
        lines = f", with {flagged['size'].sum():,.0f} of {ranked['size'].sum():,.0f} lines"
    log.info(f"Flagged {len(flagged):,} of {counted(len(ranked), 'module')}{lines}: {rule}.")
