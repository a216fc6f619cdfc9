-- Each metric of each dataset of "dq batch", with the stage of Gray's that drops it, if one does.
select
    "its dataset",
    metric,
    case when is_constant then 1 when same_as is not null then 2 end as stage,
    case when stage is null then gaps end as gaps
from main.metric_faults_by_dataset('"dq batch"')
