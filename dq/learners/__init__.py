"""The prediction methods, on NumPy arrays: one row a module, one column a metric, no gaps."""
