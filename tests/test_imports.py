"""Imports point one way, and heavy libraries load only where they are used."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import dq

PACKAGE = Path(dq.__file__).parent

# A module may import from its own part and from parts on lower lines.
LAYERS = [
    {"__init__", "__main__"},
    {"cli"},
    {"demonstration"},
    {"reproduction"},
    {"reporting", "estimators"},
    {"experiments"},
    {"api"},
    {"leakage"},
    {"ingestion", "validation", "cleansing", "inventory", "exporting"},
    {"notes"},
    {"readers", "learners"},
    {"database"},
    {"comparison", "wording"},
    {"measures", "formats", "outputs"},
    {"errors", "progress", "table", "bundled"},
    {"phrases", "spelling", "defaults", "column_options"},
]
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
