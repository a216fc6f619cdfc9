PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint bench

demo: .venv/.dq
	$(BIN)/dq demo

test: .venv/.test .venv/duckdb-1.4
	DQ_OLD_SHELL=$(CURDIR)/.venv/duckdb-1.4/bin/duckdb $(BIN)/python -m pytest -n auto

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint sql benchmarks

bench: .venv/.bench
	$(BIN)/python benchmarks/run.py $(JOBS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.dq: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/.test .venv/.lint .venv/.bench: .venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	@touch $@

# The oldest shell that must open dq's files.
.venv/duckdb-1.4: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --target $@ 'duckdb-cli==1.4.*'
