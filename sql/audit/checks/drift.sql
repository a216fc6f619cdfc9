-- Metrics that have moved since the previous release by a medium Cliff's delta or more.
select
    drifts.dataset,
    related,
    count(*) as count,
    100 * count(*) / ours.all_metrics as percent,
    list(metric order by abs(delta) desc, metric asc) as metrics,
    case when percent >= 25 then 'warning' else 'info' end as severity,
    format(
        'select ''{1}'' as "its dataset", avg(columns({0})) from {2} '
        || 'union all by name select ''{3}'' as "its dataset", avg(columns({0})) from {4}',
        literals(metrics), related, theirs.prepared, drifts.dataset, ours.prepared
    ) as query
from drifts
inner join audited as ours on drifts.dataset = ours.dataset
inner join audited as theirs on related = theirs.dataset
-- In small releases chance alone gives such a delta.
where abs(delta) >= greatest(0.33, 4 * sqrt((1 / ours.all_rows + 1 / theirs.all_rows) / 3))
group by drifts.dataset, related, ours.all_metrics, ours.prepared, theirs.prepared;
