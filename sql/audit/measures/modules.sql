-- $1 is the rows of a batch, whose "its dataset" counts as one more metric so that twins are of one
-- dataset. $2 is its modules. In both, the upper half of a row_id numbers the dataset.
insert into modules
select
    dataset,
    row_id,
    labels.defective,
    time,
    coalesce(first_row_id, row_id),
    is_repeat is true,
    is_inconsistent is true and labels.defective is not null
from (select "its dataset" as dataset, row_id, defective from query_table($1)) as labels
inner join query_table($2) using (row_id)
left join main.twins($1) using (row_id);
