-- For the datasets $1 of "dq groups": $2 folds, $3 repeats, from the seed $4.
create or replace temp table "dq assigned" as
with chosen as not materialized ( -- noqa: ST03
    select * from "dq groups"
    where list_contains($1, dataset)
)

select * from main.leak_free_folds_by_dataset('chosen', $2, $3, $4);
