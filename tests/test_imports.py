"""Imports point one way, and heavy libraries load only where they are used."""

import ast
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import dq

PACKAGE = Path(dq.__file__).parent

# A module may import from its own part and from parts on lower lines.
LAYERS = [
    {"__init__", "__main__"},
    {"cli"},
    {"presentation"},
    {"reproduction", "prediction", "estimators"},
    {"experiments", "auditing", "cleansing"},
    {"leakage", "analysis", "validation"},
    {"mining"},
    {"ingestion", "inventory", "exporting"},
    {"notes"},
    {"readers", "learners", "code_metrics"},
    {"database"},
    {"comparison"},
    {"measures", "outputs"},
    {"errors", "progress", "bundled", "column_options"},
    {"phrases", "spelling", "defaults", "scratch_folders"},
]
WORKFLOWS = set().union(*LAYERS[3:8])
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts}


def imports():
    """Each import in the package, as the importing file, its part and the imported module."""
    for file in PACKAGE.rglob("*.py"):
        part = file.relative_to(PACKAGE).with_suffix("").parts[0]
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((file, part, prefix + alias.name) for alias in node.names)


def test_imports_point_down_the_layers():
    upward = [
        f"{file.relative_to(PACKAGE)} imports {module}"
        for file, part, module in imports()
        if module.startswith("dq.")
        and (target := module.split(".")[1]) not in (part, "__version__")
        if LEVEL[target] <= LEVEL[part] and LEVEL[part] > 0
    ]
    assert upward == []


def test_learners_and_measures_know_arrays_alone():
    used = {
        module.split(".")[0]
        for _, part, module in imports()
        if part in ("learners", "measures", "comparison")
    }
    assert "numpy" in used
    assert not used & {"duckdb", "polars"}


def test_one_module_imports_great_expectations():
    files = {file.name for file, _, module in imports() if module.startswith("great_expectations")}
    assert files == {"gx.py"}


@pytest.mark.parametrize(
    "command", ["--help", "list", "clean", "validate --suite nasa_integrity", "folds", "ingest"]
)
def test_everyday_commands_load_no_heavy_library(sample, command):
    arguments = [sys.executable, "-X", "importtime", "-m", "dq", *command.split()]
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"pandas", "scipy", "sklearn", "numba", "great_expectations"}


def test_help_imports_no_library_of_data():
    arguments = [sys.executable, "-X", "importtime", "-m", "dq", "experiment", "--help"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "polars", "duckdb"}


def test_workflows_leave_their_sentences_to_the_notes():
    logging = {f for f, part, module in imports() if part in WORKFLOWS and module.endswith("log")}
    assert [file for file in logging if re.search(r"\blog\.\w+\(", file.read_text("utf-8"))] == []


def nodes(kind):
    for file in PACKAGE.rglob("*.py"):
        tree = ast.parse(file.read_bytes())
        yield from ((file, node) for node in ast.walk(tree) if isinstance(node, kind))


def test_no_two_classes_share_a_name():
    names = Counter(node.name.lstrip("_") for _, node in nodes(ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_error_outside_the_command_line_spells_a_flag():
    spelt = [
        ast.unparse(node)
        for file, node in nodes(ast.Raise)
        if file.parent.name != "cli" and re.search(r"[ '`]--[a-z]", ast.unparse(node))
    ]
    assert spelt == []
