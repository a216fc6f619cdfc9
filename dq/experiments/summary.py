"""What a table of medians comes to: means, the verdict of the baselines, and paired tests."""

import math
from collections import Counter
from dataclasses import asdict
from itertools import combinations

import numpy as np

from dq import comparison, database, measures
from dq.database import Location
from dq.errors import DqError, unknown
from dq.experiments import stored
from dq.measures import Floats
from dq.phrases import counted, listed
from dq.progress import log
from dq.table import Table
from dq.wording import heading

BASELINES = ("manual_down", "flag_all")
MAIN_MEASURES = ("recall", "precision", "f1", "gmean", "mcc", "auc")
_JUDGED = ("f1", "mcc", "auc")
_FEWEST_FOR_SIGNIFICANCE = 6
"""Wilcoxon's two-sided p is at least 2 / 2**datasets."""


def choose_measure(name: str) -> str:
    """A measure by its name or its heading.

    >>> choose_measure("F1"), choose_measure("G-measure")
    ('f1', 'g_measure')
    """
    spellings = {spelt.lower(): m for m in measures.NAMES for spelt in (m, heading(m))}
    if name.lower() not in spellings:
        raise unknown("measure", name, measures.NAMES)
    return spellings[name.lower()]


def by_method(medians: Table, measure: str) -> dict[str, Floats]:
    """For each method, a measure on each dataset in name order: NaN where it has none."""
    rows = medians.select("dataset", "method", measure).rows()
    place = {name: i for i, name in enumerate(sorted({row[0] for row in rows}))}
    # A dataset that has the most methods has them in the order that they were asked for.
    methods = Counter(row[0] for row in rows)
    fullest_first = sorted(rows, key=lambda row: -methods[row[0]])
    values = {row[1]: np.full(len(place), np.nan) for row in fullest_first}
    for dataset, method, value in rows:
        values[method][place[dataset]] = value
    return values


def coverage(medians: Table) -> dict[str, frozenset[str]]:
    """For each method that has any, the datasets that count in its means."""
    rows = _with_both_classes(medians).select("dataset", "method").rows()
    return {m: frozenset(name for name, own in rows if own == m) for _, m in rows}


def means(medians: Table) -> Table:
    """A row for each method: its number of datasets with both classes, and its means over them."""
    medians = _with_both_classes(medians)
    columns = {measure: by_method(medians, measure) for measure in measures.NAMES}
    datasets = Counter(method for (method,) in medians.select("method").rows())
    return Table.of_records(
        [
            {"method": method, "datasets": datasets[method]}
            | {measure: _mean(values[method]) for measure, values in columns.items()}
            for method in columns["mcc"]
        ]
    )


def verdict(medians: Table) -> list[str]:
    """Sentences on which methods fail to beat the baselines, and on undefined measures."""
    values = {heading(m): by_method(_with_both_classes(medians), m) for m in _JUDGED}
    rivals = [method for method in values["F1"] if method not in BASELINES]
    sentences = []
    for baseline in reversed(BASELINES):
        if not rivals or baseline not in values["F1"]:
            continue
        failures: dict[str, list[str]] = {}
        judged = []
        for label, own in values.items():
            margins = {rival: _mean(own[rival] - own[baseline]) for rival in rivals}
            judged += [label] * any(margin is not None for margin in margins.values())
            if losers := [
                r for r, margin in margins.items() if margin is not None and margin < 1e-12
            ]:
                verb = "fail" if len(losers) > 1 else "fails"
                failures.setdefault(f"{listed(losers)} {verb} to beat {baseline}", []).append(label)
        if failures:
            parts = [f"mean {listed(labels)}, {text}" for text, labels in failures.items()]
            sentences.append(f"In {'; in '.join(parts)}.")
        elif judged:
            sentences.append(f"Every method beats {baseline} in mean {listed(judged)}.")
    if sentences and len(set(coverage(medians).values())) > 1:
        sentences.append("Each method is set against a baseline on the datasets that both have.")
    return sentences + _undefined(medians)


def ranking(medians: Table, measure: str = "mcc") -> tuple[list[str], comparison.Ranking]:
    """The methods, and their mean ranks in that order on the datasets where all have a value."""
    values = _higher_is_better(medians, measure)
    return list(values), comparison.ranking(np.column_stack(list(values.values())))


def pairs(medians: Table, measure: str = "mcc", against: str | None = None) -> Table:
    """Each pair of methods, or each method against one, with Holm's correction over those tests.

    Differences and effect sizes are positive where `method` is the better. Ranks and means are
    over the `shared_datasets`, where all methods have a value.
    """
    values = _higher_is_better(medians, measure)
    if against is not None and against not in values:
        raise unknown("method of this experiment", against, values)
    methods, ranks = ranking(medians, measure)
    rank = dict(zip(methods, ranks.mean_ranks, strict=True))
    table = np.column_stack(list(by_method(medians, measure).values()))
    shared = table[~np.isnan(table).any(axis=1)]
    mean = dict(zip(methods, map(_mean, shared.T), strict=True))
    best_first = sorted(methods, key=lambda method: rank[method])
    tested = [
        {"method": method, "against": other, "measure": measure}
        | asdict(comparison.paired(values[method], values[other]))
        for method, other in (
            [(method, against) for method in best_first if method != against]
            if against
            else combinations(best_first, 2)
        )
    ]
    for row, p_holm in zip(
        tested, comparison.holm([row["p_value"] for row in tested]), strict=True
    ):
        row |= {
            "p_holm": float(p_holm),
            "rank": rank[row["method"]],
            "against_rank": rank[row["against"]],
            "mean": mean[row["method"]],
            "against_mean": mean[row["against"]],
            "shared_datasets": ranks.datasets,
        }
    return Table.of_records([{k: None if v != v else v for k, v in row.items()} for row in tested])


def compare(
    experiment: int | None = None,
    *,
    measure: str = "mcc",
    against: str | None = None,
    db: Location = None,
) -> Table:
    """Test the methods of a stored experiment, by default the last, against each other.

    A row for each pair, with one value per dataset: Wilcoxon's signed-rank test with Holm's
    correction, Cohen's d, Cliff's delta, and both methods' means and mean ranks.
    """
    measure = choose_measure(measure)
    with database.reading(db) as con:
        found = stored.experiment(con, experiment)
        medians = stored.medians(con, found["experiment"])
    number = found["experiment"]
    if not found["is_finished"]:
        raise DqError(f"Experiment {number} was interrupted. Run its command again to finish it.")
    if not found["is_current"]:
        log.warning("Since experiment %d was run, %s.", number, found["stale_reason"])
    methods, ranks = ranking(medians, measure)
    if len(methods) < 2:
        raise DqError(f"Fewer than two methods of experiment {number} have a value of {measure}.")
    tested = pairs(medians, measure, against)
    where = f"All methods of experiment {number} have {heading(measure)} on"
    where += f" {counted(ranks.datasets, 'dataset')}"
    if ranks.datasets < _FEWEST_FOR_SIGNIFICANCE:
        log.warning(
            "%s. That is too few: Wilcoxon's test needs %d to give a p below 0.05.",
            *(where, _FEWEST_FOR_SIGNIFICANCE),
        )
    else:
        log.info(
            "%s. There Friedman's p is %.2g, and the critical difference of mean ranks is %.2f.",
            *(where, ranks.p_value, ranks.critical_difference),
        )
    return tested


def _with_both_classes(medians: Table) -> Table:
    mcc = medians.columns.index("mcc")
    return Table(medians.columns, [row for row in medians.rows() if row[mcc] is not None])


def _higher_is_better(medians: Table, measure: str) -> dict[str, Floats]:
    sign = -1 if measure in measures.LOWER_IS_BETTER else 1
    return {method: sign * values for method, values in by_method(medians, measure).items()}


def _mean(values: Floats) -> float | None:
    defined = values[~np.isnan(values)]
    return math.fsum(defined) / len(defined) if len(defined) else None


def _undefined(medians: Table) -> list[str]:
    rows = medians.select("dataset", "method", "mcc", "precision").rows()
    sentences = []
    if one_class := sorted({name for name, _, mcc, _ in rows if mcc is None}):
        sentences.append(f"Means leave out {listed(one_class)}: MCC and AUC need both classes.")
    if idle := [f"{m} on {name}" for name, m, mcc, p in rows if p is None and mcc is not None]:
        sentences.append(
            f"Mean precision leaves out {listed(idle, most=5)}, where nothing is flagged."
        )
    return sentences
