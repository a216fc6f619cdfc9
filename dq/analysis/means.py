"""What a frame of medians comes to: scores by dataset, means, and margins over the baselines."""

import polars as pl

from dq import measures

MAIN_MEASURES = ("recall", "precision", "f1", "gmean", "mcc", "auc")
BASELINES = ("manual_up", "manual_down", "flag_all")

_ALWAYS_JUDGED = ("f1", "mcc", "auc")


def baselines(measure: str) -> tuple[str, ...]:
    """The methods to beat. Under a budget, that includes reading the smallest modules first."""
    return BASELINES if measure in measures.OF_EFFORT else BASELINES[1:]


def methods(medians: pl.DataFrame) -> list[str]:
    """In the order that they were asked for, as a dataset with the most methods has them."""
    fullest_first = medians.sort(-pl.len().over("dataset").cast(pl.Int64), maintain_order=True)
    return fullest_first["method"].unique(maintain_order=True).to_list()


def by_dataset(medians: pl.DataFrame, measure: str) -> pl.DataFrame:
    """One measure, with datasets down and methods across."""
    across = medians.pivot("method", methods(medians), index="dataset", values=measure)
    return across.sort("dataset")


def with_both_classes(medians: pl.DataFrame) -> pl.DataFrame:
    """The rows that count in a mean."""
    return medians.filter(pl.col("mcc").is_not_null())


def by_method(medians: pl.DataFrame) -> pl.DataFrame:
    """A row for each method: its number of datasets with both classes, and its means over them."""
    scored = with_both_classes(medians)
    averaged = scored.group_by("method").agg(pl.len().alias("datasets"), pl.mean(*measures.NAMES))
    return averaged.sort(pl.col("method").cast(pl.Enum(methods(scored))))


def coverage(medians: pl.DataFrame) -> dict[str, frozenset[str]]:
    """For each method that has any, the datasets that count in its means."""
    found = with_both_classes(medians).group_by("method", maintain_order=True).agg("dataset")
    return {method: frozenset(datasets) for method, datasets in found.rows()}


def against_baselines(medians: pl.DataFrame, measure: str = "mcc") -> pl.DataFrame:
    """Whether each method `beats` each `baseline` in the mean of a `measure`.

    F1, MCC and AUC are judged together. The mean is over the datasets that both methods have.
    """
    judged = list(_ALWAYS_JUDGED) if measure in _ALWAYS_JUDGED else [measure]
    scored = with_both_classes(medians).sort(pl.col("method").cast(pl.Enum(methods(medians))))
    scores = scored.unpivot(judged, index=["dataset", "method"]).drop_nulls()
    rivals = scores.filter(~pl.col("method").is_in(BASELINES))
    pairs = rivals.join(
        scores.filter(pl.col("method").is_in(baselines(measure))),
        ["dataset", "variable"],
        maintain_order="left",
    )
    lead = (pl.col("value") - pl.col("value_right")).mean() * sign(measure)
    return pairs.group_by(
        "method", baseline="method_right", measure="variable", maintain_order=True
    ).agg(beats=lead >= 1e-12)


def sign(measure: str) -> int:
    """What to multiply a measure by, so that higher is better."""
    return -1 if measure in measures.LOWER_IS_BETTER else 1
