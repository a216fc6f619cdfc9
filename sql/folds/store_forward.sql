-- The view $1 in $2 blocks of time, by the view of modules $3. A row with the metrics of an earlier
-- block's row would be tested after being trained on, so it is in no fold.
with timed as ( -- noqa: ST03
    select row_id, time from query_table($3)
    where row_id in (select row_id from query_table($1))
)

select row_id, 1 as repeat, fold
from main.forward_folds('timed', $2)
inner join main.row_groups($1) using (row_id)
qualify fold = min(fold) over (partition by group_id)
order by row_id;
