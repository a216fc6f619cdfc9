-- What the view $1, a dataset's `modules`, says of each row. A label is known after the wait $2.
select
    row_id,
    effort,
    bugs::double as bugs,
    epoch(time) as time,
    epoch(modules.time + $2::interval) as labelled_at
from query_table($1) as modules;
