"""Static HTML pages of what the database holds. They run no script and load nothing."""
