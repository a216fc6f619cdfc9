-- One metric ranks the rows better than any model of code is known to, allowing for chance.
select
    dataset, schema,
    count(*) as count,
    100 * count(*) / all_metrics as percent,
    list(metric order by auc desc, metric asc) as metrics,
    max(auc) as best,
    case when best >= 0.99 then 'critical' else 'warning' end as severity,
    format('select row_id, {}, defective from {} order by 2', identifiers(metrics), prepared)
        as query,
    format('select * exclude ({}) from {}', identifiers(metrics), prepared) as kept
from sampled_metrics
inner join audited using (dataset)
where auc - sqrt(auc * (1 - auc) / rare_rows) >= 0.95
group by dataset, all_metrics, schema, prepared;
