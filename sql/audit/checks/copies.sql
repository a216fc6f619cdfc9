-- Of a dataset and its copy, the finding goes to the smaller, or else to the later by name.
select
    ours.dataset,
    min(related) as original,
    ours.all_rows as count,
    null::double as percent,
    'warning' as severity,
    format('select * from related_datasets where dataset = ''{}'' and is_copy', ours.dataset)
        as query
from pairs
inner join audited as ours on pairs.dataset = ours.dataset
inner join audited as theirs on related = theirs.dataset
where
    is_copy
    and (theirs.all_rows, theirs.all_metrics, ours.dataset)
    > (ours.all_rows, ours.all_metrics, related)
group by ours.dataset, ours.all_rows;
