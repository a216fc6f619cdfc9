import pytest

from dq import database

OWN, SHARED, DISTANT = ["same project"], ["module names"], ["related projects"]


@pytest.fixture(scope="module")
def previous():
    """`previous(pairs)` of (later, earlier, evidence): each dataset's previous releases."""
    with database.scratch() as con:

        def ask(pairs, usable="true"):
            con.execute(
                "create or replace table pairs as select unnest(?, recursive := true)",
                [[{"dataset": a, "related": b, "earlier": b, "evidence": e} for a, b, e in pairs]],
            )
            return con.sql(
                "with known as (from earlier_releases('pairs')), "
                f"usable as (from known where {usable}) "
                "select dataset, earlier from previous_releases('usable', 'known') order by all"
            ).fetchall()

        yield ask


def test_the_previous_release_is_the_latest_of_those_that_may_be_used(previous):
    pairs = [("b", "a", OWN), ("c", "a", OWN), ("c", "b", OWN)]
    assert previous(pairs) == [("b", "a"), ("c", "b")]
    assert previous(pairs, "earlier <> 'b'") == [("b", "a"), ("c", "a")]
    assert previous(pairs, "dataset = 'c'") == [("c", "b")]


def test_where_the_order_is_partly_known_each_that_may_be_the_latest_is_previous(previous):
    assert previous([("c", "a", OWN), ("c", "b", OWN)]) == [("c", "a"), ("c", "b")]


def test_shared_code_makes_a_release_only_of_a_dataset_that_is_alone_in_its_project(previous):
    assert previous([("b", "a", OWN), ("b", "library", SHARED)]) == [("b", "a")]
    assert previous([("b", "a", SHARED), ("b", "far", DISTANT)]) == [("b", "a")]
