"""What ingest tells the user. Datasets that are alike share one note."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from dq.phrases import counted, listed, some
from dq.progress import log
from dq.spelling import command, option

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


def doubts_on_label(dataset: str, column: str, is_by_position: bool, has_clean_rows: bool) -> None:
    if is_by_position:
        log.warning(
            f"{dataset}: {column} is taken for the label because it is the last column and says "
            f"yes or no. If that is wrong, use {option('label')} or {option('label', False)}."
        )
    if not has_clean_rows:
        update = f'update {dataset}.raw set "{column}" = 0 where "{column}" is null'
        log.warning(
            f"{dataset}: no row is clean, so nothing can be learned from it or scored on it. A "
            f"blank {column} is unknown. If it means clean, run {command('sql', update)}."
        )


def no_effort(layout: str | None, error: Exception) -> None:
    log.warning(f"The layout {layout} gives no effort here; {option('effort')} does. {error}")


def not_metrics(dataset: str, columns: str) -> None:
    log.warning(
        f"{dataset}: going by their values, these are not metrics: {columns}. "
        f"{option('keep')} overrules that."
    )


def split(name: str, columns: Sequence[str], parts: int, *, is_optional: bool) -> None:
    whole = f" {option('by', False)} keeps it whole." if is_optional else ""
    log.info(f"{name}: split by {listed(columns)} into {counted(parts, 'dataset')}.{whole}")


def one_part(origin: str, rows: int, of_rows: int, level: str | None, project: str | None) -> None:
    which = " and ".join(
        filter(None, [project and f"project {project}", level and f"level {level}"])
    )
    log.info(f"{origin}: took {rows:,} of its {of_rows:,} rows, those of {which or 'one kind'}.")


def several_releases(dataset: str, column: str, remedy: str) -> None:
    log.warning(
        f"{dataset}: {column} holds several releases, but no column names the modules, so it stays "
        f"one dataset and its folds mix the releases. {remedy} makes a dataset of each."
    )


def parts_gone(datasets: Sequence[str]) -> None:
    if datasets:
        log.warning(f"Removed {some(datasets)}, which the file no longer gives.")


def ingested_by_older_dq(dataset: str) -> None:
    log.info(
        f"{dataset} was ingested by an older dq. Add {option('replace', True)} to have its time, "
        "level and roles worked out anew."
    )


def options_kept(dataset: str, options: Mapping[str, Any]) -> None:
    spelt = [
        option(name, None if isinstance(each, dict) else each)
        for name, value in options.items()
        for each in (value if isinstance(value, list) else [value])
    ]
    if spelt:
        log.info(f"{dataset} keeps its options: {', '.join(spelt)}")


def edits_discarded(datasets: Sequence[str]) -> None:
    if datasets:
        log.warning(f"Replacing {some(datasets)} discards the edits that were made to raw.")


def edits_kept(datasets: Sequence[str], remedy: str) -> None:
    log.warning(f"{some(datasets)} was edited, so it stays as it is. To replace it, {remedy}.")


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
    effort = dataset["effort"] or ""
    facts = {
        "layout": dataset["layout"],
        "label": label,
        "identifiers": some(dataset["identifiers"]) or "none",
        "module": " + ".join(dataset["module"])
        + f" (a {dataset['level']})" * bool(dataset["module"] and dataset["level"]),
        "time": dataset["time"],
        "size": dataset["size"] or f"none; {option('size')} names one",
        "effort": None if re.fullmatch(r'"[^"]*"', effort) else effort,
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
