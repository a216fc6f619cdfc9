"""Which datasets take part, and what each method is given for each target."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from dq.errors import DqError
from dq.experiments import copies, pools
from dq.experiments.methods import Training
from dq.experiments.modules import Modules
from dq.experiments.notes import Notes
from dq.experiments.settings import Settings
from dq.learners.coding import distinct
from dq.phrases import counted, listed

_NO_SOURCE = {
    "other_projects": "the experiment has no other project",
    "earlier_releases": "the experiment has no earlier release",
}


@dataclass(frozen=True)
class Trial:
    """One method on one target, which is known by its place among the datasets."""

    target: int
    method: str
    metrics: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Study:
    """All that a worker needs: the settings, and each dataset's arrays once."""

    settings: Settings
    datasets: Sequence[Modules]
    stacks: dict[tuple[str, ...], pools.Stack] = field(default_factory=dict)
    """The few stacks that were last used, which threads share."""

    def sources(self, target: int, training: Training | None) -> list[int]:
        """The datasets that the target may learn from, whatever their metrics."""
        own = self.datasets[target]
        is_kin = [each.project == own.project for each in self.datasets]
        if training == "other_projects":
            return [i for i, kin in enumerate(is_kin) if not kin]
        release = pools.release_order(own.name)
        return [
            i
            for i, kin in enumerate(is_kin)
            if kin and pools.release_order(self.datasets[i].name) < release
        ]


def usable(loaded: Sequence[Modules], settings: Settings, notes: Notes) -> list[Modules]:
    """The distinct datasets with labelled rows and the metrics asked for. The others are named."""
    known = {metric for each in loaded for metric in each.columns}
    reasons = {each.name: _objection(each, settings) for each in loaded}
    notes.left_out((name, reason) for name, reason in reasons.items() if reason)
    kept = [each for each in loaded if not reasons[each.name]]
    if not kept:
        if lacking := [m for m in settings.metrics or () if known and m not in known]:
            raise DqError(
                f"No dataset has the metric {lacking[0]}. To see what one has, run: "
                f'dq sql "describe {loaded[0].name}.prepared"'
            )
        raise notes.error("No dataset is left for the experiment.")
    kept = copies.each_once(kept, notes)
    if partly := [f"{each.name} ({each.unlabelled:,})" for each in kept if each.unlabelled]:
        notes.add(f"Rows with no label are left out: {listed(partly)}.")
    return kept


def trials(study: Study, notes: Notes) -> list[Trial]:
    """Each method on each target where it can run. The rest are named, with the reason."""
    settings, planned, failures = study.settings, [], []
    offers = [frozenset(each.columns) for each in study.datasets]
    # A metric that the view drops from every dataset stays dropped.
    in_a_view = frozenset().union(*(each.in_view for each in study.datasets))
    for target, modules in enumerate(study.datasets):
        shared: dict[Training, tuple[str, ...]] = {}
        own = settings.metrics or tuple(m for m in modules.columns if m in modules.in_view)
        for name, method in settings.methods.items():
            metrics: tuple[str, ...]
            if method.sees_only_size:
                metrics = () if modules.size is None else (str(modules.dataset.size),)
                reason = "no metric is known to be the size (see --size in `dq ingest`)"
            elif method.training is None or method.training == "folds":
                metrics, reason = own, f"no metric is left in the view {settings.view}"
            else:
                if method.training not in shared:
                    shared[method.training] = pools.shared_metrics(
                        settings.metrics or [m for m in modules.columns if m in in_a_view],
                        {offers[i] for i in study.sources(target, method.training)},
                    )
                metrics = shared[method.training]
                reason = f"{_NO_SOURCE[method.training]} with the same metrics to learn from"
            if metrics or name == "flag_all":
                planned.append(Trial(target, name, metrics))
            else:
                failures.append((modules.name, name, reason))
    _note_pools(study, planned, notes)
    _note_gaps(study, planned, notes)
    _note_few_folds(study, planned, notes)
    notes.no_result(failures)
    return planned


def _objection(modules: Modules, settings: Settings) -> str | None:
    if not modules.dataset.is_labelled or (modules.unlabelled and not len(modules.defective)):
        return "no label"
    if not len(modules.defective):
        return f"no row in the view {settings.view}"
    if lacking := [metric for metric in settings.metrics or () if metric not in modules.columns]:
        return f"no values of {listed(lacking)}"
    if settings.command == "leak_cost" and len(set(modules.defective)) == 1:
        which = "every" if modules.defective[0] else "no"
        return f"{which} module is defective, and a score needs both classes"
    return None


def _note_pools(study: Study, planned: Sequence[Trial], notes: Notes) -> None:
    """With all metrics asked for, say where pools had to give up metrics or datasets."""
    targets: dict[frozenset[str], dict[int, None]] = {}
    for trial in planned:
        if study.settings.methods[trial.method].training == "other_projects":
            targets.setdefault(frozenset(trial.metrics), {})[trial.target] = None
    for metrics, members in targets.items():
        group = [study.datasets[i] for i in members]
        apart = [each.name for each in study.datasets if not metrics <= each.columns.keys()]
        unused = not study.settings.metrics and any(
            (each.in_view & each.columns.keys()) - metrics for each in group
        )
        if apart or unused:
            notes.add(
                f"For {listed([each.name for each in group], most=2)}, the pool (the other "
                f"projects' rows, to learn from) has {counted(len(metrics), 'shared metric')}."
                + (f" Left out of it, for lack of them: {listed(apart)}." if apart else "")
            )


def _note_gaps(study: Study, planned: Sequence[Trial], notes: Notes) -> None:
    used = frozenset().union(*{trial.metrics for trial in planned})
    gaps = {
        each.name: sum(n for m, n in each.gaps.items() if m in used or m == each.dataset.size)
        for each in study.datasets
    }
    if filled := [f"{name} ({count:,})" for name, count in gaps.items() if count]:
        notes.add(f"Missing and infinite values get their dataset's median: {listed(filled)}.")


def _note_few_folds(study: Study, planned: Sequence[Trial], notes: Notes) -> None:
    for trial in planned:
        if study.settings.methods[trial.method].training == "folds":
            target = study.datasets[trial.target]
            rows = target.matrix(trial.metrics)
            folds = len(distinct(rows)[0] if study.settings.is_leak_free(trial.method) else rows)
            if 1 < folds < study.settings.folds:
                notes.add(f"{target.name} has {folds} folds, as it has too few rows for more.")
