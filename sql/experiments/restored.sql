-- `prepared` ($1) with the fill of stage 3, for the metrics that a view has dropped.
with modules as (
    select * from query_table($1)
    union all by name
    select null as decision_density, null as decision_count
    where false
)

select * replace (
    coalesce(decision_density, case when decision_count = 0 then 0 end) as decision_density
)
from modules;
