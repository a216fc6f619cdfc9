create macro twins(source) as table
with vectors as not materialized (
    -- As one value, in which NULL equals NULL. The constant keeps it from ever being empty.
    select row_id, defective, row(*columns(* exclude (row_id, defective))) as metrics
    from (select *, true as "no metric" from query_table(source))
),

-- Hashes only narrow the search, so that few wide rows are sorted. Equality is on the values.
shared_hashes as (
    select hash(metrics) as metrics_hash
    from vectors
    group by metrics_hash
    having count(*) > 1
),

candidates as (
    select row_id, defective, min(row_id) over (partition by metrics) as first_row_id
    from vectors
    where hash(metrics) in (select metrics_hash from shared_hashes)
)

select
    row_id,
    defective,
    first_row_id,
    count(*) over equal_metrics as copies,
    row_id > min(row_id) over (partition by first_row_id, defective) as is_repeat,
    coalesce(min(defective) over equal_metrics < max(defective) over equal_metrics, false)
        as is_inconsistent
from candidates
window equal_metrics as (partition by first_row_id)
qualify copies > 1;
comment on macro table twins is
'Rows that share their metrics: whether each repeats an earlier row, and whether labels conflict';

create macro surplus_rows(source) as table
select
    row_id,
    case when is_repeat then 'repeated' else 'inconsistent' end as reason,
    nullif(first_row_id, row_id) as same_metrics_as
from main.twins(source)
where is_repeat or is_inconsistent;
comment on macro table surplus_rows is 'The rows of a view that Gray''s stage 5 would remove';

create macro row_groups(source) as table
select row_id, modules.defective, coalesce(twins.first_row_id, row_id) as group_id
from query_table(source) as modules
left join main.twins(source) as twins using (row_id);
comment on macro table row_groups is 'Each row of a view with the first row that has its metrics';
