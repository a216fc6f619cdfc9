"""Modules in the order in which to review them, with or without a budget."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from dq.errors import DqError
from dq.learners import effort_aware, recommended
from dq.measures import Floats

SCHEMA = pl.Schema(
    {
        "rank": pl.Int64(),
        "row_id": pl.Int64(),
        "module": pl.String(),
        "score": pl.Float64(),
        "flagged": pl.Boolean(),
        "size": pl.Float64(),
        "drivers": pl.List(pl.String),
    }
)


@dataclass(frozen=True)
class Budget:
    """How much code can be reviewed."""

    amount: float
    is_percent: bool

    @classmethod
    def of(cls, given: str | float) -> "Budget":
        """From lines, or a percentage of them.

        >>> Budget.of("20%"), Budget.of(5000)
        (Budget(amount=20.0, is_percent=True), Budget(amount=5000.0, is_percent=False))
        """
        match = re.fullmatch(r"(\d+\.?\d*|\.\d+) *(%?)", str(given).strip())
        if match and (0 < float(match[1]) <= 100 if match[2] else float(match[1]) >= 1):
            return cls(float(match[1]), bool(match[2]))
        raise DqError(
            f"The budget is {given!r}. Give a number of lines, such as 5000, or a share of them "
            "up to 100%, such as 20%."
        )

    def share_of(self, size: Floats) -> float:
        return self.amount / (100 if self.is_percent else max(size.clip(min=0).sum(), self.amount))


def ordered(
    model: effort_aware.CalibratedModel,
    values: Floats,
    size: Floats | None,
    budget: Budget | None,
    **columns: Any,
) -> pl.DataFrame:
    """A prediction's result. `columns` gives each module's `row_id`, `module` and `drivers`."""
    scores, flags = recommended.predict(model.ranking, values)
    if budget:
        cost = np.ones(len(values)) if size is None else size
        settings = effort_aware.EffortSettings(budget=budget.share_of(cost))
        if size is not None:
            per_line = effort_aware.scores(effort_aware.probability(model, values), cost, settings)
            scores = per_line / (1 + per_line)
        flags = effort_aware.within(settings.budget * cost.sum(), scores, cost)
    rank = np.argsort(-scores, kind="stable").argsort() + 1
    columns |= {"rank": rank, "score": scores, "flagged": flags, "size": size}
    return pl.DataFrame({name: columns[name] for name in SCHEMA}, SCHEMA).sort("rank")
