-- The names of everything in each of the schemas $1 that is not empty.
with objects as (
    select database_name, schema_name, table_name as object_name from duckdb_tables()
    union all
    select database_name, schema_name, view_name from duckdb_views()
    union all
    select database_name, schema_name, type_name from duckdb_types()
    union all
    select database_name, schema_name, sequence_name from duckdb_sequences()
    union all
    select database_name, schema_name, function_name from duckdb_functions()
)

select schema_name, list(object_name order by object_name) as object_names
from objects
where database_name = current_database() and list_contains($1, schema_name)
group by schema_name
order by schema_name;
