-- The name of everything in schema $1.
with objects as (
    select schema_name, table_name as object_name from duckdb_tables()
    union all
    select schema_name, view_name from duckdb_views()
    union all
    select schema_name, type_name from duckdb_types()
    union all
    select schema_name, sequence_name from duckdb_sequences()
    union all
    select schema_name, function_name from duckdb_functions()
)

select object_name
from objects
where schema_name = $1
order by object_name;
