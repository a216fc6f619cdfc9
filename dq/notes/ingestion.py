"""What ingest tells the user. Datasets that are alike share one note."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from dq.phrases import some
from dq.progress import log
from dq.spelling import option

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


def loading_sample() -> None:
    log.info("Loading the bundled sample. It is synthetic: no result on it is a finding.")


def how_read(dataset: str, remarks: Iterable[str]) -> None:
    for remark in remarks:
        log.info("%s: %s", dataset, remark)


def skipped(error: Exception) -> None:
    log.warning("Skipped %s", error)


def last_column_is_label(dataset: str, column: str) -> None:
    log.warning(
        f"{dataset}: {column} is taken for the label because it is the last column and says yes "
        f"or no. If that is wrong, use {option('label')} or {option('label', False)}."
    )


def not_metrics(dataset: str, columns: str) -> None:
    log.warning(
        f"{dataset}: going by their values, these are not metrics: {columns}. "
        f"{option('keep')} overrules that."
    )


def several_projects(dataset: str, column: str) -> None:
    log.warning(
        f"{dataset}: {column} names several projects, but a dataset counts as one. Split the file "
        "before a cross-project experiment, or the pool may hold the target's project."
    )


def names_need_quotes(datasets: Sequence[str]) -> None:
    if datasets:
        log.info('In SQL, put quotes around %s: from "%s".clean', some(datasets), datasets[0])


def named_like_database(dataset: str) -> None:
    log.warning(
        f"{dataset} is also the name of the database. dq does not mind, but the DuckDB shell needs "
        f"the name twice: {dataset}.{dataset}.clean"
    )


def decisions(ingested: pl.DataFrame, editions: Mapping[str, str], *, wants_label: bool) -> None:
    """The roles of columns and the edition, each once, under the datasets that share it."""
    sharers = defaultdict(list)
    for dataset in ingested.to_dicts():
        if dataset["status"] == "unchanged":
            continue
        for passage in (_roles(dataset, wants_label), *_edition(dataset, editions)):
            sharers[passage].append(dataset["dataset"])
    passages = defaultdict(list)
    for passage, names in sharers.items():
        passages[tuple(names)].append(passage)
    for group, shared in passages.items():
        log.info("\n".join([textwrap.fill(some(group, _LISTED_DATASETS), _WIDTH), *shared]))


def _roles(dataset: dict[str, Any], wants_label: bool) -> str:
    label = "none, so the dataset is unlabelled" + f"; {option('label')} names one" * wants_label
    if dataset["label"]:
        label = f"{dataset['label']}, defective if {dataset['positive']}"
    facts = {
        "label": label,
        "identifiers": some(dataset["identifiers"]) or "none",
        "size": dataset["size"] or f"none; {option('size')} names one",
        "left out": with_reasons(zip(dataset["left_out"], dataset["reasons"], strict=True)),
    }
    return "\n".join(_titled(title, fact) for title, fact in facts.items() if fact)


def _edition(dataset: dict[str, Any], editions: Mapping[str, str]) -> Iterator[str]:
    """What holds for the whole edition, and then for this set alone."""
    if edition := dataset["edition"]:
        general = editions.get(edition, dataset["edition_note"])
        yield _titled("edition", f"{edition}. {general}")
        if particular := dataset["edition_note"].removeprefix(general).strip():
            yield _titled("note", particular)


def _titled(title: str, fact: str) -> str:
    heading = f"  {title}".ljust(len(_MARGIN))
    return textwrap.fill(fact, _WIDTH, initial_indent=heading, subsequent_indent=_MARGIN)
