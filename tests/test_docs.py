"""The docs' examples run, their links lead somewhere, and they leave nothing out."""

import logging
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import dq
from dq.cli import app
from dq.database import views
from dq.validation import suites

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A comment above a block can say `not run`, `exits: N`, `file: NAME` or `needs: FOLDER` of DQ_DATA.
BLOCK = re.compile(r"(?:<!-- ([^\n]*) -->\n)?^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def text(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def examples(page):
    """Each block to run or save, with the `text` block after it, which shows what it prints."""
    blocks = BLOCK.findall(text(page))
    return [
        (note, language, code, after[2] if after[1] == "text" and language == "sh" else "")
        for (note, language, code), after in pairwise([*blocks, ("", "", "")])
        if note.startswith("file:") or (note != "not run" and language in ("sh", "sql", "python"))
    ]


def shell(line):
    return subprocess.run(["sh", "-ec", line], capture_output=True, text=True, check=True).stdout


def run_lines(code):
    """The exit status and output of each `dq` line. They run in this process, to start at once."""
    for line in code.replace("\\\n", "").splitlines():
        if not line.startswith("dq "):
            shell(line)
            continue
        command, file = re.fullmatch(r"dq (.*?)(?: > (\S+\.tex))?", line).groups()
        words = shell(rf"printf '%s\n' {command}").splitlines()
        done = CliRunner().invoke(app, words, catch_exceptions=False)
        if file:
            Path(file).write_text(done.stdout, encoding="utf-8")
        yield done.exit_code, done.stdout


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
@pytest.mark.posix
def test_the_examples_run_and_print_what_is_shown(page, sample, monkeypatch, caplog, request):
    monkeypatch.setenv("COLUMNS", "100")
    caplog.set_level(logging.INFO, "dq")
    names = {"__name__": "__example__"}
    for note, language, code, shown in examples(page):
        if note.startswith("needs:"):
            assert request.getfixturevalue("data") / note.removeprefix("needs:").strip()
        if note.startswith("file:"):
            file = Path(note.removeprefix("file:").strip())
            file.parent.mkdir(exist_ok=True)
            file.write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, names)
        elif language == "sql":
            assert len(dq.sql(code)) or page.name != "cookbook.md", code
        else:
            caplog.clear()
            statuses, outputs = zip(*run_lines(code), strict=True)
            assert set(statuses) == {int(note[6:] if note.startswith("exits:") else 0)}, code
            printed = "\n".join([*caplog.messages, *outputs]).splitlines()
            assert set(shown.splitlines()) - {"…"} <= set(map(str.rstrip, printed)), code
    for table in Path().glob("*.tex"):
        assert r"\bottomrule" in table.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", text(page))
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(target), re.MULTILINE)
            assert anchor in (re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings)


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text(PAGES[0])] == []


def test_every_command_and_option_is_documented_and_has_an_example():
    manual = "".join(map(text, PAGES))
    for name, command in typer.main.get_command(app).commands.items():
        assert f"`dq {name}" in text("commands.md")
        assert f"dq {name}" in command.epilog
        options = (parameter.opts[0] for parameter in command.params)
        assert [o for o in options if o.startswith("--") and not re.search(rf"{o}\b", manual)] == []


def test_every_python_name_is_documented():
    assert [name for name in dq.__all__ if f"`dq.{name}" not in text("python.md")] == []
    assert [name for name in dq.__all__ if not getattr(dq, name).__doc__] == []


def test_every_rule_is_documented():
    rules = (rule.name for suite in suites.shipped() for rule in suites.load(suite).rules)
    assert [rule for rule in rules if f"`{rule}`" not in text("rules.md")] == []


def test_every_sql_object_is_documented_and_has_a_comment(sample):
    for recipe in views.recipes():
        dq.clean("synth_rover", recipe=recipe)
    dq.folds("synth_rover")
    objects = dq.sql(
        """
        select table_name as name, comment from duckdb_tables() where not internal
        union select view_name, comment from duckdb_views() where not internal
        union select type_name, comment from duckdb_types() where not internal
        union select function_name, comment from duckdb_functions() where not internal
        """
    ).rows()
    assert len(objects) > 50
    assert [name for name, comment in objects if not comment] == []
    assert [name for name, _ in objects if not re.search(rf"`{name}\b", text("sql.md"))] == []
