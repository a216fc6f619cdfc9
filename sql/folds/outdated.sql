-- The settings of each dataset whose table `folds` is gone.
select * from main.fold_settings
where dataset not in (
    select schema_name from duckdb_tables()
    where database_name = current_database() and table_name = 'folds'
)
order by dataset;
