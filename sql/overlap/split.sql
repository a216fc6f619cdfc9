-- Each row of the view $2, and whether it is seen in the view $1. Both have the same metrics.
with both_sides as ( -- noqa: ST03
    select * replace (-row_id as row_id) from query_table($1)
    union all by name
    select * from query_table($2)
),

-- Training rows have the negative ids, so one of them leads any group that holds one.
shared as (
    select
        row_id,
        first_row_id < 0 as is_seen_in_metrics,
        min(row_id) over (partition by first_row_id, defective) < 0 as has_equal_label
    from main.twins('both_sides')
)

select
    row_id,
    is_seen_in_metrics is true as is_seen_in_metrics,
    if(defective is null, null, has_equal_label is true) as is_seen
from query_table($2)
left join shared using (row_id);
