-- As `gray_summary` for each dataset of "dq batch", which has no metric that stage 3 or 4 reads.
-- The metrics that stages 1 and 2 drop tell no two rows apart, so stage 5 may read them too.
insert into main.cleansing_summary by name
with checked as ( -- noqa: ST03
    select
        "its dataset",
        defective,
        null as breaks_halstead_length,
        null as breaks_mccabe_bound,
        null as breaks_call_pair_bound
    from "dq batch"
),

-- Without the metrics, one of which may be named `reason`.
owners as (
    select row_id, "its dataset" from "dq batch"
),

gone as ( -- noqa: ST03
    select "its dataset", defective, 5 as stage, reason
    from main.find_twins('"dq batch"')
    inner join owners using (row_id)
    where reason is not null
),

fates as ( -- noqa: ST03
    select *, gaps as gaps_left from "dq metric fates"
)

select * rename ("its dataset" as dataset)
from main.stage_counts_by_dataset('checked', 'gone', 'fates')
order by dataset;
