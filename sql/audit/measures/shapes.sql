-- The metrics of each of the datasets $1, and about how many rows it has.
with sizes as (
    select schema_name as dataset, estimated_size from duckdb_tables()
    where table_name = 'raw'
)

select
    dataset,
    coalesce(list(metric order by column_number) filter (where role = 'metric'), []),
    coalesce(max(estimated_size), 0)
from main.column_roles
left join sizes using (dataset)
where list_contains($1, dataset)
group by dataset
order by dataset;
