"""Ranking the modules of a file that has no labels."""
