-- The modules that are the same in the metrics $1, for the pairs of datasets that are compared so.
-- $2 is those datasets, which `batch` holds.
insert into unchanged
with module_names as (
    select row_id, module as "its name" from modules
    where dataset in (select unnest($2))
),

named as not materialized ( -- noqa: ST03
    select * from batch
    inner join module_names using (row_id)
)

select dataset, related, comparison, row_id, defective, is_flipped
from main.same_code('named', $1)
inner join comparisons using (dataset, related)
where metrics = $1;
