with gappy as (
    select dataset, list(metric order by gaps desc, metric asc) as metrics from metrics
    where gaps > 0
    group by dataset
)

select
    dataset, metrics,
    count(*) as count,
    100 * count(*) / all_rows as percent,
    case when percent >= 10 then 'warning' else 'info' end as severity,
    format(
        'select * from {0} where row_id in (from rows_with_gaps(''{0}''))', prepared
    ) as query
from modules
inner join audited using (dataset)
inner join gappy using (dataset)
semi join gappy_rows using (row_id)
group by dataset, metrics, all_rows, prepared;
