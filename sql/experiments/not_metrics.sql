-- Columns of raw that a user's view may carry along, but that must never be features.
select dataset, list(lower(column_name)) as column_names
from main.column_roles
where role <> 'metric'
group by dataset;
