-- Liu et al. (2021): a module's code is the same in two releases, and its label is not.
with flips as (
    select * from unchanged
    where comparison = 'own' and is_flipped
),

queries as (
    select
        dataset,
        list(related order by related) as releases,
        string_agg(
            format(
                'select * from unchanged_modules(''{}'', ''{}'', {}) where is_flipped',
                dataset, related, literals(metrics)
            ),
            ' union all ' order by related
        ) as query
    from comparisons
    semi join flips using (dataset, related, comparison)
    group by dataset
),

counts as (
    select
        dataset,
        count(distinct row_id) as count,
        count(distinct row_id) filter (where defective) as defective
    from flips
    group by dataset
)

select
    dataset, count, defective, releases, query,
    100 * count / labelled_rows as percent,
    case when percent >= 20 then 'critical' when percent >= 3 then 'warning' else 'info' end
        as severity
from counts
inner join queries using (dataset)
inner join audited using (dataset);
