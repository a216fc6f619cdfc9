create macro log_choose(n, k) as lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);

-- A row with t twins, in a fold that holds m of its class's n rows, is unseen only if all its
-- twins are in that fold too. That has probability C(m - 1, t) / C(n - 1, t).
-- `grouped` has a dataset, a group_id and defective for each row.
create macro expected_seen_by_dataset(grouped, folds) as table
    with equal_rows as (
        select dataset, defective, count(*) - 1 as t
        from query_table(grouped)
        group by dataset, group_id, defective
    ),

    classes as (
        select dataset, defective, sum(t + 1) as n from equal_rows
        group by dataset, defective
    ),

    -- Dealt out in turn, a class gives n % folds of the folds one row more than the others.
    fold_sizes as (
        select *, n // folds as m, folds - n % folds as such_folds from classes
        union all
        select *, n // folds + 1 as m, n % folds as such_folds from classes
    ),

    chances as (
        select
            equal_rows.dataset,
            t + 1 as members,
            such_folds * m / n as in_such_a_fold,
            case
                when t < m then exp(main.log_choose(m - 1, t) - main.log_choose(n - 1, t)) else 0
            end as unseen
        from equal_rows
        inner join fold_sizes
            on
                equal_rows.dataset = fold_sizes.dataset
                and equal_rows.defective is not distinct from fold_sizes.defective
        where t > 0
    ),

    expectation as (
        -- Summed in a fixed order, so that the last digit does not depend on the threads.
        select
            dataset,
            sum(members * in_such_a_fold * (1 - unseen) order by members, in_such_a_fold, unseen)
                as seen
        from chances
        group by dataset
    ),

    totals as (
        select dataset, sum(t + 1) as all_rows, sum(t) as repeated_rows from equal_rows
        group by dataset
    )

    select
        dataset,
        100 * repeated_rows / all_rows as repeated_percent,
        100 * coalesce(seen, 0) / all_rows as expected_percent
    from totals
    left join expectation using (dataset);

create macro expected_seen_data(source, folds) as table
    with grouped as ( -- noqa: ST03
        select 1 as dataset, * from main.row_groups(source)
    )

    select max(repeated_percent) as repeated_percent, max(expected_percent) as expected_percent
    from main.expected_seen_by_dataset('grouped', folds);

comment on macro table expected_seen_data is -- noqa: PRS
'The share of repeated rows, and the exact expectation of seen data under plain folds';
comment on macro table expected_seen_by_dataset is 'As expected_seen_data, for several datasets';
comment on macro log_choose is 'The logarithm of the number of ways to choose k of n';
