"""The shipped suites in plain Great Expectations, with no code of dq's."""

import json
import re
from pathlib import Path

import great_expectations as gx
import pytest
from sqlalchemy import event
from sqlalchemy.engine import Engine
from sqlalchemy.engine.cursor import FullyBufferedCursorFetchStrategy

import dq
from dq import bundled
from dq.validation import suites


def plain_suite(name):
    content = json.loads((bundled.EXPECTATIONS / f"{name}.json").read_bytes())
    return gx.ExpectationSuite(**content), content


@pytest.mark.parametrize("name", suites.shipped())
def test_a_shipped_suite_loads_with_nothing_lost(name):
    suite, content = plain_suite(name)
    assert suite.to_json_dict()["expectations"] == content["expectations"]


def test_the_example_in_the_docs_counts_what_dq_counts(sample):
    page = (Path(__file__).parents[2] / "docs/rules.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {}
    exec(example, names)
    ours = dq.validate("synth_lander", suite="nasa_integrity")
    assert names["violations"] == dict(ours.select("rule", "violations").rows())
    assert any(names["violations"].values())


@pytest.fixture
def buffered_cursors():
    """Great Expectations fetches after releasing the connection, which DuckDB does not allow."""

    def buffer(conn, cursor, statement, parameters, context, executemany):
        if cursor.description:
            context.cursor_fetch_strategy = FullyBufferedCursorFetchStrategy(cursor)

    event.listen(Engine, "after_cursor_execute", buffer)
    yield
    event.remove(Engine, "after_cursor_execute", buffer)


def test_its_own_engine_counts_the_same_violations(nasa, buffered_cursors):
    ours = dq.validate(["jm1", "mc1", "pc5"], suite="nasa_integrity")
    context = gx.get_context(mode="ephemeral")
    source = context.data_sources.add_sql("dq", connection_string=f"duckdb:///{nasa}")
    for (name,), expected in ours.group_by("dataset"):
        asset = source.add_query_asset(name, query=f"select * from {name}.nasa_integrity")
        batch = asset.add_batch_definition_whole_table("all").get_batch()
        results = batch.validate(plain_suite("nasa_integrity")[0]).results
        theirs = {r.expectation_config.meta["rule"]: r.result["observed_value"] for r in results}
        assert theirs == dict(expected.select("rule", "violations").fill_null(0).rows())
    assert ours.filter(dataset="jm1")["violations"].to_list() == [139, 1146, None]
