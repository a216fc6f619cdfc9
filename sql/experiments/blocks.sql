-- For each of "dq rows", which of $1 blocks of time it is in, or 0 if it has no time.
select coalesce(fold, 0)::bigint as block
from "dq rows"
left join main.forward_folds('"dq rows"', $1) using (row_id)
order by row_id;
