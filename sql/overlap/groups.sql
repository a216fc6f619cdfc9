-- Each row of the batch $1 with the first row of its dataset that has its metrics. A dataset is
-- known by its place in the list $2.
create or replace temp table "dq groups" as
with labels as (
    select list_position($2, "its dataset") as dataset, row_id, defective from query_table($1)
)

select labels.*, coalesce(twins.first_row_id, row_id) as group_id
from labels
left join main.twins($1) as twins using (row_id);
