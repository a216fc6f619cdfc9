"""The one module that imports Great Expectations: to run rules, and to render Data Docs."""

import contextlib
import html
import json
import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import great_expectations as gx
import jinja2
import pandas as pd
from great_expectations.core import ExpectationSuiteValidationResult, ExpectationValidationResult
from great_expectations.core.suite_parameters import build_suite_parameters
from great_expectations.data_context.data_context.context_factory import set_context
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.execution_engine.pandas_execution_engine import PandasExecutionEngine
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
from great_expectations.expectations.row_conditions import PassThroughCondition
from great_expectations.render.renderer import page_renderer
from great_expectations.render.view.view import DefaultJinjaSectionView

from dq.errors import DqError
from dq.validation.suites import Rule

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


@contextlib.contextmanager
def faults_of_a_rule() -> Iterator[None]:
    """It and pandas raise a dozen kinds of error for a rule that they cannot use."""
    try:
        # Standard output is for results alone.
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except Exception as error:
        raise DqError(" ".join(str(error).split())) from error


def with_parameters(kwargs: dict[str, Any], parameters: Mapping[str, Any]) -> dict[str, Any]:
    """An expectation's arguments, with a value in the place of each `$PARAMETER`."""
    with faults_of_a_rule():
        return dict(as_json(build_suite_parameters(kwargs, dict(parameters))[0]))


def as_json(content: Any) -> Any:
    return gx.util.convert_to_json_serializable(content)


def parse(rule: Rule) -> tuple[Any, str | None]:
    """The expectation less its row condition, and that in the language of `DataFrame.query`."""
    with faults_of_a_rule():
        expectation: Any = ExpectationConfiguration(**rule.expectation).to_domain_obj()
        if not (condition := getattr(expectation, "row_condition", None)):
            return expectation, None
        bare = expectation.copy(update={"row_condition": None, "condition_parser": None})
        if isinstance(condition, PassThroughCondition):
            return bare, condition.pass_through_filter
        return bare, PandasExecutionEngine().condition_to_filter_clause(condition)


def validate(expectation: Any, frame: pd.DataFrame) -> tuple[bool, dict[str, Any]]:
    """Whether the frame meets the expectation, and the complete result."""
    context, rows = _frames()
    set_context(context)  # The caller may have made one of their own since.
    with faults_of_a_rule():
        batch = rows.get_batch({"dataframe": frame})
        outcome = batch.validate(expectation, result_format="COMPLETE")
    if message := _exception_message(outcome.exception_info):
        raise DqError(message)
    return bool(outcome.success), outcome.result


@cache
def _frames() -> tuple[Any, Any]:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("dq").add_dataframe_asset("view")
    return context, asset.add_batch_definition_whole_dataframe("rows")


def _exception_message(info: dict[str, Any]) -> str | None:
    """It hides an error in the result: at the top, or under the metric that raised it."""
    reports = [info] if "raised_exception" in info else info.values()
    return next((str(r["exception_message"]) for r in reports if r["raised_exception"]), None)


def results_docs(rows: Sequence[dict[str, Any]], status: str, suite_link: str) -> str:
    """The body of the Data Docs page of one run, from its rows of `validation_results`."""
    first, passed = rows[0], sum(row["status"] == "pass" for row in rows)
    evaluated = sum(row["status"] != "skipped" for row in rows)
    stored = [_stored_result(row) for row in rows]
    results = ExpectationSuiteValidationResult(
        success=status == "pass",
        results=stored,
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
    page = page_renderer.ValidationResultsPageRenderer().render(results).to_json_dict()
    for section in page["sections"][1:]:
        # A section is about one column or the whole table, and has a line for each of its results.
        own = [result for result in stored if result.meta["section"] == section["section_name"]]
        for cells, result in zip(section["content_blocks"][-1]["table"], own, strict=True):
            _mark(cells, result.meta)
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
    page = renderer.render(suite).to_json_dict()
    names = {
        "content_block_type": "table",
        "header_row": ["Rule", "Severity", "Description"],
        "table": [[row["rule"], row["severity"], row["description"] or ""] for row in rows],
        "styling": {"classes": ["table-responsive"], "body": {"classes": ["table", "table-sm"]}},
    }
    page["sections"][0]["content_blocks"].append(names)
    return _html(page)


def _mark(cells: list[Any], facts: dict[str, Any]) -> None:
    """Add the rule's name. Its icons come from another host, with none for `skipped` or `warn`."""
    cells[0] = _text(facts["status"], styling={"classes": ["mark", facts["status"]]})
    if facts["name"]:
        said = cells[1] if isinstance(cells[1], list) else [cells[1]]
        cells[1] = [_text(facts["name"], tag="div", styling={"classes": ["h6"]}), *said]
    cells[2] = facts["note"] or cells[2]


def _text(text: str, **look: Any) -> dict[str, Any]:
    template = {"template": "$text", "params": {"text": text}, **look}
    return {"content_block_type": "string_template", "string_template": template}


def _stored_result(row: dict[str, Any]) -> ExpectationValidationResult:
    """`note` takes the place of the observed value: why a rule did not run, or what it found."""
    configuration, result = _configuration(row), json.loads(row["result"] or "{}")
    is_shown = row["example_row_ids"] or result.get("observed_value") is not None
    note = None if is_shown else row["detail"]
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
        meta={
            "status": row["status"],
            "note": note,
            "name": row["rule"] if row["rule"] != configuration.description else None,
            "section": configuration.kwargs.get("column", "Table-Level Expectations"),
        },
    )


def _configuration(row: dict[str, Any]) -> ExpectationConfiguration:
    """The stored expectation or, if it is not a valid one, a stand-in that bears its name."""
    rule = Rule(row["rule_number"], json.loads(row["expectation"]))
    # Notes are Markdown, which could link to anything.
    kwargs = {name: value for name, value in rule.kwargs.items() if name != "notes"}
    try:
        with faults_of_a_rule():
            stored = ExpectationConfiguration(rule.expectation["type"], kwargs)
            stored.description = rule.description or None
            stored.to_domain_obj()
    except DqError:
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
