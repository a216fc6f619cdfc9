-- Rows with a value over 100 times the 95th percentile of its metric, leaving zeros aside.
select
    dataset, count, metrics, query,
    100 * count / all_rows as percent,
    case when percent >= 2 then 'warning' else 'info' end as severity
from extreme_rows
inner join audited using (dataset);
