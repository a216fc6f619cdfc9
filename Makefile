PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

# Tests that take under a minute and compile little.
QUICK := dq/ingestion dq/readers tests/test_imports.py tests/test_streams.py \
	$(addprefix tests/readers/test_,$(addsuffix .py,arff delimited frames json workbooks)) \
	tests/ingestion/test_exports.py \
	tests/validation/test_validate.py::test_a_warning_fails_a_run_only_when_asked_to

# The tests start hundreds of processes, and each would compile dq anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick lint bench

demo: $(VENV)/.dq
	$(BIN)/dq demo

test: $(VENV)/.test $(VENV)/duckdb-1.5
	DQ_OLD_SHELL=$(abspath $(VENV))/duckdb-1.5/duckdb_cli/duckdb $(BIN)/python -m pytest -n auto --dist worksteal

quick: $(VENV)/.test
	$(BIN)/python -m pytest -n auto $(QUICK)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint sql benchmarks

bench: $(VENV)/.bench
	$(BIN)/python benchmarks/run.py $(JOBS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.dq: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.bench: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	@touch $@

# The oldest shell that must open dq's files.
$(VENV)/duckdb-1.5: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --target $@ 'duckdb-cli==1.5.0'
