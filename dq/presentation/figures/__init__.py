"""Figures, each a function from a result to a Matplotlib figure."""
