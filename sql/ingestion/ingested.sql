-- What dq made of the datasets $1, in that order.
with roles as (
    select
        dataset,
        count(*) filter (role = 'metric') as metrics,
        list(column_name order by column_number) filter (role = 'left out') as left_out,
        list(reason order by column_number) filter (role = 'left out') as reasons
    from main.column_roles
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
    edition_note
from main.datasets
inner join roles using (dataset)
inner join main.cleansing_summary as counts using (dataset)
where list_contains($1, dataset)
order by list_position($1, dataset);
