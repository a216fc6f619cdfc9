"""Which datasets take part, and what each method is given for each target."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from threading import Lock
from typing import Any

import numpy as np
import polars as pl

from dq.database import Connection
from dq.errors import DqError
from dq.experiments import pools, relations
from dq.experiments.design import Design
from dq.experiments.methods import Method, Split
from dq.experiments.rows import DatasetRows
from dq.leakage import unchanged
from dq.learners.vectors import distinct
from dq.notes.experiments import RunNotes, because
from dq.phrases import listed
from dq.spelling import command, option

_STACKS_KEPT = 4
_stacking = Lock()


@dataclass(frozen=True)
class Trial:
    """One method on one target. Datasets are known by their place in the study."""

    target: int
    method: str
    metrics: tuple[str, ...]
    sources: tuple[int, ...] = ()
    """The other datasets that it learns from, in the order of their rows."""
    split: Split | None = None
    """How the target is cut up, if it is not predicted as a whole."""
    repeats: int = 1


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


def study(con: Connection, loaded: Sequence[DatasetRows], design: Design, notes: RunNotes) -> Study:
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


def trials(study: Study, notes: RunNotes) -> list[Trial]:
    """Each method on each target where it can run. The rest are named, with the reason."""
    design, planned, failures = study.design, [], []
    # Equal sets are one object, which is then quick to find among others.
    as_set: Callable[[tuple[str, ...]], frozenset[str]] = cache(frozenset)
    offers = [as_set(tuple(each.columns)) for each in study.datasets]
    # A metric that the view drops from every dataset stays dropped.
    in_a_view = frozenset().union(*(each.in_view for each in study.datasets))
    for target in study.targets:
        own = study.datasets[target]
        for name, method in design.methods.items():
            metrics, sources = study.own_metrics(target) * method.needs_metrics, []
            if method.training in _SOURCES:
                offered = _SOURCES[method.training](study, own)
                kinds = {offers[i] for i in offered}
                wanted = design.metrics or [m for m in own.columns if m in in_a_view]
                metrics = pools.shared_metrics(wanted, kinds)
                fitting = {kind for kind in kinds if metrics and kind.issuperset(metrics)}
                sources = [i for i in offered if offers[i] in fitting]
            if method.needs_time and not study.goes_forward(target):
                continue
            if reason := _obstacle(method, own, metrics):
                failures.append((own.name, name, because(reason, design.view or "clean")))
                continue
            split = _split(study, target, method)
            is_random = method.is_random or split in ("folds", "bootstrap")
            repeats = design.repeats if is_random else 1
            planned.append(Trial(target, name, metrics, tuple(sources), split, repeats))
    _note_pools(study, planned, notes)
    _note_gaps(study, planned, notes)
    notes.fewer_folds(_fewer_folds(study, planned))
    notes.no_result(failures)
    trainings = {method.training for method in design.methods.values()}
    goes_by_release = not trainings.isdisjoint({"earlier_releases", "previous_release"})
    if goes_by_release:
        notes.unordered(_unordered(study.datasets))
    late = [i for i, each in enumerate(study.datasets) if each.has_late_labels]
    if late and (goes_by_release or any(map(study.goes_forward, late))):
        notes.waiting_for_labels()
    return planned


def _suited(design: Design, datasets: Sequence[DatasetRows], notes: RunNotes) -> Design:
    """Other projects are learned from if there are any, and otherwise the project's releases."""
    has_projects = any(len(each.related) < len(datasets) - 1 for each in datasets)
    has_releases = any(each.earlier for each in datasets)
    if not (has_projects or design.train) and len(datasets) > 1:
        notes.one_project()
        notes.unordered([] if has_releases else _unordered(datasets))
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


def _other_projects(study: Study, target: DatasetRows) -> list[int]:
    barred = {target.name, *target.related}
    return [i for name, i in study.places.items() if name not in barred]


def _earlier_releases(study: Study, target: DatasetRows) -> list[int]:
    return [study.places[name] for name in target.labelled_earlier]


def _previous_release(study: Study, target: DatasetRows) -> list[int]:
    return [study.places[name] for name in target.previous]


def _given(study: Study, target: DatasetRows) -> list[int]:
    return [i for i, each in enumerate(study.datasets) if each.name in study.design.train]


_SOURCES: dict[str | None, Callable[[Study, DatasetRows], list[int]]] = {
    "other_projects": _other_projects,
    "earlier_releases": _earlier_releases,
    "previous_release": _previous_release,
    "given": _given,
}


def _split(study: Study, target: int, method: Method) -> Split | None:
    """Going forward and the bootstrap leave rows untested, so they bind every method."""
    if method.split or study.goes_forward(target):
        return method.split or "forward"
    if study.design.split == "bootstrap":
        return "bootstrap"
    return "folds" if method.training == "folds" else None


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


def _obstacle(method: Method, target: DatasetRows, metrics: Sequence[str]) -> str | None:
    if method.needs_cost and np.isnan(target.cost).any():
        return "size"
    if method.needs_metrics and not metrics:
        return method.training if method.training in _SOURCES else "metrics"
    return None


def _note_pools(study: Study, planned: Sequence[Trial], notes: RunNotes) -> None:
    """With all metrics asked for, say where pools had to give up metrics or datasets."""
    targets: dict[frozenset[str], dict[int, None]] = {}
    for trial in planned:
        if study.design.methods[trial.method].training == "other_projects":
            targets.setdefault(frozenset(trial.metrics), {})[trial.target] = None
    for metrics, members in targets.items():
        group = [study.datasets[i] for i in members]
        apart = [each.name for each in study.datasets if not metrics <= each.columns.keys()]
        unused = not study.design.metrics and any(
            (each.in_view & each.columns.keys()) - metrics for each in group
        )
        if apart or unused:
            notes.narrowed_pool([each.name for each in group], len(metrics), apart)


def _note_gaps(study: Study, planned: Sequence[Trial], notes: RunNotes) -> None:
    used = frozenset().union(*{trial.metrics for trial in planned})
    gaps = {
        each.name: sum(n for m, n in each.gaps.items() if m in used or m == each.dataset.size)
        for each in study.datasets
    }
    notes.gaps_filled(gaps, goes_forward=any(trial.split == "forward" for trial in planned))


def _fewer_folds(study: Study, planned: Sequence[Trial]) -> Iterator[tuple[str, int]]:
    for trial in (trial for trial in planned if trial.split == "folds"):
        target = study.datasets[trial.target]
        rows = target.matrix(trial.metrics)
        folds = len(rows if study.design.methods[trial.method].allow_overlap else distinct(rows)[0])
        if 1 < folds < study.design.folds:
            yield target.name, folds


def _unordered(datasets: Sequence[DatasetRows]) -> list[tuple[str, str]]:
    """The pairs of related datasets, of one level, of which neither is known to be the earlier."""
    by_name = {each.name: each for each in datasets}
    return [
        (name, other)
        for name, each in by_name.items()
        for other in sorted(each.related.difference(each.earlier))
        if name < other and name not in by_name[other].earlier
        if len({each.dataset.level, by_name[other].dataset.level} - {None}) < 2
    ]
