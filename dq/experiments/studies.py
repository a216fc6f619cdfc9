"""Which datasets take part in an experiment, and the arrays that its workers share."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np
import polars as pl

from dq.database import Connection
from dq.errors import DqError
from dq.experiments import pools, relations
from dq.experiments.design import Design
from dq.experiments.rows import DatasetRows
from dq.leakage import unchanged
from dq.notes.experiments import RunNotes, because
from dq.phrases import listed
from dq.spelling import command, option

_STACKS_KEPT = 4
_stacking = Lock()


@dataclass(frozen=True, eq=False)
class Study:
    """All that a worker needs: the design, and each dataset's arrays once."""

    design: Design
    datasets: Sequence[DatasetRows]
    _stacks: dict[tuple[str, ...], pools.Stack] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker that passes the study on keeps its stacks, whose shared work cannot be sent."""
        return Study, (self.design, self.datasets)

    def stack(self, metrics: tuple[str, ...]) -> pools.Stack:
        """The few that were last used are kept, and threads share them."""
        with _stacking:
            if metrics not in self._stacks:
                if len(self._stacks) >= _STACKS_KEPT:
                    self._stacks.clear()
                self._stacks[metrics] = pools.stack(dict(enumerate(self.datasets)), metrics)
            return self._stacks[metrics]

    def own_metrics(self, target: int) -> tuple[str, ...]:
        """Those of a method that needs no other dataset."""
        own = self.datasets[target]
        return self.design.metrics or tuple(m for m in own.columns if m in own.in_view)

    def goes_forward(self, target: int) -> bool:
        return self.design.goes_forward and self.datasets[target].has_time

    @cached_property
    def places(self) -> dict[str, int]:
        return {each.name: i for i, each in enumerate(self.datasets)}

    @property
    def targets(self) -> list[int]:
        tested = self.design.test
        return [i for i, each in enumerate(self.datasets) if not tested or each.name in tested]


def of(con: Connection, loaded: Sequence[DatasetRows], design: Design, notes: RunNotes) -> Study:
    """Of the distinct datasets with labelled rows and the metrics asked for. The rest are named."""
    known = {metric for each in loaded for metric in each.columns}
    reasons = {each.name: _objection(each, design) for each in loaded}
    notes.left_out((name, reason) for name, reason in reasons.items() if reason)
    kept = [each for each in loaded if not reasons[each.name]]
    if not kept:
        if lacking := [m for m in design.metrics or () if known and m not in known]:
            example = command("sql", f"describe {loaded[0].name}.prepared")
            raise DqError(f"No dataset has the metric {lacking[0]}. {example} lists those of one.")
        raise notes.error("No dataset is left for the experiment.")
    pairs = relations.read(con)
    kept = relations.linked(con, relations.each_once(kept, pairs, notes), pairs)
    notes.unlabelled_rows({each.name: each.unlabelled for each in kept})
    notes.chosen_by_labels(design.view, [each.name for each in kept if each.is_chosen_by_labels])
    timed = [each for each in kept if each.has_time]
    if design.goes_forward:
        notes.undated_rows({each.name: int((each.blocks == 0).sum()) for each in timed})
    else:
        notes.shuffled_in_time([each.name for each in timed])
    if design.gap and not timed:
        raise DqError(f"{option('gap')} needs rows that have a time, and no dataset has any.")
    _check_flips_are_blind(design, pairs)
    if design.train:
        notes.later_training([each.name for each in kept if _trains_backwards(each, design)])
        notes.later_labels([each.name for each in kept if _is_labelled_late(each, kept, design)])
    return Study(_suited(design, kept, notes) if design.picks_methods else design, kept)


def _check_flips_are_blind(design: Design, pairs: pl.DataFrame) -> None:
    """A flip is found by a row's own label and an earlier release's. Neither may be a test's."""
    if str(design.view).lower() == unchanged.RECIPE:
        raise DqError(
            f"{design.view} picks rows by their labels, so it cannot be tested on. Give it as "
            f"{option('train_view', design.view)}."
        )
    is_backwards = pl.col("dataset").is_in(design.train) & pl.col("earlier").is_in(design.test)
    if str(design.train_view).lower() == unchanged.RECIPE:
        for later, earlier in pairs.filter(is_backwards).select("dataset", "earlier").rows():
            raise DqError(
                f"The rows of {later}.{design.train_view} were picked by the labels of {earlier}, "
                f"which is to be tested. Leave out {option('train_view')}, or test a later release."
            )


def _suited(design: Design, datasets: Sequence[DatasetRows], notes: RunNotes) -> Design:
    """Other projects are learned from if there are any, and otherwise the project's releases."""
    has_projects = any(len(each.related) < len(datasets) - 1 for each in datasets)
    has_releases = any(each.earlier for each in datasets)
    if not (has_projects or design.train) and len(datasets) > 1:
        notes.one_project()
        notes.unordered([] if has_releases else relations.unordered(datasets))
    has_cost = not all(np.isnan(each.cost).any() for each in datasets)
    lacking = {
        "other_projects": not has_projects,
        "previous_release": has_projects or not has_releases,
    }
    unfit = {
        name
        for name in design.wanted
        if lacking.get(design.methods[name].training or "")
        or (design.methods[name].needs_cost and not has_cost)
    }
    unfit |= {design.methods[name].baseline or name for name in unfit} - set(design.baselines)
    methods = {name: method for name, method in design.methods.items() if name not in unfit}
    return replace(design, methods=methods, wanted=design.wanted - unfit)


def _trains_backwards(rows: DatasetRows, design: Design) -> bool:
    return rows.name in design.train and not set(rows.earlier).isdisjoint(design.test)


def _is_labelled_late(rows: DatasetRows, datasets: Sequence[DatasetRows], design: Design) -> bool:
    return rows.name in design.train and any(
        each.name in design.test and rows.name in each.earlier and not rows.is_labelled_before(each)
        for each in datasets
    )


def _objection(rows: DatasetRows, design: Design) -> str | None:
    if not rows.dataset.is_labelled or (rows.unlabelled and not len(rows.defective)):
        return because("unlabelled")
    if not len(rows.defective):
        return because("empty", design.view or "clean")
    if lacking := [metric for metric in design.metrics or () if metric not in rows.columns]:
        return because("lacks_metrics", listed(lacking))
    if design.needs_both_classes and len(set(rows.defective)) == 1:
        return because("one_class", "every" if rows.defective[0] else "no")
    if design.split == "forward" and not rows.has_time:
        return because("no_time")
    return None
