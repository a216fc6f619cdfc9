"""What ingest tells the user. Datasets that are alike share one note."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

_WIDTH = 100
_LISTED = 6
_MARGIN = " " * len("  identifiers  ")


def some(words: Sequence[str]) -> str:
    """The first few words, and how many more there are.

    >>> some(list("abcdefgh"))
    'a, b, c, d, e, f and 2 more'
    """
    more = f" and {len(words) - _LISTED} more" if len(words) > _LISTED else ""
    return ", ".join(words[:_LISTED]) + more


def with_reasons(columns: Iterable[tuple[str, str]]) -> str:
    """Columns, gathered by their reasons.

    >>> with_reasons([("a", "text"), ("b", "a copy"), ("c", "text")])
    'a, c (text); b (a copy)'
    """
    by_reason = defaultdict(list)
    for name, reason in columns:
        by_reason[reason].append(name)
    return "; ".join(f"{some(names)} ({reason})" for reason, names in by_reason.items())


def paragraphs(datasets: Iterable[dict[str, Any]]) -> Iterator[str]:
    """The roles of columns and the edition, once for each group of datasets that share them."""
    alike = defaultdict(list)
    for dataset in datasets:
        alike[tuple(_lines(dataset))].append(dataset["dataset"])
    for lines, names in alike.items():
        yield "\n".join([textwrap.fill(some(names), _WIDTH), *lines])


def _lines(dataset: dict[str, Any]) -> Iterator[str]:
    facts = {
        "label": f"{dataset['label']}, defective if {dataset['positive']}"
        if dataset["label"]
        else "none, so the dataset is unlabelled; --label names one",
        "identifiers": some(dataset["identifiers"]) or "none",
        "size": dataset["size"] or "none; --size names one",
        "left out": with_reasons(zip(dataset["left_out"], dataset["reasons"], strict=True)),
        "edition": dataset["edition"] and f"{dataset['edition']}. {dataset['edition_note']}",
    }
    for title, fact in facts.items():
        if fact:
            heading = f"  {title}".ljust(len(_MARGIN))
            yield textwrap.fill(fact, _WIDTH, initial_indent=heading, subsequent_indent=_MARGIN)
