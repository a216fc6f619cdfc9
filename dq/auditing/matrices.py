"""What the audit measures on a sample of a dataset's rows, in arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from dq.learners import autospearman
from dq.measures import Flags, Floats

METRICS_SCHEMA = pl.Schema(
    {"dataset": pl.String, "metric": pl.String, "auc": pl.Float64, "correlate": pl.String}
)
NEIGHBOURS_SCHEMA = pl.Schema(
    {
        "dataset": pl.String,
        "is_defective": pl.Boolean,
        "tried": pl.Int64,
        "matched": pl.Int64,
        "chance": pl.Float64,
    }
)
DRIFTS_SCHEMA = pl.Schema(
    {"dataset": pl.String, "related": pl.String, "metric": pl.String, "delta": pl.Float64}
)

# With fewer rows of a class, or in all, a statistic is mostly chance.
_FEWEST_OF_A_CLASS, _FEWEST_ROWS = 10, 30
_MOST_TRIED, _NEIGHBOURS = 300, 3
_EXTREME_FACTOR, _USUAL_SHARE = 100, 0.95


@dataclass(frozen=True)
class SampleMeasures:
    """Rows for the tables `sampled_metrics` and `neighbours`, and what further steps need."""

    metrics: list[tuple[str, str, float | None, str | None]]
    neighbours: list[tuple[str, bool, int, int, float]]
    fences: dict[str, float]
    """For each metric that varies, the magnitude beyond which a value is extreme."""
    rising: dict[str, Floats]
    """Each metric's values, sorted."""


def measure_each(sampled: pl.DataFrame) -> dict[str, SampleMeasures]:
    """Of each dataset in the result of `sql/audit/measures/sample.sql`."""
    return {
        name: _measure(
            name,
            part.columns[4:],
            part[:, 4:].to_numpy(writable=True).T,
            part["defective"].cast(pl.Float64).to_numpy(),
            part["is a repeat"].to_numpy(),
        )
        for (name,), part in sampled.sort("row_id").group_by("its dataset")
    }


def _measure(
    dataset: str, names: Sequence[str], columns: Floats, labels: Floats, is_repeat: Flags
) -> SampleMeasures:
    """`columns` has a row for each metric, and is changed. An unknown label is NaN."""
    for row in np.flatnonzero(~np.isfinite(columns).all(axis=1)):
        is_known = np.isfinite(columns[row])
        columns[row, ~is_known] = np.median(columns[row, is_known]) if is_known.any() else 0
    ranks, rising = autospearman.ranks(columns)
    varies = rising[:, 0] < rising[:, -1]
    varying = [name for name, flag in zip(names, varies, strict=True) if flag]
    ranks = ranks[varies]
    dropped = autospearman.correlated(ranks) if len(labels) >= _FEWEST_ROWS else {}
    metrics = [
        (dataset, name, auc, varying[dropped[place]] if place in dropped else None)
        for place, (name, auc) in enumerate(zip(varying, _aucs(ranks, labels), strict=True))
    ]
    is_usable = ~is_repeat & ~np.isnan(labels)
    near = _neighbours(ranks[:, is_usable], labels[is_usable] == 1)
    return SampleMeasures(
        metrics,
        [(dataset, *near)] if near else [],
        dict(zip(varying, map(_fence, rising[varies]), strict=True)),
        dict(zip(names, rising, strict=True)),
    )


def drifts(ours: dict[str, Floats], theirs: dict[str, Floats]) -> Iterator[tuple[str, float]]:
    """Cliff's delta of each shared metric, from its sorted values in two datasets."""
    for metric, values in ours.items():
        if (others := theirs.get(metric)) is not None:
            starts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
            places = sum(others.searchsorted(values[starts], side) for side in ("left", "right"))
            ties = np.diff(starts, append=len(values))
            yield metric, float(ties @ places) / (len(values) * len(others)) - 1


def _aucs(ranks: Floats, labels: Floats) -> Sequence[float | None]:
    """Each metric's AUC, taken in its better direction."""
    if (is_unknown := np.isnan(labels)).any():
        ranks, labels = autospearman.ranks(ranks[:, ~is_unknown])[0], labels[~is_unknown]
    defective, clean = labels.sum(), len(labels) - labels.sum()
    if min(defective, clean) < _FEWEST_OF_A_CLASS:
        return [None] * len(ranks)
    auc = (ranks @ labels - defective * (defective + 1) / 2) / (defective * clean)
    return [*map(float, np.maximum(auc, 1 - auc))]


def _neighbours(ranks: Floats, defective: Flags) -> tuple[bool, int, int, float] | None:
    """Which class is rarer, how many nearest neighbours of its rows were tried, how many of
    those are of it too, and the share that would be by chance."""
    is_defective = bool(2 * defective.sum() <= len(defective))
    is_rare = defective == is_defective
    rare = np.flatnonzero(is_rare)
    if len(rare) < _FEWEST_ROWS or not len(ranks):
        return None
    tried = rare[:: -(-len(rare) // _MOST_TRIED)]
    # Ranks are whole or halves, so these are exact, and a tie always goes to the first row.
    lengths = np.einsum("ij,ij->j", ranks, ranks)
    asking = np.vstack([ranks[:, tried], np.full(len(tried), -0.5)])
    closeness = asking.T @ np.vstack([ranks, lengths])
    closeness[range(len(tried)), tried] = -np.inf
    matched = 0
    for _ in range(_NEIGHBOURS):
        nearest = closeness.argmax(axis=1)
        closeness[range(len(tried)), nearest] = -np.inf
        matched += int(is_rare[nearest].sum())
    return is_defective, _NEIGHBOURS * len(tried), matched, (len(rare) - 1) / (len(defective) - 1)


def _fence(rising: Floats) -> float:
    sizes = np.sort(np.abs(rising)) if rising[0] < 0 else rising
    sizes = sizes[sizes.searchsorted(0, "right") :]
    return _EXTREME_FACTOR * float(sizes[int(_USUAL_SHARE * (len(sizes) - 1))])
