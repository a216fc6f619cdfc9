-- The metrics that the first step of AutoSpearman drops. Nearly all metrics of code follow size,
-- so this tells no dataset from another, and is never more than information.
select
    dataset,
    count(*) as count,
    100 * count(*) / all_metrics as percent,
    list(metric order by metric) as metrics,
    'info' as severity,
    format(
        'select row_id, {} from {}',
        identifiers(list_sort(list_distinct(list(metric) || list(correlate)))), prepared
    ) as query
from sampled_metrics
inner join audited using (dataset)
where correlate is not null
group by dataset, all_metrics, prepared;
