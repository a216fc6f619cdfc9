"""What scores come to, and how far they can be trusted."""

from collections.abc import Iterator, Sequence

import polars as pl

from dq import phrases
from dq.comparison import Ranking
from dq.phrases import counted, heading, listed
from dq.progress import closing_log as log
from dq.spelling import option

_ENOUGH_REPEATS = 5
_FEWEST_FOR_SIGNIFICANCE = 6
"""Wilcoxon's two-sided p is at least 2 / 2**datasets."""


def verdict(medians: pl.DataFrame, margins: pl.DataFrame) -> None:
    log.info(
        "The baselines learn nothing: manual_down flags the larger half of the modules, "
        f"{'manual_up the smaller, ' * ('manual_up' in medians['method'])}and flag_all every one."
    )
    for sentence in verdict_sentences(medians, margins):
        log.warning("%s", sentence)


def verdict_sentences(medians: pl.DataFrame, margins: pl.DataFrame) -> Iterator[str]:
    """Which methods fail to beat the baselines, and where measures are undefined."""
    for baseline in margins["baseline"].unique().sort():
        yield _against(baseline, margins.filter(baseline=baseline))
    has_classes = pl.col("mcc").is_not_null()
    covered = medians.filter(has_classes).group_by("method").agg(pl.col("dataset").sort())
    if len(margins) and covered["dataset"].n_unique() > 1:
        yield "Each method is set against a baseline on the datasets that both have."
    if one_class := sorted(set(medians.filter(~has_classes)["dataset"])):
        yield f"Means leave out {listed(one_class)}: MCC and AUC need both classes."
    idle = medians.filter(has_classes, pl.col("precision").is_null()).select("method", "dataset")
    if places := [" on ".join(row) for row in idle.rows()]:
        yield f"Mean precision leaves out {listed(places, most=5)}, where nothing is flagged."


def synthetic(datasets: Sequence[str]) -> None:
    if datasets:
        log.warning("%s", phrases.synthetic(datasets))


def out_of_date(number: int, reason: str | None) -> None:
    if reason:
        log.warning("Since experiment %d was run, %s.", number, reason)


def ranks(numbers: Sequence[int], measure: str, ranking: Ranking) -> None:
    experiments = f"experiment{'s' * (len(numbers) > 1)} {listed([*map(str, numbers)])}"
    where = f"All methods of {experiments} have {heading(measure)} on"
    where += f" {counted(ranking.datasets, 'dataset')}"
    if warning := too_few(ranking.datasets):
        log.warning(f"{where}. {warning}")
    else:
        log.info(
            f"{where}. There Friedman's p is {ranking.p_value:.2g}, and the critical difference "
            f"of mean ranks is {ranking.critical_difference:.2f}."
        )


def dependent_releases(datasets: int, projects: int) -> None:
    if projects < datasets and not too_few(datasets):
        log.warning(
            f"The {datasets} datasets are releases of {counted(projects, 'project')}. The tests "
            "take them to be independent, so the p-values are too small."
        )


def too_few(datasets: int) -> str:
    """A warning, if so few datasets can show no difference."""
    needed = f"Wilcoxon's test needs {_FEWEST_FOR_SIGNIFICANCE} to give a p below 0.05"
    return f"That is too few: {needed}." * (datasets < _FEWEST_FOR_SIGNIFICANCE)


def width_of_intervals(repeats: int) -> None:
    if repeats < _ENOUGH_REPEATS:
        log.info(
            f"With {repeats} repeats the interval from low to high is very wide, and says little. "
            f"Use {option('repeats', _ENOUGH_REPEATS)} or more."
        )


def _against(baseline: str, margins: pl.DataFrame) -> str:
    losers = margins.filter(~pl.col("beats")).group_by("measure", maintain_order=True).agg("method")
    failures = [
        f"mean {listed([*map(heading, measures)])}, {listed(methods)} "
        f"{'fail' if len(methods) > 1 else 'fails'} to beat {baseline}"
        for methods, measures in losers.group_by("method", maintain_order=True).all().rows()
    ]
    if failures:
        return f"In {'; in '.join(failures)}."
    judged = [*map(heading, margins["measure"].unique(maintain_order=True))]
    return f"Every method beats {baseline} in mean {listed(judged)}."
