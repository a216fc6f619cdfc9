-- Against the related dataset, of those that are not later, that has most of its modules.
with counts as (
    select dataset, related, comparison, count(*) as count from unchanged
    where comparison = 'not_of_history'
    group by all
)

select
    dataset, related, count,
    100 * count / all_rows as percent,
    case when percent >= 50 then 'warning' else 'info' end as severity,
    format(
        'select * from unchanged_modules(''{}'', ''{}'', {})', dataset, related, literals(metrics)
    ) as query
from counts
inner join comparisons using (dataset, related, comparison)
inner join pairs using (dataset, related)
inner join audited using (dataset)
where earlier is distinct from dataset and not is_copy and percent >= 5
qualify row_number() over (partition by dataset order by count desc, age desc, related asc) = 1;
