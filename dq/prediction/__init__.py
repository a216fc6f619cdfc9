"""Ranking the modules of a file that has no labels, or the files of a git repository."""
