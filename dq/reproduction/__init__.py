"""Two papers' tables and figures, computed afresh and set beside the published ones."""
