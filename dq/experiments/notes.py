"""What a user must know about an experiment's data: what was left out, and what filled in."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from dq.progress import log

Key = TypeVar("Key")


class Notes:
    """Sentences that are said once, as they arise, and kept to be stored."""

    def __init__(self, *, aloud: bool = True) -> None:
        self.said: list[str] = []
        self._aloud = aloud

    def add(self, note: str) -> None:
        if note not in self.said:
            self.said.append(note)
            if self._aloud:
                log.warning("%s", note)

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


def listed(names: Sequence[str], most: int = 20) -> str:
    """Names in a sentence.

    >>> listed(["a"]), listed(["a", "b", "c"]), listed(["a", "b", "c"], most=1)
    ('a', 'a, b and c', 'a and 2 more')
    """
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _grouped(pairs: Iterable[tuple[Key, str]]) -> dict[Key, list[str]]:
    groups: dict[Key, dict[str, None]] = defaultdict(dict)
    for key, value in pairs:
        groups[key][value] = None
    return {key: list(values) for key, values in groups.items()}
