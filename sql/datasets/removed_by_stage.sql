-- $1 is a recipe's view of removed rows. A row counts once, at its first stage.
with first_stages as (
    select min(stage) as stage, arg_min(reason, stage) as reason from query_table($1)
    group by row_id
)

select stage, reason, count(*) as removed_rows
from first_stages
group by stage, reason;
