"""Gray's three rules in pointblank, on Polars, from Parquet files. Prints all violations."""

import sys

import pointblank as pb
import polars as pl

RULES = [
    pl.col("halstead_length") == pl.col("num_operators") + pl.col("num_operands"),
    pl.col("cyclomatic_complexity") <= pl.col("num_operators") + 1,
    pl.col("call_pairs") <= pl.col("num_operators"),
]

violations = 0
for file in sys.argv[1:]:
    frame = pl.read_parquet(file)
    plan = pb.Validate(frame)
    for rule in RULES:
        if all(name in frame and frame[name].max() for name in rule.meta.root_names()):
            plan = plan.col_vals_expr(rule)
    if plan.validation_info:
        violations += sum(plan.interrogate().n_failed().values())
print(violations)
