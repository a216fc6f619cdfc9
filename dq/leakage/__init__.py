"""Test rows that were also training rows: counting them, and folds that have none."""
