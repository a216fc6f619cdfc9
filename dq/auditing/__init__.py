"""Everything that is wrong with some datasets, worst first."""
