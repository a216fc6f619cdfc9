-- $1 is a recipe's view of removed rows.
select
    stage,
    reason,
    count(distinct row_id) as row_count,
    min(row_id, 5) as first_row_ids
from query_table($1)
group by stage, reason
order by stage asc, row_count desc, reason asc
limit 40;
