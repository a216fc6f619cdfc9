"""Writes what audit_pandas.py starts from: a Parquet file of each dataset, and `audit.json`."""

import json
import sys
from pathlib import Path

import duckdb

con = duckdb.connect(sys.argv[1], read_only=True)
pairs = con.sql(
    "select dataset, related, earlier, list_contains(evidence, 'same project') "
    "from related_datasets order by all"
).fetchall()
older = [(a, b) for a, b, earlier, is_release in pairs if is_release and earlier == b]
facts = {}
for (name,) in con.sql("select dataset from datasets order by all").fetchall():
    roles = con.execute(
        "select column_name, role, metric, kind from column_roles where dataset = ?", [name]
    ).fetchall()
    second = [f', is_defective(raw."{c}") as second' for c, role, *_ in roles if "second" in role]
    con.sql(
        f"select prepared.*, modules.module, modules.time {''.join(second)} from {name}.prepared "
        f"join {name}.modules using (row_id) join {name}.raw using (row_id) order by row_id"
    ).to_parquet(f"audit_{name}.parquet")
    facts[name] = {
        "file": f"audit_{name}.parquet",
        "related": {b: earlier == a for a, b, earlier, _ in pairs if a == name},
        "previous": max(
            (b for a, b in older if a == name),
            key=lambda b: sum(a == b for a, _ in older),
            default=None,
        ),
    } | {kind: [m for *_, m, k in roles if k == kind] for kind in ("history", "surroundings")}
Path("audit.json").write_text(json.dumps(facts))
