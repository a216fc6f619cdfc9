-- The related datasets, with each one's previous release: the earlier one that most others precede.
create table pairs as
with relations as materialized (
    select
        *,
        (earlier = related and list_contains(evidence, 'same project')) is true as is_older
    from main.related_datasets
),

ages as (
    select dataset as related, count_if(is_older) as age from relations
    group by dataset
)

select
    relations.* exclude (evidence, is_older),
    age,
    len(ours.module_columns) > 0 and len(theirs.module_columns) > 0 as have_names,
    is_older and row_number() over (
        partition by relations.dataset order by is_older desc, age desc, relations.related asc
    ) = 1 as is_previous
from relations
inner join ages using (related)
inner join main.datasets as ours on relations.dataset = ours.dataset
inner join main.datasets as theirs on relations.related = theirs.dataset;
