"""What ingest tells the user. Datasets that are alike share one note."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from dq.ingestion import editions
from dq.phrases import some

_WIDTH = 100
_LISTED_DATASETS = 15
_MARGIN = " " * len("  identifiers  ")


def with_reasons(columns: Iterable[tuple[str, str]]) -> str:
    """Columns, gathered by their reasons.

    >>> with_reasons([("a", "text"), ("b", "a copy"), ("c", "text")])
    'a, c (text); b (a copy)'
    """
    by_reason = defaultdict(list)
    for name, reason in columns:
        by_reason[reason].append(name)
    return "; ".join(f"{some(names)} ({reason})" for reason, names in by_reason.items())


def paragraphs(datasets: Iterable[dict[str, Any]], *, wants_label: bool) -> Iterator[str]:
    """The roles of columns and the edition, each once, under the datasets that share it."""
    sharers = defaultdict(list)
    for dataset in datasets:
        for passage in (_roles(dataset, wants_label), *_edition(dataset)):
            sharers[passage].append(dataset["dataset"])
    passages = defaultdict(list)
    for passage, names in sharers.items():
        passages[tuple(names)].append(passage)
    for group, shared in passages.items():
        yield "\n".join([textwrap.fill(some(group, _LISTED_DATASETS), _WIDTH), *shared])


def _roles(dataset: dict[str, Any], wants_label: bool) -> str:
    label = "none, so the dataset is unlabelled" + "; --label names one" * wants_label
    if dataset["label"]:
        label = f"{dataset['label']}, defective if {dataset['positive']}"
    facts = {
        "label": label,
        "identifiers": some(dataset["identifiers"]) or "none",
        "size": dataset["size"] or "none; --size names one",
        "left out": with_reasons(zip(dataset["left_out"], dataset["reasons"], strict=True)),
    }
    return "\n".join(_titled(title, fact) for title, fact in facts.items() if fact)


def _edition(dataset: dict[str, Any]) -> Iterator[str]:
    """What holds for the whole edition, and then for this set alone."""
    if edition := dataset["edition"]:
        general = editions.NOTES.get(edition, dataset["edition_note"])
        yield _titled("edition", f"{edition}. {general}")
        if particular := dataset["edition_note"].removeprefix(general).strip():
            yield _titled("note", particular)


def _titled(title: str, fact: str) -> str:
    heading = f"  {title}".ljust(len(_MARGIN))
    return textwrap.fill(fact, _WIDTH, initial_indent=heading, subsequent_indent=_MARGIN)
