-- $1 is the rows of a batch.
insert into metrics
with profile as (
    select
        "its dataset",
        {
            'gaps': count(*) - count(columns(* exclude ("its dataset"))),
            'is_constant': main.has_one_value(columns(* exclude ("its dataset"))),
            'largest': greatest(
                max(columns(* exclude ("its dataset")))::double,
                -min(columns(* exclude ("its dataset")))::double
            )
        }
    from (select * exclude (row_id, defective) from query_table($1)) as cells
    group by "its dataset"
)

select "its dataset", "its metric", unnest("its facts")
from profile
unpivot ("its facts" for "its metric" in (columns(* exclude ("its dataset"))));
