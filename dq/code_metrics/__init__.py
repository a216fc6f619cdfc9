"""Metrics of source code, from its bytes alone. `measuring` is the way in."""
