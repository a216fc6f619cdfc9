"""What each method is given for each target of a study."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from dq.experiments import pools, relations
from dq.experiments.methods import Method, Split
from dq.experiments.rows import DatasetRows
from dq.experiments.studies import Study
from dq.learners.vectors import distinct
from dq.notes.experiments import RunNotes, because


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
        notes.unordered(relations.unordered(study.datasets))
    late = [i for i, each in enumerate(study.datasets) if each.has_late_labels]
    if late and (goes_by_release or any(map(study.goes_forward, late))):
        notes.waiting_for_labels()
    return planned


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
