"""Gray's three rules in Great Expectations, on pandas, from Parquet files."""

import sys

import great_expectations as gx
import pandas as pd
from great_expectations.expectations import ExpectColumnValuesToBeBetween

EXCESS = {
    "abs(halstead_length - num_operators - num_operands)": ["halstead_length", "num_operands"],
    "cyclomatic_complexity - num_operators - 1": ["cyclomatic_complexity"],
    "call_pairs - num_operators": ["call_pairs"],
}

context = gx.get_context(mode="ephemeral")
asset = context.data_sources.add_pandas("files").add_dataframe_asset("frame")
batches = asset.add_batch_definition_whole_dataframe("all")
violations = 0
for file in sys.argv[1:]:
    frame = pd.read_parquet(file)
    expectations = []
    for number, (excess, needed) in enumerate(EXCESS.items()):
        if all(name in frame and frame[name].any() for name in [*needed, "num_operators"]):
            frame[f"excess{number}"] = frame.eval(excess)
            expectations.append(
                ExpectColumnValuesToBeBetween(column=f"excess{number}", max_value=0)
            )
    suite = gx.ExpectationSuite(name="rules", expectations=expectations)
    results = batches.get_batch({"dataframe": frame}).validate(suite).results
    violations += sum(result.result["unexpected_count"] for result in results)
print(violations)
