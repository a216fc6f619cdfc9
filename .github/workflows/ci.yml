name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make lint

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      DQ_DATA: ${{ github.workspace }}/dq-data
      # For the files that the tests themselves write.
      PYTHONUTF8: "1"
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --constraint constraints.txt --editable '.[test]'
      - uses: actions/cache@v4
        with:
          path: dq-data
          key: data-${{ runner.os }}-${{ hashFiles('data/collections.csv') }}
      # Tests that need other data, or a program that is not installed, skip.
      - name: Download the collections
        run: |
          for name in nasa_mdp jureczko jira aeeem relink softlab; do
            dq ingest --collection "$name" --db "$RUNNER_TEMP/$name-download.duckdb"
          done
      - run: python -m pytest -n auto
