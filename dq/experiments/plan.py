"""Which datasets take part, and what each method is given for each target."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from dq.errors import DqError
from dq.experiments import copies, pools
from dq.experiments.design import Design
from dq.experiments.methods import Training
from dq.experiments.rows import DatasetRows
from dq.learners.coding import distinct
from dq.notes.experiments import RunNotes, because
from dq.phrases import listed
from dq.spelling import command


@dataclass(frozen=True)
class Trial:
    """One method on one target, which is known by its place among the datasets."""

    target: int
    method: str
    metrics: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Study:
    """All that a worker needs: the design, and each dataset's arrays once."""

    design: Design
    datasets: Sequence[DatasetRows]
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


def usable(loaded: Sequence[DatasetRows], design: Design, notes: RunNotes) -> list[DatasetRows]:
    """The distinct datasets with labelled rows and the metrics asked for. The others are named."""
    known = {metric for each in loaded for metric in each.columns}
    reasons = {each.name: _objection(each, design) for each in loaded}
    notes.left_out((name, reason) for name, reason in reasons.items() if reason)
    kept = [each for each in loaded if not reasons[each.name]]
    if not kept:
        if lacking := [m for m in design.metrics or () if known and m not in known]:
            example = command("sql", f"describe {loaded[0].name}.prepared")
            raise DqError(f"No dataset has the metric {lacking[0]}. {example} lists those of one.")
        raise notes.error("No dataset is left for the experiment.")
    kept = copies.each_once(kept, notes)
    notes.unlabelled_rows({each.name: each.unlabelled for each in kept})
    return kept


def trials(study: Study, notes: RunNotes) -> list[Trial]:
    """Each method on each target where it can run. The rest are named, with the reason."""
    design, planned, failures = study.design, [], []
    offers = [frozenset(each.columns) for each in study.datasets]
    # A metric that the view drops from every dataset stays dropped.
    in_a_view = frozenset().union(*(each.in_view for each in study.datasets))
    for target, modules in enumerate(study.datasets):
        shared: dict[Training, tuple[str, ...]] = {}
        own = design.metrics or tuple(m for m in modules.columns if m in modules.in_view)
        for name, method in design.methods.items():
            metrics: tuple[str, ...]
            if method.sees == "size":
                metrics = () if modules.size is None else (str(modules.dataset.size),)
                reason = "size"
            elif method.training is None or method.training == "folds":
                metrics, reason = own, "metrics"
            else:
                if method.training not in shared:
                    shared[method.training] = pools.shared_metrics(
                        design.metrics or [m for m in modules.columns if m in in_a_view],
                        {offers[i] for i in study.sources(target, method.training)},
                    )
                metrics, reason = shared[method.training], method.training
            if metrics or method.sees == "nothing":
                planned.append(Trial(target, name, metrics))
            else:
                failures.append((modules.name, name, because(reason, design.view)))
    _note_pools(study, planned, notes)
    _note_gaps(study, planned, notes)
    notes.fewer_folds(_fewer_folds(study, planned))
    notes.no_result(failures)
    return planned


def _objection(modules: DatasetRows, design: Design) -> str | None:
    if not modules.dataset.is_labelled or (modules.unlabelled and not len(modules.defective)):
        return because("unlabelled")
    if not len(modules.defective):
        return because("empty", design.view)
    if lacking := [metric for metric in design.metrics or () if metric not in modules.columns]:
        return because("lacks_metrics", listed(lacking))
    if design.needs_both_classes and len(set(modules.defective)) == 1:
        return because("one_class", "every" if modules.defective[0] else "no")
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
    notes.gaps_filled(gaps)


def _fewer_folds(study: Study, planned: Sequence[Trial]) -> Iterator[tuple[str, int]]:
    for trial in planned:
        if (method := study.design.methods[trial.method]).training == "folds":
            target = study.datasets[trial.target]
            rows = target.matrix(trial.metrics)
            folds = len(rows if method.allow_overlap else distinct(rows)[0])
            if 1 < folds < study.design.folds:
                yield target.name, folds
