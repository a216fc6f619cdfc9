select
    dataset,
    defective as count,
    100 * defective / "rows" as percent,
    case when percent >= 90 then 'critical' else 'warning' end as severity
from main.cleansing_summary
where percent > 50 and dataset in ?;
