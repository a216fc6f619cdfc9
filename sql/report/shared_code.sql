-- For each pair of the datasets in "dq batch", the rows of one that the other has too, by their
-- name and the metrics $1. With $2 false, by the metrics alone.
with named as not materialized ( -- noqa: ST03
    select * replace (case when $2 then "its name" else '' end as "its name") from "dq batch"
)

select dataset, related, count(*) as row_count, count(*) filter (where is_flipped) as flipped
from main.same_code('named', $1)
group by dataset, related;
