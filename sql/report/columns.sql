select
    column_name as "column",
    role,
    metric,
    reason
from main.column_roles
where dataset = current_schema()
order by column_number;
