-- The columns of the file of the dataset $1, in its order. $2 is its raw table.
select
    stored.column_name,
    roles.metric,
    stored.data_type not in ('VARCHAR', 'BOOLEAN') as is_number,
    datasets.sha256 is null or datasets.source ilike '%.parquet' as has_types
from pragma_table_info($2) as stored (position, column_name, data_type)
inner join main.datasets on datasets.dataset = $1
left join main.column_roles as roles
    on datasets.dataset = roles.dataset and stored.column_name = roles.column_name
where stored.column_name <> 'row_id'
order by stored.position;
