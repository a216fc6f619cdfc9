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
    "earlier_releases": "the experiment has no earlier release with the same metrics to learn from",
}


def because(reason: str, *facts: object) -> str:
    """Why a dataset is left out, or a method has no result on it."""
    return _REASONS[reason].format(*facts, size=option("size"), ingest=command("ingest"))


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

    def gaps_filled(self, gaps: Mapping[str, int]) -> None:
        self._counts("Missing and infinite values get their dataset's median", gaps)

    def fewer_folds(self, folds: Iterable[tuple[str, int]]) -> None:
        self.all += (
            f"{name} has {count} folds, as it has too few rows for more."
            for name, count in dict.fromkeys(folds)
        )

    def narrowed_pool(self, targets: Sequence[str], metrics: int, apart: Sequence[str]) -> None:
        self.all.append(
            f"For {listed(targets, most=2)}, the pool (the other projects' rows, to learn from) "
            f"has {counted(metrics, 'shared metric')}."
            + (f" Left out of it, for lack of them: {listed(apart)}." if apart else "")
        )

    def equal_rows_held_out(self, counts: Iterable[int]) -> None:
        if some := sorted(filter(None, set(counts))):
            span = f"{some[0]:,} to " * (len(some) > 1) + f"{some[-1]:,}"
            self.all.append(
                "Pools (the rows to learn from) leave out those that equal a row of the target: "
                f"{span}, as overlap_rows shows in CSV and JSON."
            )

    def small_pools(self, pools: Iterable[tuple[str, int]]) -> None:
        """From pairs of a target and the rows that a method learned from, those with too few."""
        small = {f"{name} ({counted(n, 'row')})": None for name, n in pools if n < _SMALL_POOL}
        if small:
            self.all.append(
                f"The pool of rows to learn from is too small to trust for {listed(list(small))}. "
                f"{command('ingest')} loads more datasets."
            )

    def _counts(self, fact: str, counts: Mapping[str, int]) -> None:
        if some := [f"{name} ({count:,})" for name, count in counts.items() if count]:
            self.all.append(f"{fact}: {listed(some)}.")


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
