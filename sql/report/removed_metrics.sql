select
    stage,
    reason,
    count(*) as metrics,
    concat(array_to_string(min(metric, 40), ', '), case when metrics > 40 then ', …' end) as named
from removed_metrics
group by stage, reason
order by stage;
