"""What a user must know about an experiment's data: what was left out, and what filled in."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from dq.errors import DqError
from dq.phrases import counted, listed
from dq.progress import log
from dq.spelling import command, option

Key = TypeVar("Key")

_SMALL_POOL = 50

_REASONS = {
    "unlabelled": "no label",
    "empty": "no row in the view {}",
    "lacks_metrics": "no values of {}",
    "one_class": "{} module is defective, and a score needs both classes",
    "copy": "a copy of {}, which would count twice",
    "own_project": "the file's own project",
    "other_metrics": "too few of the file's metrics",
    "size": "no metric is known to be the size (see {size} in {ingest})",
    "metrics": "no metric is left in the view {}",
    "other_projects": "the experiment has no other project with the same metrics to learn from",
    "previous_release": "the experiment has no earlier release with the same metrics to learn from",
    "given": "no training dataset that is left has the same metrics",
    "no_time": "its rows have no time (see {time} in {ingest})",
    "synthetic": "synthetic, and so kept apart from real data",
    "earlier_releases": "the experiment has no earlier release with the same metrics to learn from",
}
_POOLS = {
    "other_projects": "other projects",
    "earlier_releases": "earlier releases",
    "previous_release": "the previous release",
    "given": "the datasets given",
}
_OWN_ROWS = {
    "folds": "a dataset's own rows in {} folds",
    "forward": "a dataset's own past",
    "bootstrap": "a bootstrap sample",
}


def because(reason: str, *facts: object) -> str:
    """Why a dataset is left out, or a method has no result on it."""
    return _REASONS[reason].format(
        *facts, size=option("size"), time=option("time"), ingest=command("ingest")
    )


class RunNotes:
    """Sentences that are kept to be stored, and said once: as warnings, or within an error."""

    def __init__(self) -> None:
        self.all: list[str] = []
        self._said = 0

    def say(self) -> None:
        """Warn of what is new."""
        for note in self.all[self._said :]:
            log.warning("%s", note)
        self._said = len(self.all)

    def error(self, headline: str) -> DqError:
        """An error that gives as its reasons the notes that are not yet said."""
        return DqError("\n".join([headline, *self.all[self._said :]]))

    def left_out(self, reasons: Iterable[tuple[str, str]]) -> None:
        """From pairs of a dataset and why it is left out, one note for each reason."""
        for reason, datasets in _grouped((reason, name) for name, reason in reasons).items():
            self.all.append(f"Left out {listed(datasets)}: {reason}.")

    def no_result(self, failures: Iterable[tuple[str, str, str]]) -> None:
        """From triples of a dataset, a method and why it has no result, as few notes as can be."""
        targets = _grouped(((method, reason), name) for name, method, reason in failures)
        methods = _grouped(
            (f"on {listed(names)}: {reason}", method) for (method, reason), names in targets.items()
        )
        self.all += (f"No result for {listed(names)} {rest}." for rest, names in methods.items())

    def unlabelled_rows(self, rows: Mapping[str, int]) -> None:
        self._counts("Rows with no label are left out", rows)

    def undated_rows(self, rows: Mapping[str, int]) -> None:
        self._counts("Going forward, rows with no time are neither tested nor learned from", rows)

    def shuffled_in_time(self, datasets: Sequence[str]) -> None:
        if datasets:
            self.all.append(
                f"Models learn from the future in {listed(datasets, most=3)}, whose rows have a "
                f"time. That raises scores: leave out {option('split')} to go forward."
            )

    def chosen_by_labels(self, view: str | None, datasets: Sequence[str]) -> None:
        if datasets:
            self.all.append(
                f"The view {view} drops test rows whose labels conflict, in "
                f"{listed(datasets, most=3)}. They are the hardest, so scores rise, even on "
                f"shuffled labels. Leave out {option('view')} to test on them too."
            )

    def later_training(self, datasets: Sequence[str]) -> None:
        if datasets:
            self.all.append(f"Models learn from the future: {listed(datasets)} is a later release.")

    def later_labels(self, datasets: Sequence[str]) -> None:
        if datasets:
            self.all.append(
                f"Models learn from the future: the labels of {listed(datasets)} rest on fixes "
                "that also label the release to be tested. Train on an older one."
            )

    def waiting_for_labels(self) -> None:
        self.all.append(
            "A mined label rests on later fixes, so a model learns only from releases and changes "
            "that are old enough for theirs to have been known."
        )

    def one_project(self) -> None:
        self.all.append(
            "All the datasets hold the same code (see related_datasets), so none is another "
            "project to learn from."
        )

    def unordered(self, pairs: Sequence[tuple[str, str]]) -> None:
        if pairs:
            self.all.append(
                f"The names do not tell which is the earlier of {' and '.join(pairs[0])}"
                f"{f' ({len(pairs)} such pairs)' * (len(pairs) > 1)}, so neither learns from the "
                f"other. Give each its date with {option('released')} in {command('ingest')}."
            )

    def gaps_filled(self, gaps: Mapping[str, int], *, goes_forward: bool = False) -> None:
        early = " (with a time, that of its first block)" * goes_forward
        self._counts(f"Missing and infinite values get their dataset's median{early}", gaps)

    def fewer_folds(self, folds: Iterable[tuple[str, int]]) -> None:
        self.all += (
            f"{name} has {count} folds, as it has too few rows for more."
            for name, count in dict.fromkeys(folds)
        )

    def narrowed_pool(self, targets: Sequence[str], metrics: int, apart: Sequence[str]) -> None:
        self.all.append(
            f"For {listed(targets, most=2)}, the training data from other projects "
            f"has {counted(metrics, 'shared metric')}."
            + (f" Left out of it, for lack of them: {listed(apart)}." if apart else "")
        )

    def equal_rows_held_out(self, counts: Iterable[int]) -> None:
        if some := sorted(filter(None, set(counts))):
            span = f"{some[0]:,} to " * (len(some) > 1) + f"{some[-1]:,}"
            self.all.append(
                f"Training rows that equal a test row are left out: {span} for a dataset, "
                "as overlap_rows shows in CSV and JSON."
            )

    def small_pools(self, pools: Iterable[tuple[str, int]]) -> None:
        """From pairs of a target and the rows that a method learned from, those with too few."""
        small = {f"{name} ({counted(n, 'row')})": None for name, n in pools if n < _SMALL_POOL}
        if small:
            self.all.append(
                f"The training data is too small to trust for {listed(list(small))}. "
                f"{command('ingest')} loads more datasets."
            )

    def _counts(self, fact: str, counts: Mapping[str, int]) -> None:
        if some := [f"{name} ({count:,})" for name, count in counts.items() if count]:
            self.all.append(f"{fact}: {listed(some)}.")


def protocol(
    trials: Iterable[tuple[str | None, str | None, int]], folds: int, view: str | None
) -> None:
    """One line, from the training, the split and the target of each trial."""
    given = list(trials)
    ways = [
        _OWN_ROWS[str(split)].format(folds) if training == "folds" else _POOLS[training]
        for training, split, _ in given
        if training
    ]
    forward = {target for _, split, target in given if split == "forward"}
    log.info(
        f"Protocol: learning from {listed([*dict.fromkeys(ways)]) or 'nothing'}"
        + f", forward in {folds} blocks of time on {counted(len(forward), 'dataset')}"
        * bool(forward)
        + f"; testing on {f'the view {view}' if view else 'the rows that stages 1 to 4 keep'}."
    )


def reusing(results: int) -> None:
    if results:
        log.info("Reusing %s stored results of this experiment.", f"{results:,}")


def stored_as(number: int) -> None:
    log.info("Stored as experiment %d.", number)


def not_stored(lost: int, results: int, error: Exception) -> None:
    if lost:
        log.warning("%s results were not stored. %s", "Some" if lost < results else "These", error)


def no_worker_yet() -> None:
    log.warning("Waiting for a worker to join the scheduler.")


def _grouped(pairs: Iterable[tuple[Key, str]]) -> dict[Key, list[str]]:
    groups: dict[Key, dict[str, None]] = defaultdict(dict)
    for key, value in pairs:
        groups[key][value] = None
    return {key: list(values) for key, values in groups.items()}
