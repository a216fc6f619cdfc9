-- Everything that options can change about the datasets $1.
select
    dataset, project, label, positive, size, identifiers, released, module_columns, time_column,
    time_format, effort_sql, column_name, role, metric
from main.datasets
inner join main.column_roles using (dataset)
where list_contains($1, dataset)
order by dataset, column_number;
