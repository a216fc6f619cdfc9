"""Running Great Expectations suites on the views of datasets."""
