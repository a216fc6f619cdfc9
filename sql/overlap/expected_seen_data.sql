create macro log_choose(n, k) as lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);

-- A row with t twins, in a fold that holds m of its class's n rows, is unseen only if all its
-- twins are in that fold too. That has probability C(m - 1, t) / C(n - 1, t).
create macro expected_seen_data(source, folds) as table
    with equal_rows as (
        select defective, count(*) - 1 as t
        from main.row_groups(source)
        group by group_id, defective
    ),

    classes as (
        select defective, sum(t + 1) as n from equal_rows
        group by defective
    ),

    -- Dealt out in turn, a class gives n % folds of the folds one row more than the others.
    fold_sizes as (
        select defective, n, n // folds as m, folds - n % folds as such_folds from classes
        union all
        select defective, n, n // folds + 1 as m, n % folds as such_folds from classes
    ),

    chances as (
        select
            t + 1 as members,
            such_folds * m / n as in_such_a_fold,
            case
                when t < m then exp(main.log_choose(m - 1, t) - main.log_choose(n - 1, t)) else 0
            end as unseen
        from equal_rows
        inner join fold_sizes on equal_rows.defective is not distinct from fold_sizes.defective
        where t > 0
    ),

    expectation as (
        -- Summed in a fixed order, so that the last digit does not depend on the threads.
        select
            sum(members * in_such_a_fold * (1 - unseen) order by members, in_such_a_fold, unseen)
                as seen
        from chances
    ),

    totals as (
        select sum(t + 1) as all_rows, sum(t) as repeated_rows from equal_rows
    )

    select
        100 * repeated_rows / all_rows as repeated_percent,
        100 * coalesce(seen, 0) / all_rows as expected_percent
    from totals, expectation;

comment on macro table expected_seen_data is -- noqa: PRS
'The share of repeated rows, and the exact expectation of seen data under plain folds';
comment on macro log_choose is 'The logarithm of the number of ways to choose k of n';
