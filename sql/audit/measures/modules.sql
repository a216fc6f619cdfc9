-- `batch` is the prepared rows of datasets that have the same metrics, with "its dataset", which
-- counts as one more metric so that twins are of one dataset. `names` is their views `modules`.
-- In both, the upper half of a row_id numbers the dataset.
insert into modules
select
    dataset,
    row_id,
    labels.defective,
    module,
    time,
    coalesce(first_row_id, row_id),
    is_repeat is true,
    is_inconsistent is true and labels.defective is not null
from (select "its dataset" as dataset, row_id, defective from batch) as labels
inner join names using (row_id)
left join main.twins('batch') using (row_id);
