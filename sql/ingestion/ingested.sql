-- What dq made of the datasets $1, in that order.
with marked as (
    select *, role in ('left out', 'second label') as is_left_out from main.column_roles
),

roles as (
    select
        dataset,
        count(*) filter (role = 'metric') as metrics,
        list(column_name order by column_number) filter (is_left_out) as left_out,
        list(reason order by column_number) filter (is_left_out) as reasons
    from marked
    group by dataset
)

select
    dataset,
    project,
    roles.metrics,
    counts.rows,
    counts.defective,
    label,
    positive,
    size,
    identifiers,
    coalesce(left_out, []) as left_out,
    coalesce(reasons, []) as reasons,
    edition,
    edition_note,
    layout,
    level,
    coalesce(module_columns, []) as module,
    time_column as time,
    effort_sql as effort,
    released
from main.datasets
inner join roles using (dataset)
inner join main.cleansing_summary as counts using (dataset)
where list_contains($1, dataset)
order by list_position($1, dataset);
