select
    first_row_id,
    count(*) as row_count,
    sum(defective::integer)::bigint as defective,
    min(row_id, 6)[2:] as next_row_ids
from main.twins('prepared')
group by first_row_id
order by row_count desc, first_row_id asc
limit 10;
