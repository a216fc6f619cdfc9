-- The metrics of dataset $1, and the columns that a view may carry along but that must never be
-- features. A second label to learn from, $2, is one of those whatever its role.
with roles as (
    select *, role = 'metric' and lower(column_name) <> lower(coalesce($2, '')) as is_feature
    from main.column_roles
    where dataset = $1
)

select
    coalesce(list(metric order by column_number) filter (where is_feature), []) as metrics,
    coalesce(list(lower(coalesce(metric, column_name))) filter (where not is_feature), []) as barred
from roles;
