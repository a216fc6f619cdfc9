create view removed as
select
    row_id,
    4 as stage,
    string_agg(reason, ', ' order by reason) as reason,
    null as same_metrics_as
from impossible_rows
group by row_id
union all
select row_id, 5 as stage, reason, nullif(first_row_id, row_id) as same_metrics_as
from main.find_twins('stage4_no_impossible_rows')
where is_repeat or is_inconsistent
order by row_id;

create view removed_metrics as
select
    column_name as metric,
    case when list_contains(enum_range(null::stage1_column), column_name) then 2 else 1 end
        as stage,
    case when stage = 1 then 'constant' else 'repeated' end as reason
from main.column_names('prepared')
where not list_contains(enum_range(null::stage2_column), column_name);

comment on view removed is 'Each row that is not in clean, with its stage and reason';
comment on view removed_metrics is 'Each metric that is not in clean, with its stage and reason';
