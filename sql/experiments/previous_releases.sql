-- The previous releases, among those of "dq releases" whose labels were known in time.
with candidates as ( -- noqa: ST03
    select * from "dq releases"
    where is_labelled
)

select dataset, earlier from main.previous_releases('candidates', '"dq releases"')
order by age, earlier;
