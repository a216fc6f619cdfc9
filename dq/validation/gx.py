"""The one module that imports Great Expectations."""

import contextlib
import json
import re
import sys
from collections.abc import Sequence
from functools import cache
from typing import Any

import great_expectations as gx
import pandas as pd
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

from dq.validation.conditions import GuardedFrame
from dq.validation.suites import Rule
from dq.validation.verdict import EXAMPLES, Verdict

_ABSENT = re.compile(r'The column "(.+)" in BatchData does not exist')
_OUTSIDE_SCHEMA = re.compile(r'"\$\w*[Rr]ef": "[^#]|"\$?id": "\w+:')


def run(rules: Sequence[Rule], frame: pd.DataFrame) -> dict[int, Verdict]:
    """The verdict of each rule on a view's rows, by its number."""
    if frame.empty:
        return {rule.number: Verdict("skipped", detail="no rows") for rule in rules}
    batch = _frames().get_batch({"dataframe": GuardedFrame(frame)})
    return {rule.number: _run(rule, batch, frame) for rule in rules}


@cache
def _frames() -> Any:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("dq").add_dataframe_asset("view")
    return asset.add_batch_definition_whole_dataframe("rows")


def _run(rule: Rule, batch: Any, frame: pd.DataFrame) -> Verdict:
    if _OUTSIDE_SCHEMA.search(json.dumps(rule.kwargs)):
        return Verdict("error", detail="A JSON schema may not refer to another file or address.")
    try:
        expectation = ExpectationConfiguration(**rule.expectation).to_domain_obj()
        # Standard output is for results alone.
        with contextlib.redirect_stdout(sys.stderr):
            outcome = batch.validate(expectation, result_format="COMPLETE")
    except Exception as error:  # It raises a dozen kinds for a suite that it cannot use.
        return Verdict("error", detail=" ".join(str(error).split()))

    if message := _exception_message(outcome.exception_info):
        if absent := _ABSENT.search(message):
            return Verdict("skipped", detail=f"no column {absent[1]}")
        return Verdict("error", detail=message)
    return _judge(bool(outcome.success), outcome.result, frame)


def _exception_message(info: dict[str, Any]) -> str | None:
    """It hides an error in the result: at the top, or under the metric that raised it."""
    reports = [info] if "raised_exception" in info else info.values()
    return next((str(r["exception_message"]) for r in reports if r["raised_exception"]), None)


def _judge(success: bool, result: dict[str, Any], frame: pd.DataFrame) -> Verdict:
    checked = result.get("element_count")
    if checked is not None:
        checked -= result.get("missing_count") or 0
    if checked == 0:
        return Verdict("skipped", detail="no value to check")

    row_ids = frame["row_id"].loc[result.get("unexpected_index_list") or []].tolist()
    brief = {key: value for key, value in result.items() if not key.endswith(("_list", "_query"))}
    brief["partial_unexpected_list"] = (result.get("partial_unexpected_list") or [])[:EXAMPLES]
    brief = gx.util.convert_to_json_serializable(brief)
    examples = zip(row_ids, brief["partial_unexpected_list"], strict=False)
    detail = "; ".join(f"row {row_id}: {value}" for row_id, value in examples)
    if "observed_value" in brief:
        detail = f"observed {brief['observed_value']}"
    return Verdict(
        "pass" if success else "fail",
        violations=result.get("unexpected_count"),
        checked_rows=checked,
        example_row_ids=row_ids[:EXAMPLES] or None,
        detail=detail or None,
        result=brief,
        row_ids=row_ids,
    )
