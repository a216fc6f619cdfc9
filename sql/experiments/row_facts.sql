-- What the view $1, the `modules` of dataset $2, says of each of "dq rows", in $3 blocks of time.
with chosen as materialized (
    select * from "dq rows"
    left join query_table($1) using (row_id)
),

blocks as (
    select distinct row_id, fold from main.forward_folds('chosen', $3)
)

select
    effort,
    bugs::double as bugs,
    coalesce(fold, 0)::bigint as block,
    epoch(case when count(time) over () > 0 then time else released end) as time
from chosen
left join blocks using (row_id)
inner join main.datasets on dataset = $2
order by place;
