"""What a user must know about an experiment's data: what was left out, and what filled in."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from dq.errors import DqError
from dq.phrases import counted, listed
from dq.progress import log

Key = TypeVar("Key")

_SMALL_POOL = 50


class Notes:
    """Sentences that are kept to be stored, and said once: as warnings, or within an error."""

    def __init__(self) -> None:
        self.all: list[str] = []
        self._said = 0

    def add(self, note: str) -> None:
        if note not in self.all:
            self.all.append(note)

    def say(self) -> None:
        """Warn of what is new."""
        for note in self.all[self._said :]:
            log.warning("%s", note)
        self._said = len(self.all)

    def error(self, headline: str) -> DqError:
        """An error that gives as its reasons the notes that are not yet said."""
        return DqError("\n".join([headline, *self.all[self._said :]]))

    def small_pools(self, pools: Iterable[tuple[str, int]]) -> None:
        """From pairs of a target and the rows that a method learned from, those with too few."""
        small = {f"{name} ({counted(n, 'row')})": None for name, n in pools if n < _SMALL_POOL}
        if small:
            self.add(
                f"The pool of rows to learn from is too small to trust for {listed(list(small))}. "
                "`dq ingest` loads more datasets."
            )

    def left_out(self, reasons: Iterable[tuple[str, str]]) -> None:
        """From pairs of a dataset and why it is left out, one note for each reason."""
        for reason, datasets in _grouped((reason, name) for name, reason in reasons).items():
            self.add(f"Left out {listed(datasets)}: {reason}.")

    def no_result(self, failures: Iterable[tuple[str, str, str]]) -> None:
        """From triples of a dataset, a method and why it has no result, as few notes as can be."""
        targets = _grouped(((method, reason), name) for name, method, reason in failures)
        methods = _grouped(
            (f"on {listed(names)}: {reason}", method) for (method, reason), names in targets.items()
        )
        for rest, names in methods.items():
            self.add(f"No result for {listed(names)} {rest}.")


def _grouped(pairs: Iterable[tuple[Key, str]]) -> dict[Key, list[str]]:
    groups: dict[Key, dict[str, None]] = defaultdict(dict)
    for key, value in pairs:
        groups[key][value] = None
    return {key: list(values) for key, values in groups.items()}
