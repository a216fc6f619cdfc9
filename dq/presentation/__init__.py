"""Results for a reader: tables in each format, pages and figures. Nothing here decides a result."""
