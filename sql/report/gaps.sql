select
    metric,
    gaps as missing_values
from main.metric_gaps('prepared')
where gaps > 0
order by gaps desc, metric asc
limit 10;
