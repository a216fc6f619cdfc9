-- What the view $1, the `modules` of dataset $2, says of each of "dq rows", in $3 blocks of time.
with chosen as materialized (
    select * from "dq rows"
    left join query_table($1) using (row_id)
),

blocks as (
    select distinct row_id, fold from main.forward_folds('chosen', $3)
),

dated as (
    select
        chosen.*,
        case when count(time) over () > 0 then time else released end as moment,
        -- A mined label rests on later fixes. A file does not say when its labels became known.
        case
            when dataset in (select dataset from main.git_datasets) then main.label_window()
            else to_days(0)
        end as wait
    from chosen
    inner join main.datasets on dataset = $2
)

select
    effort,
    bugs::double as bugs,
    coalesce(fold, 0)::bigint as block,
    epoch(moment) as time,
    epoch(moment + wait) as labelled_at
from dated
left join blocks using (row_id)
order by place;
