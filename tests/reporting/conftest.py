import json
from types import SimpleNamespace

import pytest
from sklearn.naive_bayes import GaussianNB

import dq

COLUMN = "<script>window.ran=1</script>"
MODULE = "<script>window.ran=2</script><img src=x onerror='window.ran=2'>"
RULE = "<script>window.ran=3</script> costs $5 & is <b>bold</b>"
METHOD = r"<script>window.ran=4</script>$\x_{%&"


def _rows(size):
    """Two rows in eight repeat, and the first is too large."""
    rows = [(MODULE, 900, 9, 1, 1)]
    rows += [
        (f"C{size}_{i}", 7 * (i % 6) + i // 8 * size, i % 6, 3, int(i % 6 > 3)) for i in range(39)
    ]
    lines = (",".join(map(str, row)) for row in rows)
    return "\n".join([f"name,loc,wmc,{COLUMN},bug", *lines, ""])


def _sql_rule(description, predicate, **more):
    kwargs = {"unexpected_rows_query": f"select * from {{batch}} where {predicate}"}
    return {
        "type": "unexpected_rows_expectation",
        "description": description,
        "kwargs": kwargs,
    } | more


SUITE = [
    _sql_rule(RULE, "loc > 800", notes="![](notes.png) <script>window.ran=5</script>"),
    _sql_rule("holds", "loc < 0"),
    _sql_rule("only warns", "wmc > 8", severity="warning"),
    _sql_rule("can judge no row", "loc > null"),
    _sql_rule("is not SQL", f"{COLUMN} ("),
    {"type": COLUMN, "kwargs": {"column": [COLUMN]}},
    {"type": "expect_column_values_to_be_null", "kwargs": {"column": COLUMN}},
    {"type": "expect_column_values_to_be_between", "kwargs": {"column": "loc", "max_value": 800}},
    {
        "type": "expect_column_distinct_values_to_be_in_set",
        "kwargs": {"column": "wmc", "value_set": [1, 2]},
    },
    {"type": "expect_table_columns_to_match_ordered_list", "kwargs": {"column_list": [COLUMN]}},
]


@pytest.fixture(scope="session")
def audit(tmp_path_factory):
    """A report with every kind of page, from data and rules that are full of markup."""
    folder = tmp_path_factory.mktemp("audit")
    db, suite = folder / "audit.duckdb", folder / "my <rules>.json"
    for name, size in (("shop-1.0", 50), ("shop-2.0", 100), ("mill", 61), ("quay", 73)):
        (folder / f"{name}.csv").write_text(_rows(size))
    dq.ingest(sorted(folder.glob("*.csv")), db=db)
    suite.write_text(json.dumps({"name": COLUMN, "expectations": SUITE}))
    dq.validate("mill", suite=suite, db=db)
    dq.validate("mill", suite="nasa_integrity", db=db)
    dq.validate("mill", suite="ml_ready", db=db)
    dq.clean("mill", recipe="keep_defective", db=db)
    dq.leak_cost("mill", learner="naive_bayes", repeats=2, folds=2, db=db)
    dq.experiment(method=["cla", (METHOD, GaussianNB())], db=db)
    index = dq.report(folder / "site", db=db)
    texts = SimpleNamespace(column=COLUMN, module=MODULE, rule=RULE, method=METHOD)
    return SimpleNamespace(db=db, site=index.parent, texts=texts)
