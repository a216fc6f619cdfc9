-- For each dataset, the rows that break critical rules, and those that break lesser ones.
create table broken as
with judged as (
    select * from breaches
    inner join rules using (suite, rule)
),

by_rule as (
    select dataset, is_critical, suite, rule, description, is_macro, count(*) as breaks
    from judged
    group by all
),

by_suite as (
    select
        dataset,
        is_critical,
        suite,
        first(row(breaks, description) order by breaks desc, rule asc) as commonest,
        format(
            'select * from {} where {}',
            case
                when is_macro then format('{}(''{}'')', suite, prepared)
                else schema || '.' || suite
            end,
            string_agg('breaks_' || rule, ' or ' order by rule)
        ) as query
    from by_rule
    inner join audited using (dataset)
    group by dataset, is_critical, suite, is_macro, schema, prepared
),

by_dataset as (
    select
        dataset,
        is_critical,
        first(suite order by commonest[1] desc, suite desc) as suite,
        first(commonest[2] order by commonest[1] desc, by_suite.suite desc) as description,
        string_agg(query, ' union all by name ' order by by_suite.suite) as query
    from by_suite
    group by dataset, is_critical
),

counts as (
    select dataset, is_critical, count(distinct row_id) as count from judged
    group by dataset, is_critical
)

select by_dataset.*, count, 100 * count / all_rows as percent
from by_dataset
inner join counts using (dataset, is_critical)
inner join audited using (dataset);
