"""The one module that imports Great Expectations: to run rules, and to render Data Docs."""

import contextlib
import html
import json
import logging
import re
import sys
from collections.abc import Sequence
from functools import cache
from typing import Any

import great_expectations as gx
import jinja2
import pandas as pd
from great_expectations.core import ExpectationSuiteValidationResult, ExpectationValidationResult
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
from great_expectations.render.renderer import page_renderer
from great_expectations.render.renderer.content_block.validation_results_table_content_block import (  # noqa: E501
    ValidationResultsTableContentBlockRenderer,
)
from great_expectations.render.view.view import DefaultJinjaSectionView

from dq.validation.conditions import GuardedFrame
from dq.validation.suites import Rule
from dq.validation.verdict import EXAMPLES, Verdict

_ABSENT = re.compile(r'The column "(.+)" in BatchData does not exist')
_OUTSIDE_SCHEMA = re.compile(r'"\$\w*[Rr]ef": "[^#]|"\$?id": "\w+:')

VERSION = gx.__version__
# Its own versions of these need scripts from other hosts.
_TEMPLATES = {
    "collapse.j2": "<details><summary>"
    "{{ content_block.collapse_toggle_link | render_content_block }}</summary>"
    "{{ content_block.collapse | render_content_block }}</details>",
    "graph.j2": "",
}

# Where a renderer fails on a rule that did not run, it logs a traceback and leaves that cell blank.
logging.getLogger("great_expectations.render").setLevel(logging.CRITICAL)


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
    if brief.get("observed_value") is not None:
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


def results_docs(rows: Sequence[dict[str, Any]], status: str, suite_link: str) -> str:
    """The body of the Data Docs page of one run, from its rows of `validation_results`."""
    first, passed = rows[0], sum(row["status"] == "pass" for row in rows)
    evaluated = sum(row["status"] != "skipped" for row in rows)
    results = ExpectationSuiteValidationResult(
        success=status == "pass",
        results=[_stored_result(row) for row in rows],
        suite_name=first["suite"],
        statistics={
            "evaluated_expectations": evaluated,
            "successful_expectations": passed,
            "unsuccessful_expectations": evaluated - passed,
            "success_percent": 100 * passed / evaluated if evaluated else None,
        },
        meta={
            "great_expectations_version": VERSION,
            "run_id": {"run_name": "dq validate", "run_time": str(first["validated_at"])},
            "batch_spec": {"data_asset_name": f"{first['dataset']}.{first['view_name']}"},
        },
    )
    columns = {
        "class_name": "ValidationResultsColumnSectionRenderer",
        "table_renderer": {"module_name": __name__, "class_name": _MarkedRows.__name__},
    }
    page = page_renderer.ValidationResultsPageRenderer(columns).render(results).to_json_dict()
    header = page["sections"][0]["content_blocks"][0]["subheader"]["string_template"]
    header["params"] |= {"success": status, "html_success_icon": ""}
    header["styling"]["params"]["success"] = {"classes": ["mark", status]}
    header["styling"]["params"]["expectation_suite_name"]["attributes"]["href"] = suite_link
    return _html(page)


def suite_docs(rows: Sequence[dict[str, Any]]) -> str:
    """The body of the Data Docs page of the suite that gave these rows of `validation_results`."""
    _frames()  # A suite cannot be made without a context.
    suite = gx.ExpectationSuite(rows[0]["suite"], [_configuration(row) for row in rows])
    renderer: Any = page_renderer.ExpectationSuitePageRenderer()
    return _html(renderer.render(suite).to_json_dict())


class _MarkedRows(ValidationResultsTableContentBlockRenderer):
    """Its icons come from another host, and there are none for `skipped` and `warn`."""

    @classmethod
    def _process_content_block(
        cls, content_block: Any, has_failed_evr: Any, render_object: Any = None
    ) -> None:
        super()._process_content_block(content_block, has_failed_evr, render_object)
        for cells, result in zip(content_block.table, render_object, strict=True):
            status, note = result.meta["status"], result.meta["note"]
            mark = {"template": status, "styling": {"classes": ["mark", status]}}
            cells[0] = {"content_block_type": "string_template", "string_template": mark}
            cells[2] = note or cells[2]


def _stored_result(row: dict[str, Any]) -> ExpectationValidationResult:
    """`note` takes the place of the observed value: why a rule did not run, or what it found."""
    configuration, result = _configuration(row), json.loads(row["result"] or "{}")
    note = None if result or row["example_row_ids"] else row["detail"]
    if row["example_row_ids"]:
        result = {
            "element_count": row["checked_rows"],
            "unexpected_count": row["violations"],
            "unexpected_percent": 100 * row["violations"] / row["checked_rows"],
            "partial_unexpected_list": [row["detail"]],
        }
    elif result:
        result = {key: result[key] for key in ("observed_value", "details") if key in result}
    elif configuration.type == "expect_table_columns_to_match_ordered_list":
        result = {"observed_value": []}  # The page orders its sections by this, run or not.
    return ExpectationValidationResult(
        success=row["status"] == "pass",
        expectation_config=configuration,
        result={"observed_value": row["violations"]} | result,
        meta={"status": row["status"], "note": note},
    )


def _configuration(row: dict[str, Any]) -> ExpectationConfiguration:
    """The stored expectation or, if it is not a valid one, a stand-in that bears its name."""
    rule = Rule(row["rule_number"], json.loads(row["expectation"]))
    # Notes are Markdown, which could link to anything.
    kwargs = {name: value for name, value in rule.kwargs.items() if name != "notes"}
    try:
        with contextlib.redirect_stdout(sys.stderr):
            stored = ExpectationConfiguration(rule.expectation["type"], kwargs)
            stored.description = rule.description or None
            stored.to_domain_obj()
    except Exception:
        stand_in = {"unexpected_rows_query": "from {batch}"}
        return ExpectationConfiguration(
            "unexpected_rows_expectation", stand_in, description=rule.name
        )
    return stored


def _html(page: dict[str, Any]) -> str:
    return "".join(
        _view().render({"section": _escaped(section), "section_loop": {"index": number}})
        for number, section in enumerate(page["sections"], start=1)
    )


@cache
def _view() -> Any:
    view: Any = DefaultJinjaSectionView()
    view.env.loader = jinja2.ChoiceLoader([jinja2.DictLoader(_TEMPLATES), view.env.loader])
    view.env.auto_reload = False
    return view


def _escaped(content: Any) -> Any:
    """Its view escapes a template's parameters if they are text, and nothing else."""
    if isinstance(content, list | tuple):
        return [_escaped(item) for item in content]
    if not isinstance(content, dict):
        return html.escape(content) if isinstance(content, str) else content
    escaped = {html.escape(str(key)): _escaped(value) for key, value in content.items()}
    if "template" in content and "params" in content:
        escaped["params"] = {name: str(value) for name, value in content["params"].items()}
    return escaped
