-- For each of the datasets $1: its metrics; the columns that a view may carry along but that must
-- never be features; and its date. A second label to learn from, $2, is barred whatever its role.
with roles as (
    select *, role = 'metric' and lower(column_name) <> lower(coalesce($2, '')) as is_feature
    from main.column_roles
),

columns_of_each as (
    select
        dataset,
        list(metric order by column_number) filter (where is_feature) as metrics,
        list(lower(coalesce(metric, column_name))) filter (where not is_feature) as barred
    from roles
    group by dataset
),

-- A mined label rests on later fixes. A file does not say when its labels became known.
dated as (
    select
        dataset,
        released,
        case
            when dataset in (select dataset from main.git_datasets) then main.label_window()
            else to_days(0)
        end as wait
    from main.datasets
    where list_contains($1, dataset)
)

select
    dataset,
    coalesce(metrics, []) as metrics,
    coalesce(barred, []) as barred,
    wait::varchar as wait,
    epoch(released) as time,
    epoch(released + dated.wait) as labelled_at
from dated
left join columns_of_each using (dataset);
