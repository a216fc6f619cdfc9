-- The related datasets, each with how many releases are before it.
with relations as materialized (
    select * from main.related_datasets
),

ages as (
    select dataset, count(*) as age from main.earlier_releases('relations')
    group by dataset
)

select relations.*, coalesce(ages.age, 0) as age
from relations
left join ages using (dataset)
order by dataset, related;
