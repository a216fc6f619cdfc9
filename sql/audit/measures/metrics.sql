-- See modules.sql for `batch`. $1 is its metrics.
insert into metrics
with profile as (
    select
        "its dataset",
        {
            'gaps': count(*) - count(columns($1)),
            'is_constant': coalesce(min(columns($1)) = max(columns($1)), true)
            and count(columns($1)) in (0, count(*)),
            'largest': greatest(max(columns($1))::double, -min(columns($1))::double)
        }
    from batch
    group by "its dataset"
)

select "its dataset", "its metric", unnest("its facts")
from profile
unpivot ("its facts" for "its metric" in (columns(* exclude ("its dataset"))));
