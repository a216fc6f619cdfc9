"""Building datasets from their `prepared` views: rules, stages, counts, hashes and samples."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from dq import defaults
from dq.database import batches, definitions, scripts, stored_folds, views
from dq.database.batches import Batch
from dq.database.connection import Connection
from dq.database.modules_view import create_modules
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.progress import log
from dq.spelling import command

Enums = dict[str, list[str]]

_METRICS_SAMPLED = 70
_GRAY = f"recipes/{defaults.RECIPE}"


def build(con: Connection, names: Sequence[str]) -> None:
    """Build the rule views and Gray's stages, then whatever else each dataset had been given."""
    built = {name: definitions.parts(con, name) for name in names}
    for name in names:
        if built[name]:
            definitions.drop(con, name)
        create_modules(con, name)
        views.build_rules(con, name)
    con.execute("delete from main.cleansing_summary where dataset in ?", [names])
    for batch in batches.of(con, names, is_alone=_is_read_by_name):
        with batches.held(con, batch) as rows:
            _take_samples(con, batch, rows)
            summarised = {} if _is_read_by_name(batch.metrics) else _summarise(con, batch, rows)
        for name in batch.offsets:
            enums = summarised.get(name)
            definitions.create(con, name, defaults.RECIPE, scripts.text(_GRAY), enums)
            if not enums:
                summary = f"select ? as dataset, * from {quoted(name, 'gray_summary')}"
                con.execute(f"insert into main.cleansing_summary by name {summary}", [name])
            views.record_hashes(con, name)
            if built[name]:
                _restore_recipes(con, name, built[name])
                stored_folds.outdate(con, name)


def take_samples(con: Connection, names: Sequence[str]) -> None:
    """Store what `related_datasets` needs to know of the modules of datasets that are not built."""
    for batch in batches.of(con, names):
        with batches.held(con, batch) as rows:
            _take_samples(con, batch, rows)


def _take_samples(con: Connection, batch: Batch, rows: str) -> None:
    names, metrics = [*batch.offsets], batch.metrics[:_METRICS_SAMPLED]
    con.execute("delete from main.code_samples where dataset in ?", [names])
    with batches.temporary(con, quoted("dq batch modules"), batch.modules, batch) as modules:
        scripts.rows(con, "related/take_samples.sql", names, metrics, rows, modules)


def _summarise(con: Connection, batch: Batch, rows: str) -> dict[str, Enums]:
    """Store the counts of each dataset that has rows, and give the columns that its stages keep."""
    query = scripts.text("datasets/metric_fates.sql")
    with batches.temporary(con, quoted("dq metric fates"), query, batch) as fates:
        scripts.rows(con, "datasets/summarise_batch.sql")
        found = con.execute(f'select "its dataset", metric, stage from {fates}').fetchall()
    dropped: dict[str, dict[str, int | None]] = defaultdict(dict)
    for name, metric, stage in found:
        dropped[name][metric] = stage
    _, *columns = con.sql(f"from {rows}").columns
    return {
        name: {
            "stage1_column": [column for column in columns if stages.get(column) != 1],
            "stage2_column": [column for column in columns if not stages.get(column)],
        }
        for name, stages in dropped.items()
    }


def _is_read_by_name(metrics: list[str]) -> bool:
    """Whether stage 3 or 4 may read one of these. Such a dataset needs its own views to count."""
    return not _words_of_stages().isdisjoint(metric.lower() for metric in metrics)


@cache
def _words_of_stages() -> set[str]:
    paths = (_GRAY, "rules/gray_rules.sql", "rules/nasa_integrity.sql")
    return {word for path in paths for word in re.findall(r"\w+", scripts.code(scripts.text(path)))}


def _restore_recipes(con: Connection, name: str, parts: dict[str, str | None]) -> None:
    for recipe, own_sql in parts.items():
        if recipe == defaults.RECIPE:
            continue
        try:
            views.create_recipe(con, name, recipe, own_sql)
        except DqError as error:
            # It may read a table of the user's that is gone, which must not lock them out.
            log.warning("%s\nMend it, and run %s again.", error, command("clean", recipe=recipe))
