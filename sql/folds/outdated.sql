-- The settings of each dataset whose table `folds` is gone.
with stored as (
    select schema_name from duckdb_tables()
    where database_name = current_database() and table_name = 'folds'
)

select * from main.fold_settings
where dataset not in (select schema_name from stored)
order by dataset;
