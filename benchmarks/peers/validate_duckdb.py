"""Gray's three rules as one hand-written query on a dataset's raw table: the limit."""

import sys

import duckdb

QUERY = f"""
select
    count_if(halstead_length <> num_operators + num_operands)
    + count_if(cyclomatic_complexity > num_operators + 1)
    + count_if(call_pairs > num_operators)
from {sys.argv[2]}.raw
"""
print(duckdb.connect(sys.argv[1], read_only=True).sql(QUERY).fetchall()[0][0])
