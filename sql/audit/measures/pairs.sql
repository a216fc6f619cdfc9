-- The related datasets. Of those that may be a dataset's previous release, the checks take the one
-- that most others precede.
create table pairs as
with relations as materialized (
    select * from main.related_datasets
),

releases as materialized (
    select * from main.earlier_releases('relations')
),

ages as (
    select dataset as related, count(*) as age from releases
    group by dataset
),

previous as (
    select dataset, first(earlier order by age desc, earlier asc) as previous
    from main.previous_releases('releases', 'releases')
    group by dataset
)

select
    relations.* exclude (evidence),
    coalesce(ages.age, 0) as age,
    len(ours.module_columns) > 0 and len(theirs.module_columns) > 0 as have_names,
    coalesce(related = previous, false) as is_previous
from relations
left join ages using (related)
left join previous using (dataset)
inner join main.datasets as ours on relations.dataset = ours.dataset
inner join main.datasets as theirs on relations.related = theirs.dataset;
