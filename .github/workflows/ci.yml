name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v4
      # The test data is not dq's to distribute. docs/architecture.md says what the archive holds.
      - name: Fetch the test data
        env:
          ARCHIVE: ${{ vars.DQ_TEST_DATA_URL }}
        run: curl --fail --silent --show-error --location "$ARCHIVE" | tar -xz -C "$RUNNER_TEMP"
      - run: git config --global --add safe.directory '*'
      - run: DQ_DATA="$RUNNER_TEMP/data" .ci/run
