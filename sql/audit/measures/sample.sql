-- About $2 rows of each dataset of the batch $1, or all if it has no more.
with sizes as (
    select "its dataset", count(*) as "its rows" from query_table($1)
    group by "its dataset"
),

-- Steps of the golden ratio spread evenly, whatever pattern the order of the rows has.
sampled as (
    select * from query_table($1)
    inner join sizes using ("its dataset")
    where ((row_id % 4294967296) * 0.6180339887498949::double) % 1 * "its rows" < $2
)

select
    "its dataset",
    row_id,
    defective,
    row_id in (
        select row_id from modules
        where is_repeat
    ) as "is a repeat",
    columns(* exclude ("its dataset", "its rows", row_id, defective))::double
from sampled;
