select
    dataset,
    count(*) as count,
    100 * count(*) / all_metrics as percent,
    list(metric order by metric) as metrics,
    case when percent = 100 then 'critical' when percent >= 25 then 'warning' else 'info' end
        as severity,
    format('select * from constant_metrics(''{}'')', prepared) as query
from metrics
inner join audited using (dataset)
where is_constant
group by dataset, all_metrics, prepared;
